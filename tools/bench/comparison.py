"""The measurements. Engines take turns at each, so that a busy machine slows them alike."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from statistics import median

from notation import Board, Variant
from usi_engine.bench import POSITIONS

from ..players.spec import EngineSpec
from .subject import Subject

# Tens of millions of leaves from the start.
PERFT_DEPTHS = {"dobutsu": 8, "gorogoro": 6}


@dataclass
class Figures:
    """One engine's results. Each list has a value for every round, or for every stop."""

    name: str = ""
    perft_leaves: int = 0
    megabytes: float | None = None
    start_up_seconds: list[float] = field(default_factory=list)
    perft_speed: list[float] = field(default_factory=list)
    search_speed: list[float] = field(default_factory=list)
    two_thread_speed: list[float] = field(default_factory=list)
    stop_seconds: list[float] = field(default_factory=list)


def median_ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Each round's ratio is of neighbouring moments, so it is steadier than a ratio of medians."""
    return median(mine / other for mine, other in zip(ours, theirs, strict=True))


def measure(
    engines: Sequence[EngineSpec],
    variant: Variant,
    *,
    rounds: int,
    seconds: float,
    perft_depth: int | None,
    on_round: Callable[[], object],
) -> list[Figures]:
    """Measure each engine. `seconds` is the length of each search."""
    results = [Figures() for _ in engines]
    boards = [Board(variant, sfen) for sfen in POSITIONS[variant.common_name]]
    for _ in range(rounds):
        with ExitStack() as stack:
            subjects = [stack.enter_context(closing(Subject(spec, variant))) for spec in engines]
            _round(list(zip(subjects, results, strict=True)), boards, seconds, perft_depth)
        on_round()
    return results


def _round(
    entries: list[tuple[Subject, Figures]],
    boards: list[Board],
    seconds: float,
    perft_depth: int | None,
) -> None:
    variant = boards[0].variant
    for subject, figures in entries:
        figures.name = subject.name
        figures.start_up_seconds.append(subject.start_up_seconds)
        leaves, elapsed = subject.perft(
            Board(variant), perft_depth or PERFT_DEPTHS[variant.common_name]
        )
        figures.perft_leaves = leaves
        figures.perft_speed.append(leaves / elapsed)

    searches: dict[tuple[Subject, int], list[tuple[int, float]]] = {}
    for board in boards:
        for subject, figures in entries:
            for threads in (1, 2):
                result = subject.search(board, seconds, threads)
                searches.setdefault((subject, threads), []).append(result)
            figures.stop_seconds.append(subject.stop_latency(board))

    for subject, figures in entries:
        figures.search_speed.append(_speed(searches[subject, 1]))
        figures.two_thread_speed.append(_speed(searches[subject, 2]))
        figures.megabytes = subject.megabytes()


def _speed(searches: Iterable[tuple[int, float]]) -> float:
    nodes, seconds = map(sum, zip(*searches, strict=True))
    return nodes / seconds
