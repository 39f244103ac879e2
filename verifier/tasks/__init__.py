"""A folder for each task."""
