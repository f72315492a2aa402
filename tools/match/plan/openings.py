"""Where games start: positions from a file, or random ones that a judge finds fit."""

import logging
import os
import random
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from notation import Board, NotationError, Variant, read_games
from notation.board import board_from_usi
from notation.files import name_of, read_lines
from notation.variants import DEFAULT_VARIANT

from ...engines.client import EngineClient
from ...engines.connect import leave_book, open_engine
from ...engines.quirks import koropokkuru_capture
from ...errors import MatchError
from ...players.spec import EngineSpec
from ...players.time_control import AnyLimit, TimeControl
from .labels import without_labels

DEFAULT_PLIES = 4
DEFAULT_MARGIN = 150
LARGE_FILE = 500_000
"""Of a file of openings with more bytes, only those are read that are played."""
_JUDGE_LIMIT = TimeControl(nodes=2000)
# The scores, on our engine's scale, that tell engines apart best. On 5x6 an advantage wins
# both games of a pair; on 3x4 a level opening draws both.
_TELLING_SCORES = {"gorogoro": (0, 115), "dobutsu": (100, 450)}
_TELLING_LIMIT = TimeControl(nodes=20_000)
_MAX_PLIES = 200
# Short lines run out, above all on the small board, so each failure makes the next try longer.
_TRIES_PER_PLY = 6
_MAX_TRIES = 600
# With a perfect table nearly every position is a mate, and none would look level.
_JUDGE_OPTIONS = {"Use_Table": False, "Hash": 1}


@dataclass(frozen=True)
class OpeningFile(os.PathLike[str]):
    """A path with the named arguments of `read_openings`."""

    path: str | os.PathLike[str]
    reading: Mapping[str, Any]

    def __fspath__(self) -> str:
        return os.fspath(self.path)


def format_opening(board: Board) -> str:
    moves = " ".join(move.usi() for move in board.move_stack)
    return f"position sfen {board.root().sfen()}" + (f" moves {moves}" if moves else "")


def parse_opening(line: str, variant: Variant) -> Board:
    """Reads what `format_opening` wrote."""
    sfen, _, moves = line.removeprefix("position sfen ").partition(" moves ")
    return board_from_usi(variant, sfen, moves.split())


def read_openings(
    path: str | os.PathLike[str],
    variant: str | Variant = DEFAULT_VARIANT,
    *,
    format: str | None = None,
    encoding: str | None = None,
    on_error: Callable[[NotationError], None] | None = None,
) -> Iterator[Board]:
    """The main line of each game in a PGN or KIF file, or each line of SFEN, FEN or moves."""
    found = False
    try:
        text = without_labels(read_lines(path, encoding=encoding), name_of(path), variant, format)
        for game in read_games(text, variant, format=format, on_error=on_error):
            found = True
            for warning in game.warnings:
                logging.getLogger(__name__).warning("warning: %s", warning)
            yield game.end().board()
    except NotationError as error:
        raise MatchError(str(error)) from None
    except OSError as error:
        raise MatchError(f"cannot read the openings in {path}: {error.strerror}") from None
    if not found:
        raise MatchError(f"{path} holds no opening")


def generate_openings(
    variant: str | Variant = DEFAULT_VARIANT,
    *,
    seed: int = 0,
    plies: int = DEFAULT_PLIES,
    judge: EngineSpec | str | None = None,
    limit: AnyLimit | None = None,
    margin: int = DEFAULT_MARGIN,
    after: Iterable[Board] = (),
    start: str | None = None,
    telling: bool = False,
) -> Generator[Board, None, None]:
    """Endless lines of `plies` or more random moves that the judge scores within `margin`.

    `telling` ones, as a match takes, have instead the scores that best tell two engines apart.
    No two end in the same position or in mirror images, nor as one of `after`, whose series they
    continue. The judge, our engine by default, runs until the iterator is closed or dropped.
    Lines from a `start` of the caller's, such as a handicap, are scored against that.
    """
    check_plies(plies)
    root = Board(variant, start)
    least, most, usual = 0, margin, _JUDGE_LIMIT
    if telling:
        (least, most), usual = _TELLING_SCORES[root.variant.common_name], _TELLING_LIMIT
    earlier = [_position_key(board) for board in after]
    seen = set(earlier)
    with open_engine(judge, root.variant) as engine:
        leave_book(engine)
        wanted = {name: value for name, value in _JUDGE_OPTIONS.items() if engine.has_option(name)}
        engine.configure({**wanted, **engine.spec.options})
        limit, level = engine.spec.limit or limit or usual, 0
        if start is not None:
            if (odds := _judge(engine, root, limit)) is None:
                raise MatchError("the start position is decided; play it with no opening plies")
            # The larger the odds, the less sure the judge is of them.
            level, most = odds, most + abs(odds) // 8
        for number in count(len(earlier)):
            # A generator for each opening, so that a resumed series goes on as it would have.
            chance = random.Random(f"{seed} {number}")
            for attempt in range(_MAX_TRIES):
                board = _random_line(root, plies + attempt // _TRIES_PER_PLY, chance)
                if board and (key := _position_key(board)) not in seen:
                    seen.add(key)
                    score = _judge(engine, board, limit)
                    if score is not None and least <= abs(score - level) <= most:
                        yield board
                        break
            else:
                raise MatchError(f"{engine.name} scored no new opening within {most}")


def check_plies(plies: int, least: int = 1) -> None:
    if not least <= plies <= _MAX_PLIES:
        raise MatchError(f"an opening must have from {least} to {_MAX_PLIES} plies")


def _random_line(root: Board, plies: int, chance: random.Random) -> Board | None:
    """No move ends the game or gives the koropokkuru away, which some engines cannot read."""
    board = root.copy()
    for _ in range(plies):
        moves = board.legal_moves
        while moves:
            board.push(moves.pop(int(chance.random() * len(moves))))
            if not (koropokkuru_capture(board) or board.outcome() or board.is_repetition(2)):
                break
            board.pop()
        else:
            return None
    return board


def _judge(engine: EngineClient, board: Board, limit: AnyLimit) -> int | None:
    """The first player's centipawns, unless the game is decided."""
    score = engine.play(board, limit).score
    if score is None or score.mate is not None:
        return None
    return -score.value() if board.turn else score.value()


def _position_key(board: Board) -> str:
    """The same for a position and its mirror image."""
    cells, turn, reserves, _ = board.sfen().split()
    mirrored = "/".join("".join(re.findall(r"\+?.", row)[::-1]) for row in cells.split("/"))
    return f"{min(cells, mirrored)} {turn} {reserves}"
