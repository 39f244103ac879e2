"""Questions that state their own mathematics."""
