"""The rulebook: loading, validation, comparison, files and the stock values."""
