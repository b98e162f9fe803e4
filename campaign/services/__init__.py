"""Every write to a campaign, its members, characters and armoury."""
