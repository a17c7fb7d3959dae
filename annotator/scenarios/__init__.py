"""How scenarios get into a project."""
