"""Rows loaded into memory, with all that follows from them."""
