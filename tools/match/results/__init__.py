"""Standings and statistics, in figures and in words."""
