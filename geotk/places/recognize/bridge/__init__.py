"""LanguageBridge: places found through the English translation."""
