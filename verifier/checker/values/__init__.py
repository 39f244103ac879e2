"""Exact values, and the kernel that decides relations between them."""
