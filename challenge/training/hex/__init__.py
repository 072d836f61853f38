"""The recipes for Hex's two networks."""
