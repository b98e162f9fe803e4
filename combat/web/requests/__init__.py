"""The GM's side of the players' requests."""
