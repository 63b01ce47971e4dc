"""Translation into English, one module per engine."""
