"""The Party tab."""
