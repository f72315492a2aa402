"""What a reader wants first: whether the match is over, and how it came out."""

from collections.abc import Iterator, Mapping
from typing import Any

from markupsafe import Markup

from ..results import wording
from ..results.results import Results
from .markup import card, tag

_Data = Mapping[str, Any]
_DECIDED_BY = {
    "tiebreak": "Tie-break: it was level, so extra games decided.",
    "seed": "Tie-break: still level after the extra games, so the higher seed won.",
    "walkover": "It was a walkover.",
}


def is_finished(results: Results) -> bool:
    """An SPRT that a fault has stopped is not: it can be resumed."""
    is_settled = results.decision is not None or results.undecided_reason == "repeats"
    return is_settled or results.games >= results.total_games


def progress(results: Results) -> str:
    """Empty for a finished match."""
    total = f"{'at most ' if results.sprt else ''}{results.total_games:,}"
    return "" if is_finished(results) else f"Unfinished: {results.games:,} of {total} games"


def decider(tie: _Data) -> str:
    """Why a tie was won, where its points do not say."""
    return _DECIDED_BY.get(tie["decided_by"], "")


def headlines(results: Results, summary: _Data) -> Iterator[Markup]:
    if results.sprt and (is_finished(results) or results.undecided_reason):
        yield _headline(*_sprt_verdict(results, summary["sprt"]))
    for final in summary["stages"][-1]["bracket"][-1:] if summary["stages"] else ():
        if (tie := final["ties"][0])["winner"]:
            yield _headline(f"{tie['winner']} won the final", decider(tie))


def _sprt_verdict(results: Results, sprt: _Data) -> tuple[str, str]:
    if not results.decision:
        why = wording.undecided_words(results) or "the games ran out before it reached a bound"
        return "SPRT undecided", f"The test stopped: {why}."
    engine, baseline = (entrant.name for entrant in results.entrants[:2])
    likely, other = (f"{sprt[key]:+g}".replace("-", "−") for key in ("elo0", "elo1"))
    if results.decision == "H1":
        likely, other = other, likely
    return (
        f"SPRT {'passed' if results.decision == 'H1' else 'failed'}: {results.decision} accepted",
        f"Against {baseline}, {engine} is more likely at {likely} than at {other} "
        f"{sprt['model']} Elo.",
    )


def _headline(heading: str, sentence: str) -> Markup:
    return card(heading, tag("p", sentence), style="broad headline")
