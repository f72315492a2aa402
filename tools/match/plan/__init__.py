"""What is to be played: the tournament, its file and its openings."""
