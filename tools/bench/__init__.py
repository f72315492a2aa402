"""Measuring our engine's speed beside another engine's, for `yokai bench`."""
