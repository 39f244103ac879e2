"""Worked derivations, and the flaws that can be planted in them."""
