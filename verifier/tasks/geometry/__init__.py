"""Unit sphere, convex hull and collinearity."""
