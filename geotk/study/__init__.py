"""The paper's study of how language affects geolocation."""
