"""What the checker knows of the sum of two whole numbers."""
