"""Plays a fight to its end many times."""
