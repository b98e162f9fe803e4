"""The panel on a player's phone."""
