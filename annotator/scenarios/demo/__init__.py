"""Synthetic scenarios, rendered on the spot."""
