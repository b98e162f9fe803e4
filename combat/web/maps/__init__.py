"""The Maps tab and the map editor."""
