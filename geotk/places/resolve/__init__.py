"""From spans to places."""
