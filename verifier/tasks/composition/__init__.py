"""Functions or rewriting rules, applied one after another."""
