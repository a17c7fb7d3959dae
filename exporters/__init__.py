"""Writes releases from plain rows."""
