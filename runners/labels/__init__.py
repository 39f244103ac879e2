"""Step labels: what audits vouch for, the formats that carry it, and other evaluators' labels beside it."""
