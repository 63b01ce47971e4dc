"""Places in other languages, with no translation."""
