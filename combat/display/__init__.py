"""Scenes and log entries as words and HTML, for pages and streams alike."""
