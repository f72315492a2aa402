"""Building an opening book, and showing it to people."""
