"""The `position` command of USI and UCI."""

from collections.abc import Callable

from notation import Board, Move, NotationError, Variant, has_lishogi_letters

from ..search import MAX_GAME_PLIES
from .session import CommandError


def split_position(text: str) -> tuple[str | None, list[str]]:
    """The start position (None for `startpos`) and the moves of a `position` command."""
    words = text.split()
    end = words.index("moves") if "moves" in words else len(words)
    head, moves = words[:end], words[end + 1 :]
    if len(moves) > MAX_GAME_PLIES:
        raise CommandError(f"a game has at most {MAX_GAME_PLIES} plies")
    if head == ["startpos"]:
        return None, moves
    if head[:1] in (["sfen"], ["fen"]):
        return " ".join(head[1:]), moves
    raise CommandError("expected position startpos|sfen SFEN|fen FEN, then perhaps moves MOVE...")


class Game:
    """The client's game. It is sent whole for every move, so only what is new is played."""

    def __init__(
        self, variant: Variant, start: str | None, push: Callable[[Board, str], Move]
    ) -> None:
        self.board = Board(variant, start)
        self.start = start
        # Whether the client writes lishogi's letters, and so expects them.
        self.lishogi = has_lishogi_letters(start or "", variant)
        self._push = push
        self._words: list[str] = []

    def follow(self, words: list[str]) -> None:
        """Make `words` the game's moves. After an error the game is of no further use."""
        board, known = self.board, self._words
        if words[: len(known)] != known:
            same = 0
            while same < len(words) and words[same] == known[same]:
                same += 1
            while len(known) > same:
                known.pop()
                board.pop()
            self.lishogi = any(
                has_lishogi_letters(text, board.variant) for text in (self.start or "", *known)
            )
        for word in words[len(known) :]:
            try:
                self._push(board, word)
            except NotationError as error:
                raise CommandError(f"at ply {len(known) + 1}: {error}") from None
            known.append(word)
            self.lishogi = self.lishogi or has_lishogi_letters(word, board.variant)
