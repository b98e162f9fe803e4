"""The rule tables outside the admin, and a campaign's settings."""
