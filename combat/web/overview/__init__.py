"""A campaign's front page, its deleted things, and the first run."""
