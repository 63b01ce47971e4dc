"""From text to the spans that name places."""
