"""The places that a user adds."""
