"""Settings, root URLs and start-up: what wires the apps together."""
