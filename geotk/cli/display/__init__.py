"""Tables, marked text and messages on a terminal."""
