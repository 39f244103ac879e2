"""The parts of a response: thinking, reply, JSON, code, tables and columns."""
