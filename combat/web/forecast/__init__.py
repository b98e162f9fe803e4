"""The forecast's page."""
