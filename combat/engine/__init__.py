"""The fight in memory: no forms, HTML, requests or queries."""
