"""Keeps games.pgn in step with the record that it is derived from."""

from pathlib import Path

from notation import NotationError, format_game, get_variant
from notation.files import atomic_writer
from notation.moves import read_coordinates

from ...errors import MatchError
from ..game.record import RESULTS, GameRecord
from ..results.results import Results
from .folder import GAMES


def append_pgn(path: Path, record: GameRecord, results: Results) -> None:
    """For a game that comes straight from the referee, so its moves need no second check."""
    variant = get_variant(record.variant)
    moves = [read_coordinates(move, variant, "USI") for move in record.moves]
    with path.open("a", encoding="utf-8", newline="\n") as stream:
        stream.write(format_game(results.game(record, moves), "pgn"))


def mend_pgn(path: Path, results: Results) -> None:
    """Writes the file again unless it holds every game that counts, the last one whole.

    So too if it has other fingerprints than the engines' present ones, or none.
    """
    games, prints, last = 0, 0, b""
    known = {each.encode() for each in results.fingerprints.values()}
    if path.exists():
        with path.open("rb") as stream:
            for line in stream:
                games += line.startswith(b"[Event ")
                if line.startswith((b'[WhiteFingerprint "', b'[BlackFingerprint "')):
                    prints += line.split(b'"')[1] in known
                last = line if line.strip() else last
    whole = not last or last.decode(errors="replace").endswith(tuple(f"{r}\n" for r in RESULTS))
    if games != results.games or prints != 2 * games or not whole:
        with atomic_writer(path) as output:
            output.writelines(_format(record, results) for record in results.records())


def _format(record: GameRecord, results: Results) -> str:
    try:
        return format_game(results.game(record), "pgn")
    except NotationError as error:
        game = f"{record.first} vs {record.second} in round {record.round}"
        raise MatchError(f"{GAMES}: the game {game} is damaged: {error}") from None
