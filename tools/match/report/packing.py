"""Games at two or three bytes a ply. report.js undoes it, one block at a time."""

import base64
import json
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, repeat, starmap

from notation import Board, Game, format_game

from ..game.record import GameRecord
from ..results.results import Recorded

_Headers = tuple[tuple[str, str], ...]
_ONE_BYTE = 224
"""Numbers below this take one byte. Each byte from here up carries five bits of a longer one."""
_OWN_HEADERS = ("Round", "GameEndTime")
"""Games share their other headers, and the page fills these in."""


def index_row(entry: Recorded) -> str:
    """What the list of games shows and filters by, as JSON."""
    game = entry.game
    row = (game.stage, game.round, game.first, game.second, game.result, game.reason)
    return json.dumps([*row, len(game.moves), int(entry.counts)], separators=(",", ":"))


def pack_block(games: Iterable[GameRecord], event: str, site: str, *, with_effort: bool) -> str:
    """A line of JSON, then all moves, all scores and, `with_effort`, all depths and times.

    Each game is packed as it comes, since a record takes fifty times the room.
    """
    numbers: dict[str, int] = {}
    heads: dict[tuple[str, str, _Headers], int] = {}
    starts, moves = [], array("I")
    scores, depths, times = bytearray(), bytearray(), bytearray()
    for game in games:
        headers = game.game_of((), event, site).headers
        own = {name: headers[name] for name in _OWN_HEADERS if name in headers}
        shared = tuple({**headers, **dict.fromkeys(own, "?")}.items())
        place = heads.setdefault((game.variant, game.sfen, shared), len(heads))
        starts.append((Board(game.variant, game.sfen).sfen(), game.opening_plies, place, own))
        moves.extend([numbers.setdefault(move, len(numbers)) for move in game.moves])
        scores += b"".join(map(_number, _score_codes(game)))
        if with_effort:
            depths += _optional_numbers(game, game.depths, 1)
            times += _optional_numbers(game, game.times, 1000)
    # The commonest moves get the short codes.
    codes = {number: _number(code) for code, (number, _) in enumerate(Counter(moves).most_common())}
    names, coded = list(numbers), bytearray()
    for number in moves:
        coded += codes[number]
    head = {"moves": [names[number] for number in codes], "games": starts, "effort": with_effort}
    head["heads"] = list(starmap(_heads, heads))
    columns = [coded, scores, depths, times] if with_effort else [coded, scores]
    return pack([json.dumps(head).encode() + b"\n", *columns])


def _heads(variant: str, sfen: str, headers: _Headers) -> tuple[str, str]:
    """What comes before the moves in PGN and in KIF."""
    game = Game(variant, sfen, headers=dict(headers))
    pgn = format_game(game, "pgn").partition("\n\n")[0]
    game.headers["Result"] = "*"  # So that no closing word stands in for the Termination.
    return pgn, format_game(game, "kif").rstrip().rpartition("\n")[0]


def pack(parts: Iterable[bytes | bytearray]) -> str:
    """Each part is compressed by its own statistics."""
    packer = zlib.compressobj()
    packed = b"".join(packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in parts)
    return base64.b64encode(packed + packer.flush()).decode()


def _score_codes(game: GameRecord) -> Iterator[int]:
    """0 for none, 1 and then a mate, or 2 more than the change from the opponent's score."""
    expected = 0
    for _, score in zip(game.moves, chain(game.scores, repeat(None)), strict=False):
        if score is None:
            yield 0
        elif score.centipawns is None:
            yield from (1, _unsigned(score.mate or 0))
        else:
            yield 2 + _unsigned(score.centipawns - expected)
            expected = score.centipawns
        expected = -expected


def _optional_numbers(game: GameRecord, values: Iterable[float | None], scale: int) -> bytes:
    padded = chain(values, repeat(None))
    return b"".join(map(_optional_number, padded, repeat(scale, len(game.moves))))


@lru_cache(maxsize=4096)
def _optional_number(value: float | None, scale: int) -> bytes:
    return _number(0 if value is None else 1 + max(0, round(scale * value)))


def _unsigned(number: int) -> int:
    return 2 * number if number >= 0 else -2 * number - 1


@lru_cache(maxsize=4096)
def _number(number: int) -> bytes:
    digits = bytearray()
    while number >= _ONE_BYTE:
        number, digit = divmod(number - _ONE_BYTE, 256 - _ONE_BYTE)
        digits.append(_ONE_BYTE + digit)
    digits.append(number)
    return bytes(digits)
