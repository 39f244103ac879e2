"""What a task raises for a record that it cannot use."""


class InvalidRecordError(ValueError):
    """The record cannot be audited."""

    def __init__(self, reason: str, note: str | None = None) -> None:
        super().__init__(note or reason)
        self.reason, self.note = reason, note
