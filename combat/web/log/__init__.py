"""Log entries as sentences, pages and files."""
