"""Step-by-step work that is not equations: traces of rules, sequences of symbols and column additions."""
