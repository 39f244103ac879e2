"""Tokens to statements and their syntax trees."""
