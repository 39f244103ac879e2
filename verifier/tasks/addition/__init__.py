"""The sum of two whole numbers."""
