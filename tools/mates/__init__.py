"""Generated mating problems, to test and time the mate search."""
