"""A match in the browser, as it is played."""
