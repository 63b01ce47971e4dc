"""Word alignment, its repair, and the projection of spans through it."""
