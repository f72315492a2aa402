"""Feed damaged records to the readers. Anything but a `NotationError` is a fault.

The tests run a few hundred cases. For a long run, from the repository's root:

    PYTHONPATH=tests python -m support.fuzz_records pgn --seconds 600
"""

import argparse
import io
import random
import re
import time
from collections import Counter
from contextlib import suppress
from functools import cache

from support import forms
from support.random_games import all_nodes, random_board, random_game
from support.record_reading import SAMPLES

import notation
from notation import (
    MOVE_NOTATIONS,
    READABLE_FORMATS,
    VARIANTS,
    Board,
    NotationError,
)

ENCODINGS = ("utf-8",) * 8 + ("utf-8-sig", "cp932", "utf-16", "utf-16-be", "latin-1")
SPLINTERS = (
    *'{}()[];"\\$%#*+=-/:.@x!?|v \t\n\r\0\ufeff\ud800²٣９一十同打成▲△：０ßİ',
    *("0", "99", "9" * 5000, "1-0", "\n\n", "[%eval #0]", "{+M0/0}", "(00)", "手数＝7\n"),
    *("\n変化：1手\n", "\n変化：3手\n", "\n投了\n", "\n後手番\n", " moves ", "startpos", " resign"),
    *(" -- ", " += ", "!?", "\n/\n", "\n反則勝ち\n", "\n%ILLEGAL_MOVE\n", "{illegal}", "\nMove : "),
    *(
        "\n1. ",
        "; sm a1a2",
        " bm Gc2;",
        " fmvn 0;",
        "null",
        "1e999",
        '"createdAt":',
        "\n{\n",
        ",T9",
    ),
)
_TOKEN = re.compile(r"\s+|\w+|.", re.S)


@cache
def _seeds(format):
    variants = ["dobutsu"] if format in forms.SMALL_BOARD_FORMATS else VARIANTS
    games = [random_game(seed, variant) for variant in variants for seed in range(25)]
    texts = [forms.as_text([game], format) for game in games]
    texts += [text for name, text, _ in forms.SAMPLES.values() if name == format] * 10
    texts += [path.read_text("utf-8") for path in sorted(SAMPLES.glob(f"*.{format}"))] * 10
    if format == "usi":
        texts += [f"position fen {game.end().board().fen()}\n" for game in games]
    return [text for text in texts if len(text) < 3000]


@cache
def _boards():
    generator = random.Random(0)
    return [random_board(generator, name, plies) for name in VARIANTS for plies in range(0, 60, 3)]


def damage(generator, text, others):
    for _ in range(generator.choice((1, 1, 1, 2, 3, 8))):
        split = generator.choice((list, _TOKEN.findall, lambda text: text.splitlines(True)))
        parts, donor = split(text), split(generator.choice(others)) or [""]
        start = generator.randint(0, len(parts))
        end = start + generator.choice((0, 0, 1, 1, 1, 2, 5, len(parts)))
        taken = generator.randrange(len(donor))
        parts[start:end] = generator.choice(
            (
                [],
                [generator.choice(SPLINTERS)],
                donor[taken : taken + generator.choice((1, 1, 3, 40))],
                parts[start:end] * 2,
                parts[start:end][::-1],
            )
        )
        text = "".join(parts)
    return text


def fuzz_record(format, seed):
    """Return whether the damaged record loaded. What loads must survive being written again."""
    generator, seeds = random.Random(seed), _seeds(format)
    text = "".join(generator.choices(seeds, k=generator.choice((1, 1, 1, 2))))
    data = bytearray(damage(generator, text, seeds).encode(generator.choice(ENCODINGS), "replace"))
    if data and generator.random() < 0.1:
        data[generator.randrange(len(data))] = generator.randrange(256)
    variant = generator.choice((*VARIANTS, *[None] * 20))
    options = {
        "format": generator.choice((None, None, format)),
        "on_error": generator.choice((None, None, lambda error: None)),
    }
    try:
        games = list(notation.read_games(io.BytesIO(data), variant, **options))
    except NotationError:
        return False
    for game in games:
        is_small = game.variant.common_name == "dobutsu"
        output = generator.choice(
            ("usi", "pgn", "kif", "epd", *forms.SMALL_BOARD_FORMATS * is_small)
        )
        (again,) = notation.parse_games(notation.format_game(game, output).encode().decode())
        fields = 3 if output in ("tanaka", "clausecker") else 4  # These have no move number.
        assert again.board().sfen().split()[:fields] == game.board().sfen().split()[:fields]
        assert again.mainline_moves() == game.mainline_moves()
        if output in ("pgn", "kif"):
            assert again.result == game.result
            assert [node.move for node in all_nodes(again)] == [n.move for n in all_nodes(game)]
    return bool(games)


def fuzz_position_and_move(seed):
    generator = random.Random(seed)
    board = generator.choice(_boards())
    positions = [board.sfen(), board.fen(), board.sfen(lishogi=True)]
    text = damage(generator, generator.choice(positions), positions)
    with suppress(NotationError):
        notation.variant_for_position(text)
    with suppress(NotationError):
        position = Board(board.variant, text).sfen()
        assert Board(board.variant, position).sfen() == position
    for move in generator.sample(board.legal_moves, min(1, len(board.legal_moves))):
        spellings = [notation.format_move(board, move, name) for name in MOVE_NOTATIONS]
        text = damage(generator, generator.choice(spellings), spellings)
        for name in (None, *MOVE_NOTATIONS):
            with suppress(NotationError):
                assert notation.parse_move(board, text, name) in board.legal_moves


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("format", choices=READABLE_FORMATS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0, help="the first case")
    options = parser.parse_args()
    counts, slowest = Counter(), 0.0
    seed, deadline = options.seed, time.monotonic() + options.seconds
    while time.monotonic() < deadline and counts["faults"] < 10:
        began = time.process_time()
        try:
            counts["loaded" if fuzz_record(options.format, seed) else "refused"] += 1
            fuzz_position_and_move(seed)
        except Exception as error:
            counts["faults"] += 1
            print(f"seed {seed}: {error!r:.300}", flush=True)
        slowest = max(slowest, time.process_time() - began)
        seed += 1
    print(f"{dict(counts)}; {time.process_time():.0f} s of CPU, slowest case {slowest:.2f} s")
    raise SystemExit(bool(counts["faults"]))


if __name__ == "__main__":
    main()
