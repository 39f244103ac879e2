"""What the words around mathematics say."""
