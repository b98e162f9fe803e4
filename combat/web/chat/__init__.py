"""Playing apart: Say or roll, pings, handouts and who is connected."""
