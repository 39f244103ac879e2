"""The answer that a response commits to."""
