"""The code that a verdict trusts."""
