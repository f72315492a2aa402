"""How often an SPRT accepts H1 for equal engines that are deterministic, given few openings.

python benchmarks/simulations/verdicts.py [TRIALS]

Each opening has one outcome, drawn once for the match. Ours goes through the runner's own
scorebook; beside it stands the same test with every pair counted.
"""

import random
import sys
from itertools import cycle, islice

from yokai_tools.match import Entrant, GameRecord, Sprt
from yokai_tools.match.field.entrants import Event
from yokai_tools.match.results.scorebook import Scorebook

OPENINGS = (1, 10, 100)
TESTS = (Sprt(0, 20), Sprt(0, 100), Sprt(0, 100, model="logistic"))
_RESULTS, _ODDS = ("0-1", "1/2-1/2", "1-0"), (0.4, 0.2, 0.4)
_START = "sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1"
_ROUNDS = 200


def our_verdict(sprt: Sprt, outcomes: list[list[int]]) -> str | None:
    """An outcome is the first player's half points in both games. Three passes show it all."""
    book = Scorebook(Event([Entrant("a"), Entrant("b")]), sprt)
    for number, (opening, halves) in enumerate([*enumerate(outcomes)] * 3, 1):
        for (first, second), half in zip((("a", "b"), ("b", "a")), halves, strict=True):
            game = GameRecord(
                variant="gorogoro",
                round=number,
                first=first,
                second=second,
                result=_RESULTS[half],
                reason="resign",
                sfen=_START,
                moves=(f"course {opening}",),
            )
            book.add(game)
        if book.decision:
            break
    decision: str | None = book.decision
    return decision


def naive_verdict(sprt: Sprt, outcomes: list[list[int]]) -> str | None:
    counts, (lower, upper) = [0] * 5, sprt.bounds
    for one, other in islice(cycle(outcomes), _ROUNDS):
        counts[one + 2 - other] += 1
        if not lower < (llr := sprt.llr(counts)) < upper:
            return "H1" if llr > 0 else "H0"
    return None


def false_acceptances(sprt: Sprt, openings: int, trials: int) -> list[float]:
    """Ours, and with every pair counted."""
    chance = random.Random(1)
    matches = [
        [chance.choices(range(3), _ODDS, k=2) for _ in range(openings)] for _ in range(trials)
    ]
    return [
        sum(verdict(sprt, match) == "H1" for match in matches) / trials
        for verdict in (our_verdict, naive_verdict)
    ]


def main(trials: int) -> None:
    print("bounds, at alpha 5 %   openings  H1 accepted: ours, with every pair counted")
    for sprt in TESTS:
        for openings in OPENINGS:
            ours, naive = false_acceptances(sprt, openings, trials)
            bounds = f"{sprt.elo0},{sprt.elo1} {sprt.model}"
            print(f"{bounds:22} {openings:8}  {ours:6.1%} {naive:6.1%}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
