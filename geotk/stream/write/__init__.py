"""Output formats and files."""
