"""Lifts a free-form derivation to a formula over the question's quantities, and compares it with a reference."""
