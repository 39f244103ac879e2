"""What commands print: summaries, listings, notes and progress."""
