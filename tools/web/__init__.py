"""The web server, and under it the pages that it serves."""
