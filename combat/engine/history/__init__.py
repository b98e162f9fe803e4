"""Corrections of earlier rolls, and the replays of the log that work them out."""
