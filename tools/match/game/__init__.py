"""One game: its referee, the adjudication and the record."""
