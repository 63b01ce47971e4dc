"""Location-indicative words."""
