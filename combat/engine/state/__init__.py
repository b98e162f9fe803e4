"""The fight as plain values, and the ledger through which they change."""
