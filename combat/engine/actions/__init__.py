"""A file for each kind of action."""
