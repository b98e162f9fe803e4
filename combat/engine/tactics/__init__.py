"""How figures play themselves."""
