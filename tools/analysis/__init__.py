"""The logic of `yokai analyse`: best lines, and the mistakes in a game."""
