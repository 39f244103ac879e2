"""Judges statements about a problem whose values are known."""
