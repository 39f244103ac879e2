"""Read records from files, and write outputs."""
