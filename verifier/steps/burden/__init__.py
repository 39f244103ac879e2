"""What a refutation must show: a claim read whole, false in every reading, believed, and in its own scope."""
