"""What the GM changes by hand, with no roll and no action."""
