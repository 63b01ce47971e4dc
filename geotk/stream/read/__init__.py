"""Input formats, and the exports of each platform."""
