"""BERT encoders, converted once to CTranslate2 int8 and run in length-sorted batches."""
