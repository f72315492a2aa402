"""The page of `yokai gui`: play, learn, analyse and review.

`messages`, `rules` and `thinking` answer the page, and use no thread, file or socket, so they
also run inside a browser. `site`, `session` and `guests` carry the messages on a server.
"""
