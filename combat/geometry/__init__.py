"""Hexes, walls, sight and paths. Pure Python."""
