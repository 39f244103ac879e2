"""The stories and data sets behind the abstraction and transfer evaluations."""
