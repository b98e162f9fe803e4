"""What follows every change: states that depend on others, the turn, and the log entry."""
