"""Growing a book: searches on the workers, and the file rewritten whole after each result."""

import math
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from notation import Board, Move, Variant
from notation.files import write_bytes
from usi_engine import Engine, Limit
from usi_engine.book_file import LARGEST_BOOK, BookMove, format_book, value_of

from ..analysis.twins import distinct_moves
from ..errors import MatchError
from ..workers.executors import Workers
from .graph import Graph, Task
from .notes import read_notes

# Two entries of the transposition table for each node, up to a size that any worker can spare.
_NODES_PER_MEGABYTE = 65_536
_MOST_MEGABYTES = 512


class Plan(NamedTuple):
    """How to search, and when to stop."""

    nodes: int
    moves: int
    """How many moves one search scores."""
    positions: int | None
    seconds: float | None
    main_line: int = 0
    """Plies that the main line must have, whatever the budgets say."""


class Found(NamedTuple):
    moves: list[BookMove]
    others: int | None


def search_position(rules: Variant, key: str, known: list[Move], count: int, nodes: int) -> Found:
    """The best `count` moves besides the `known` ones, from one search with no history."""
    board = Board(rules, key)
    moves = [move for move in distinct_moves(board) or board.legal_moves if move not in known]
    if not moves:
        return Found([], None)
    engine = Engine(rules, {"Hash": min(1 + nodes // _NODES_PER_MEGABYTE, _MOST_MEGABYTES)})
    lines = engine.analyse(board, Limit(nodes=nodes), multipv=count, root_moves=moves)
    found = [
        BookMove(line.pv[0], next(iter(line.pv[1:]), None), value_of(line.score), line.depth)
        for line in lines
    ]
    return Found(found, found[-1].value if len(found) < len(moves) else None)


def grow(
    graph: Graph, path: Path, plan: Plan, workers: Workers, on_saved: Callable[[], None]
) -> int:
    """Add to the book until a budget is spent, and return the number of searches.

    A search that has begun is finished and kept. The file is a whole book at every moment.
    """
    deadline = monotonic() + (plan.seconds or math.inf)
    running: dict[Future[Found], Task] = {}
    searches, notes = 0, read_notes(path, graph.entries)

    def has_room() -> bool:
        size = len(graph.entries) + sum(task.key not in graph.entries for task in running.values())
        in_budget = size < (plan.positions or math.inf) and monotonic() < deadline
        return in_budget and len(running) < workers.slots

    graph.back_up()
    while True:
        tasks = graph.tasks({task.key for task in running.values()})
        while has_room() and (task := next(tasks, None)):
            running[_submit(graph, task, plan, workers)] = task
        # Any search may put another, shorter line in the lead, so this is settled last.
        if not running and (task := graph.end_of_main_line(plan.main_line)):
            running[_submit(graph, task, plan, workers)] = task
        if not running:
            return searches
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            moves, others = future.result()
            graph.add(running.pop(future), moves, plan.nodes, others)
            searches += 1
        graph.back_up()
        content = "".join(format_book(graph.rules, graph.entries, notes)).encode()
        if len(content) > LARGEST_BOOK:
            raise MatchError(f"{path} is full: a book has at most {LARGEST_BOOK:,} bytes")
        write_bytes(path, content)
        on_saved()


def _submit(graph: Graph, task: Task, plan: Plan, workers: Workers) -> Future[Found]:
    entry = graph.entries.get(task.key)
    known = [known.move for known in entry.moves] if entry else []
    count = len(Board(graph.rules).legal_moves) if task.key == graph.root else plan.moves
    return workers.executor.submit(search_position, graph.rules, task.key, known, count, plan.nodes)
