"""Results in words and rows of text, the same for the terminal and for the report."""

from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from typing import Any, NamedTuple

from ..field.entrants import Decision
from ..formats import TIEBREAKS
from ..game.record import GameRecord
from .results import Pairing, Results, Standing

_DECIDED = {
    "join": "joins",
    "withdraw": "is withdrawn: its games count, and it plays no more",
    "disqualify": "is disqualified: its games stay on record, and none counts",
    "replay": "plays its games again: the earlier ones stay on record, and do not count",
    "allow_changed": "has changed, and its earlier games still count",
}
_DECIDED_BY = {
    "tiebreak": " after a tie-break",
    "seed": " as the higher seed",
    "walkover": " by walkover",
}
_FAULTS = {
    "crash": "crashed",
    "time": "stalled",
    "illegal_move": "made an illegal move",
    "forfeit": "could not start",
}
_RANKING_HEADINGS = dict(zip(("byes", *TIEBREAKS), ("Byes", "H2H", "SB", "Buchholz"), strict=True))


class Table(NamedTuple):
    """The first column is a name; the others are numbers."""

    headings: list[str]
    rows: list[list[str]]


def standings_table(standings: list[Standing]) -> Table:
    """Two engines get no ratings here: their pairing's Elo says it better."""
    rated = len(standings) > 2
    extras = _ranking_columns(standings) if rated else {}
    if any(row.group > 1 for row in standings):
        extras["group"] = "Group"
    rows = []
    for row in standings:
        rating = [_signed(row.elo, 0), f"{row.error:.0f}"] if row.games else ["", ""]
        counts = map(str, (row.wins, row.draws, row.losses))
        name = f"{row.rank:>{len(str(len(standings)))}}. {row.name}" if rated else row.name
        more = (points(getattr(row, key)) for key in extras)
        rows.append([name, *rating * rated, str(row.games), points(row.points), *counts, *more])
    rating = ["Rating", "±"] if rated else []
    counted = ["Games", "Points", "Won", "Drawn", "Lost"]
    return Table(["Engine", *rating, *counted, *extras.values()], rows)


def shown_stages(stages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """None for a single table, which is the standings."""
    return [] if len(stages) == 1 and len(stages[0]["tables"]) == 1 else stages


def stage_lines(stage: Mapping[str, Any]) -> Iterator[str]:
    """A stage of the summary: a line for each group, and for each tie that is no bye."""
    for table in stage["tables"]:
        title = ", ".join(filter(None, (stage["name"], table["name"])))
        places = (f"{p['rank']}. {p['name']} {points(p['points'])}" for p in table["places"])
        yield f"{title}: {'; '.join(places)}"
    for level in stage["bracket"]:
        for tie in level["ties"]:
            if all(tie["engines"]):
                score = "-".join(map(points, tie["points"]))
                won = f", won by {tie['winner']}" if tie["winner"] else ""
                how = _DECIDED_BY.get(tie["decided_by"], "") if won else ""
                yield f"{level['name']}: {' vs '.join(tie['engines'])} {score}{won}{how}"


def decision_line(decision: Decision) -> str:
    detail = f" ({decision.detail})" if decision.detail else ""
    return f"{decision.engine} {_DECIDED[decision.decision]}{detail}"


def faults_table(standings: list[Standing]) -> Table:
    kinds = {"time_losses": "Time losses", "illegal_moves": "Illegal moves", "crashes": "Crashes"}
    if any(row.breaches for row in standings):
        kinds["breaches"] = "Over a limit"
    rows = [[row.name, *(str(getattr(row, key)) for key in kinds)] for row in standings]
    return Table(["Engine", *kinds.values()], rows)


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
    if pairing.is_paired and not any(pairing.pairs):
        return f"{head}, no finished pair yet"
    unit = "pair" if pairing.is_paired else "game"
    if difference is None:
        elo = f"Elo unbounded (every {unit} {'won' if los > 0.5 else 'lost'})"
    else:
        elo = f"Elo {_signed(difference, 1)} ± {error:.1f}"
    basis = f"pairs {list(pairing.pairs)}" if pairing.is_paired else "by single games"
    repeats = f" and {pairing.repeated_pairs} repeated" if pairing.repeated_pairs else ""
    return f"{head}, {elo}, LOS {100 * los:.1f} %, {basis}{repeats}"


def sprt_line(results: Results) -> str:
    sprt = results.sprt
    assert sprt
    lower, upper = sprt.bounds
    verdict = f"{results.decision} accepted" if results.decision else "undecided"
    if why := undecided_words(results):
        verdict += f": {why}"
    bounds = f"[{sprt.elo0:g}, {sprt.elo1:g}] {sprt.model} Elo"
    return f"SPRT {bounds}: LLR {results.llr:z.2f} ({lower:.2f}, {upper:.2f}), {verdict}"


def undecided_words(results: Results) -> str:
    """What keeps an SPRT from a verdict, if anything but a lack of games."""
    if fault := results.scorebook.fault:
        return fault_words(fault)
    if results.decision:
        return ""
    pairing = results.pairing(*(entrant.name for entrant in results.entrants))
    if repeats := pairing.repeated_pairs:
        return f"{repeats} pairs repeat earlier ones move for move, so give more openings"
    if not pairing.is_paired and results.games == results.total_games:
        return "games count only in pairs, of one opening with sides swapped"
    return ""


def fault_words(game: GameRecord) -> str:
    loser = min(game.first, game.second, key=game.points)
    return f"{loser} {_FAULTS.get(game.reason, 'broke a limit')} in round {game.round}"


def groups_line(results: Results) -> str:
    groups = len(results.groups())
    return f"No games link these {groups} groups, so each has its own ratings" * (groups > 1)


def totals_line(results: Results) -> str:
    lost, drawn, won = results.scorebook.first_player
    return (
        f"{results.games} game{'s' * (results.games != 1)} of {results.variant}, "
        f"{results.duplicates} of them duplicates; "
        f"the first player won {won}, drew {drawn} and lost {lost}"
    )


def game_line(game: GameRecord) -> str:
    ending = f"{game.reason}: {game.detail}" if game.detail else game.reason
    players = f"{game.first} vs {game.second}"
    when = f"{game.stage}, round {game.round}" if game.stage else f"round {game.round}"
    return f"{when}, {players}: {game.result} in {len(game.moves)} plies ({ending})"


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").removesuffix(".")


def _ranking_columns(standings: list[Standing]) -> dict[str, str]:
    """Byes where there are any, and the tie-breaks that part two engines with equal points."""
    shown = {"byes"} if any(row.byes for row in standings) else set()
    for row, below in pairwise(standings):
        if (row.points, row.byes) == (below.points, below.byes) and row.rank != below.rank:
            parting = (key for key in TIEBREAKS if getattr(row, key) != getattr(below, key))
            shown.update(islice(parting, 1))
    return {key: heading for key, heading in _RANKING_HEADINGS.items() if key in shown}


def _signed(value: float, digits: int) -> str:
    return f"{value:+z.{digits}f}"
