"""Games at two or three bytes a ply. report.js undoes it, one block at a time."""

import base64
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, repeat

from notation import Board

from ..record import GameRecord

_ONE_BYTE = 224
"""Numbers below this take one byte. Each byte from here up carries five bits of a longer one."""


def index_row(game: GameRecord) -> str:
    """What the list of games shows and filters by, as JSON."""
    row = (game.stage, game.round, game.first, game.second, game.result, game.reason)
    return json.dumps([*row, len(game.moves)], separators=(",", ":"))


def pack_block(games: Sequence[GameRecord], *, with_effort: bool) -> str:
    """A line of JSON, then all moves, all scores and, `with_effort`, all depths and times."""
    by_use = Counter(move for game in games for move in game.moves).most_common()
    codes = {move: code for code, (move, _) in enumerate(by_use)}
    head = {
        "moves": list(codes),
        "games": [
            (Board(game.variant, game.sfen).sfen(), game.opening_plies, game.detail)
            for game in games
        ],
        "effort": with_effort,
    }
    columns: list[Iterable[int]] = [
        (codes[move] for game in games for move in game.moves),
        chain.from_iterable(map(_score_codes, games)),
    ]
    if with_effort:
        columns += [
            (code for game in games for code in _optional_codes(game, game.depths, 1)),
            (code for game in games for code in _optional_codes(game, game.times, 1000)),
        ]
    parts = (b"".join(map(_number, column)) for column in columns)
    return pack(chain([json.dumps(head).encode() + b"\n"], parts))


def pack(parts: Iterable[bytes]) -> str:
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


def _optional_codes(game: GameRecord, values: Iterable[float | None], scale: int) -> Iterator[int]:
    for _, value in zip(game.moves, chain(values, repeat(None)), strict=False):
        yield 0 if value is None else 1 + max(0, round(scale * value))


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
