"""The roll form and its odds, in a fight and in the calculator."""
