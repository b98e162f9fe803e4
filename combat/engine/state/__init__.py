"""The fight, its figures and its turn, and the ledger of what is done to them."""
