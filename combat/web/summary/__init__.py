"""The summary and recap of an ended fight."""
