"""Judges each statement of a derivation in its context."""
