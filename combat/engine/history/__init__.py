"""Batches, corrections and replays."""
