"""What every entrant has in common: its words, its time and its replies."""
