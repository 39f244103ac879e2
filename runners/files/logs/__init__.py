"""Find the responses in other tools' logs. docs/reference/records.md says what is taken from each."""
