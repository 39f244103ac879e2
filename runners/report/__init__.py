"""What `quus report` writes: tables, figures, and a page that holds them with every response."""
