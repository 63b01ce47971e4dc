"""Cutting the input into chunks of work."""

from geotk.stream.read.formats import read_chunks

__all__ = ["read_chunks"]
