"""Find the responses in other tools' logs. docs/logs.md says what is taken from each."""
