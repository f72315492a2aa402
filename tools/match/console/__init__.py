"""A running match in the terminal."""
