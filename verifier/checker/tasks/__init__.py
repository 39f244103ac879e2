"""What each task's problem means to the checker, and what settles it."""
