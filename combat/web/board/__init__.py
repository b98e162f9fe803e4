"""The map in a fight: tokens, fog, paths and marks."""
