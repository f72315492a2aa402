"""Self-play, its stored samples, and fitting networks to them. Internal: use `yokai train`."""
