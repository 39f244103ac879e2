"""The languages in which a problem states a rule."""
