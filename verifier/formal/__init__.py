"""The formal problems themselves, apart from any response: their fields, rules and answers."""
