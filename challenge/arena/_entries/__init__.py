"""The kinds of entry, and how the referee gets moves from each."""
