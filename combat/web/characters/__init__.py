"""Sheets, notes and the armoury."""
