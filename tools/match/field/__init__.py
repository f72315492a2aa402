"""Who takes part, and which build of each."""
