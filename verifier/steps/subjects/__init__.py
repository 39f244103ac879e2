"""School and competition mathematics beyond the kernel. Nothing here is trusted, so none of it can verify work."""
