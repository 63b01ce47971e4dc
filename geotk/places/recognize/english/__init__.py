"""Places in English text."""
