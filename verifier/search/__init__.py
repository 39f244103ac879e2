"""Searches that several tasks use."""
