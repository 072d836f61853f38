"""The recipe for Go's network."""
