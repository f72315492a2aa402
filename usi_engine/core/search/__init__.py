"""The alpha-beta search, with its histories and transposition table."""
