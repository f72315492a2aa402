"""A book as a graph of positions: backing values up, and choosing where to grow."""

import heapq
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from notation import Board, Move, Side, Variant
from usi_engine.book_file import LOWEST_MATE, BookMove, Entry, best_first, key_of, mirror_key

# What the search too gives for checks that go in a circle.
PERPETUAL_CHECK = 20_000

# Drop-out expansion: the line that costs least grows next. Costs are in centipawns, so a line
# that gives away PLY_COST more than another stays one ply shorter.
PLY_COST = 6
# A line matters if the book would play one side of it, so that side's errors weigh more.
OWN_ERROR_WEIGHT = 3
# Looking for more moves searches a position again, which has to be worth a few plies.
WIDENING_COST = 30

# In the queue, in place of a side: the position itself is to be searched.
_SEARCH = -1


class Task(NamedTuple):
    """A position to search: a new one, or a known one for the moves that it does not list."""

    key: str
    ply: int


class _Edge(NamedTuple):
    key: str
    mirrored: bool
    ends_game: bool


class _Node:
    __slots__ = ("edges", "entry", "in_check", "value")

    def __init__(self, entry: Entry, board: Board) -> None:
        self.entry, self.in_check, self.value = entry, board.is_check(), 0
        # Where each of the entry's moves leads.
        self.edges: list[_Edge] = []
        for known in entry.moves:
            board.push(known.move)
            self.edges.append(_Edge(*key_of(board), board.is_game_over()))
            board.pop()


class Graph:
    """A move to a position in the book takes its value from there; any other keeps its own."""

    def __init__(self, rules: Variant, entries: dict[str, Entry]) -> None:
        self.rules, self.entries = rules, entries
        self.root = key_of(Board(rules))[0]
        # Roughly parents first, so that one pass backwards carries most values to the root.
        self._nodes = {
            key: _Node(entry, Board(rules, key))
            for key, entry in sorted(entries.items(), key=lambda item: item[1].ply)
        }

    def add(self, task: Task, moves: Iterable[BookMove], nodes: int, others: int | None) -> None:
        """Take in a search's moves. In a symmetric position each brings its twin."""
        entry = self.entries.setdefault(task.key, Entry(task.ply))
        entry.nodes, entry.others = min(entry.nodes or nodes, nodes), others
        for found in moves:
            entry.moves.append(found)
            if mirror_key(task.key) == task.key and found.move != found.move.mirror():
                entry.moves.append(found.mirror())
        self._nodes[task.key] = _Node(entry, Board(self.rules, task.key))

    # Values

    def back_up(self) -> None:
        """Give every move its minimax value, and the best reply.

        Values start at a draw and move only when a side can force it. So a circle that neither
        side wants to leave stays a draw, whatever the path that reached it.
        """
        nodes = list(reversed(self._nodes.values()))
        for node in nodes:
            node.value = 0
        settled = False
        while not settled:
            settled = True
            for node in nodes:
                value = self._worth(node)
                if value != node.value:
                    node.value, settled = value, False
        # The best move of each is known only once all its moves have their values.
        for node in nodes:
            self._set_values(node)
        best = {key: best_first(node.entry.moves)[0].move for key, node in self._nodes.items()}
        for node in nodes:
            _set_replies(node, best)

    def _worth(self, node: _Node, checks: tuple[_Node, ...] = ()) -> int:
        """The best move's value. `checks` is the series of checks and escapes that led here."""
        values = []
        for known, edge in zip(node.entry.moves, node.edges, strict=True):
            child = self._nodes.get(edge.key)
            if child is None:
                values.append(known.value)
            elif child.in_check == node.in_check or not self.rules.perpetual_check_loses:
                values.append(_for_parent(child.value))
            elif child in checks:
                values.append(-PERPETUAL_CHECK if child.in_check else PERPETUAL_CHECK)
            else:
                values.append(_for_parent(self._worth(child, (*checks, node))))
        return max(values)

    def _set_values(self, node: _Node) -> None:
        moves = node.entry.moves
        for index, edge in enumerate(node.edges):
            child = self._nodes.get(edge.key)
            if child and (value := _for_parent(child.value)) != moves[index].value:
                moves[index] = moves[index]._replace(value=value)

    # Growth

    def end_of_main_line(self, plies: int) -> Task | None:
        """The search that lengthens the main line, if it has under `plies` and can go on."""
        key = self.root
        for ply in range(plies):
            node = self._nodes.get(key)
            if node is None:
                return Task(key, ply)
            known = best_first(node.entry.moves)[0]
            edge = node.edges[node.entry.moves.index(known)]
            if _is_decided(known, edge):
                break
            key = edge.key
        return None

    def tasks(self, running: Container[str]) -> Iterator[Task]:
        """What to search next, most urgent first. The values must have been backed up."""
        # Each item is a position, and the side that the book plays on the way to it.
        queue = [(0, Task(self.root, 0), int(side)) for side in Side]
        seen: set[tuple[str, int]] = set()
        while queue:
            cost, task, side = heapq.heappop(queue)
            node = self._nodes.get(task.key)
            side = side if node else _SEARCH
            if (task.key, side) in seen:
                continue
            seen.add((task.key, side))
            if node is None or side == _SEARCH:
                if task.key not in running:
                    yield task
                continue
            weight = OWN_ERROR_WEIGHT if task.ply % 2 == side else 1
            for known, edge in zip(node.entry.moves, node.edges, strict=True):
                step = PLY_COST + weight * (node.value - known.value)
                if edge.key not in self._nodes:
                    if _is_decided(known, edge):
                        continue
                    if task.key == self.root:
                        step = 0  # Every first move gets an answer, however poor it is.
                heapq.heappush(queue, (cost + step, Task(edge.key, task.ply + 1), side))
            others = node.entry.others
            if others is not None and abs(others) < LOWEST_MATE:
                step = WIDENING_COST + weight * max(node.value - others, 0)
                heapq.heappush(queue, (cost + step, task, _SEARCH))


def _set_replies(node: _Node, best: Mapping[str, Move]) -> None:
    moves = node.entry.moves
    for index, edge in enumerate(node.edges):
        if reply := best.get(edge.key):
            reply = reply.mirror() if edge.mirrored else reply
            if reply != moves[index].reply:
                moves[index] = moves[index]._replace(reply=reply)


def _is_decided(known: BookMove, edge: _Edge) -> bool:
    return edge.ends_game or abs(known.value) >= LOWEST_MATE


def _for_parent(value: int) -> int:
    """The other side's view from one ply earlier, when a mate is one ply further off."""
    if abs(value) < LOWEST_MATE:
        return -value
    return 1 - value if value > 0 else -1 - value
