"""The logic of `yokai play`: a game in the terminal."""
