"""What each viewer may know of a fight. All filtering for players is here."""
