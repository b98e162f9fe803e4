"""Spreadsheets and the campaign archive."""
