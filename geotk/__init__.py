"""Find the places a text names and where its authors live."""

__version__ = "0.1.0"
