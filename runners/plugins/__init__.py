"""The suites and the checker inside other evaluation tools. docs/reference/models.md describes them."""
