"""Spreadsheets: bytes become grids of text, grids become records, and records become a plan to save."""
