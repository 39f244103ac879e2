"""A generator for each formal task."""
