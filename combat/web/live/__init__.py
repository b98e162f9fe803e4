"""The streams that keep pages up to date."""
