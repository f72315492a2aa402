"""The retrograde analysis of the 3x4 game, and reading its table."""
