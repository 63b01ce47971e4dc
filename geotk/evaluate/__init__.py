"""Scores for predicted cities, places and alignments."""
