"""A suite's results, as text and as data. Moves are in USI."""

from collections.abc import Sequence
from statistics import median

from ..engines import EngineSpec
from ..values import printable
from .solving import Attempt

VERSION = 1


def attempt_text(attempt: Attempt) -> str:
    problem, reply, solution, error = attempt
    if solution:
        depth = f", depth {solution.depth}" * (solution.depth is not None)
        verdict = f"solved in {solution.seconds:.3f} s{depth}"
    else:
        wanted = [f"bm {' '.join(map(str, problem.best_moves))}"] * bool(problem.best_moves)
        wanted += [f"am {' '.join(map(str, problem.avoided_moves))}"] * bool(problem.avoided_moves)
        wanted += [f"dm {problem.mate_in_moves}"] * bool(problem.mate_in_moves)
        verdict = f"error: {error}" if error else f"failed ({'; '.join(wanted)})"
    move, score = reply.move.usi() if reply.move else "-", str(reply.score or "")
    return printable(f"{problem.number:4}. {problem.name:<16} {move:<6} {score:>8}  {verdict}")


def total_text(attempts: Sequence[Attempt], total: int) -> str:
    times = [attempt.solution.seconds for attempt in attempts if attempt.solution]
    text = f"Solved {len(times)} of {total}"
    if times:
        text += f", in a median time of {median(times):.3f} s"
    return text + f"; {total - len(attempts)} were not tried" * (len(attempts) < total) + "."


def suite_data(spec: EngineSpec, attempts: Sequence[Attempt], total: int) -> dict[str, object]:
    in_order = sorted(attempts, key=lambda attempt: attempt.problem.number)
    return {
        "version": VERSION,
        "engine": spec.label,
        "limit": str(spec.limit),
        "solved": sum(attempt.solution is not None for attempt in attempts),
        "total": total,
        "positions": [*map(_attempt_data, in_order)],
    }


def _attempt_data(attempt: Attempt) -> dict[str, object]:
    problem, reply, solution, error = attempt
    seconds, depth, nodes = solution or (None, None, None)
    return {
        "number": problem.number,
        "id": problem.name,
        "variant": problem.board.variant.name,
        "sfen": problem.board.sfen(),
        "bm": [move.usi() for move in problem.best_moves],
        "am": [move.usi() for move in problem.avoided_moves],
        "dm": problem.mate_in_moves,
        "answer": reply.move.usi() if reply.move else None,
        "centipawns": reply.score and reply.score.centipawns,
        "mate": reply.score and reply.score.mate,
        "seconds": round(reply.seconds, 4),
        "solved": solution is not None,
        "time_to_solution": None if seconds is None else round(seconds, 4),
        "depth_to_solution": depth,
        "nodes_to_solution": nodes,
        "error": error,
    }
