"""Database rows to one validated, immutable Rulebook and back, and the stock values."""
