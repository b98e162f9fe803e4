"""Copies encounters, maps, NPCs and equipment from one campaign to another."""
