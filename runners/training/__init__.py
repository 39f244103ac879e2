"""`quus train` and `quus probe`: train a model to add, and see how far past its training length it goes."""
