"""One script for each language."""
