"""Kills the server, a worker, an import and an export at seeded moments, and looks for what was lost."""
