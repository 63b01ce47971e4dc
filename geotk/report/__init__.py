"""Results as one HTML page that works offline."""
