"""One script for each view."""
