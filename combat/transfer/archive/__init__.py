"""The campaign archive: one JSON file, described in docs/archive.md."""
