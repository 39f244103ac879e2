"""What every generator shares: the source of choices, the table of tasks, and instances."""
