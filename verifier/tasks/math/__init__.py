"""Free-form mathematics."""
