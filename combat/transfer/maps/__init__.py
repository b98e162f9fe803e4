"""Maps from files: pictures and Universal VTT."""
