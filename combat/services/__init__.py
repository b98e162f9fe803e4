"""Every write to a fight or a rulebook: one transaction, one log entry."""
