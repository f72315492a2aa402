"""Results in words and rows of text, the same for the terminal and for the report."""

from typing import NamedTuple

from .record import GameRecord
from .results import Pairing, Results, Standing


class Table(NamedTuple):
    """The first column is a name; the others are numbers."""

    headings: list[str]
    rows: list[list[str]]


def standings_table(standings: list[Standing]) -> Table:
    """Two engines get no ratings here: their pairing's Elo says it better."""
    rated = len(standings) > 2
    rows = []
    for row in standings:
        rating = [_signed(row.elo, 0), f"{row.error:.0f}"] if rated else []
        counts = map(str, (row.wins, row.draws, row.losses))
        rows.append([row.name, *rating, str(row.games), points(row.points), *counts])
    rating = ["Rating", "±"] if rated else []
    return Table(["Engine", *rating, "Games", "Points", "Won", "Drawn", "Lost"], rows)


def faults_table(standings: list[Standing]) -> Table:
    rows = [
        [row.name, *map(str, (row.time_losses, row.illegal_moves, row.crashes))]
        for row in standings
    ]
    return Table(["Engine", "Time losses", "Illegal moves", "Crashes"], rows)


def endings_line(standing: Standing) -> str:
    parts = [
        f"{outcome} by " + ", ".join(f"{reason} {count}" for reason, count in reasons.items())
        for outcome, reasons in standing.endings.items()
        if reasons
    ]
    return f"{standing.name}: {'; '.join(parts) or 'no games'}"


def pairing_line(pairing: Pairing) -> str:
    difference, error, los = pairing.elo
    score = f"+{pairing.wins} ={pairing.draws} -{pairing.losses}"
    head = f"{pairing.engine} vs {pairing.opponent}: {score}"
    if not any(pairing.pairs):
        return f"{head}, no finished pair yet"
    if difference is None:
        elo = f"Elo unbounded (every pair {'won' if los > 0.5 else 'lost'})"
    else:
        elo = f"Elo {_signed(difference, 1)} ± {'?' if error is None else format(error, '.1f')}"
    return f"{head}, {elo}, LOS {100 * los:.1f} %, pairs {list(pairing.pairs)}"


def sprt_line(results: Results) -> str:
    sprt = results.sprt
    assert sprt
    lower, upper = sprt.bounds
    verdict = f"{results.decision} accepted" if results.decision else "undecided"
    bounds = f"[{sprt.elo0:g}, {sprt.elo1:g}] {sprt.model} Elo"
    return f"SPRT {bounds}: LLR {results.llr:z.2f} ({lower:.2f}, {upper:.2f}), {verdict}"


def totals_line(results: Results) -> str:
    lost, drawn, won = results._first_player
    return (
        f"{results.games} games of {results.variant}, {results.duplicates} of them duplicates; "
        f"the first player won {won}, drew {drawn} and lost {lost}"
    )


def game_line(game: GameRecord) -> str:
    ending = f"{game.reason}: {game.detail}" if game.detail else game.reason
    players = f"{game.first} vs {game.second}"
    return f"round {game.round}, {players}: {game.result} in {len(game.moves)} plies ({ending})"


def points(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _signed(value: float, digits: int) -> str:
    return f"{value:+z.{digits}f}"
