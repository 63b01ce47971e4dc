"""One place string to one place: its parts, their names, and the place that they agree on."""
