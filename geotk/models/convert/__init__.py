"""Checkpoints from Hugging Face, rewritten as CTranslate2 int8 models without torch."""
