"""Final answers, compared by value."""
