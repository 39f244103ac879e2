"""The formula for a story whose quantities are letters."""
