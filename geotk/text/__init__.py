"""Language identification, words, sentences and spelling."""
