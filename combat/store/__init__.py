"""Fights and their logs, from the database and back."""
