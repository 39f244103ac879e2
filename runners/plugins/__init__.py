"""The suites and the checker inside other evaluation tools. docs/plugins.md describes them."""
