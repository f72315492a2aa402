"""Plays a tournament: who is admitted, and how games are handed out and stored."""
