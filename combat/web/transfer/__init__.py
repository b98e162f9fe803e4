"""Importing, exporting and copying."""
