"""A recursive rule, executed by hand."""
