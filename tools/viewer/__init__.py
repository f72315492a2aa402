"""The board, pieces and style that the report, the live page, reviews and books share."""

from .records import Fault, write_games_page

__all__ = ["Fault", "write_games_page"]
