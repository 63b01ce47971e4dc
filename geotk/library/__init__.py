"""geotk for Python programs: the same code as the commands, behind a few classes."""
