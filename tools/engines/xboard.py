"""The client's side of XBoard's protocol, CECP version 2."""

import math
import re
from collections.abc import Sequence
from time import perf_counter

from notation import Board, Side, parse_move

from .client import EngineClient, byoyomi_as_movetime, legal_start
from .errors import EngineError, ForfeitError
from .options import Option, read_xboard_option
from .replies import Line, Reply, Score
from .spec import printable
from .time_control import Clock, TimeControl

_FEATURE = re.compile(r'(\w+)=(?:"([^"]*)"|(\S+))')
_THINKING = re.compile(r"(\d{1,9})\D?\s+([-+]?\d{1,9})\s+\d+\s+(\d{1,18})(.*)")
_CLAIM = re.compile(r"1-0|0-1|1/2-1/2")
_ACCEPTED = {"done", "myname", "variants", "option", "ping", "setboard", "usermove", "time"}
_ACCEPTED |= {"memory", "smp", "nps", "reuse", "sigint", "sigterm", "colors", "debug"}
# Features that stand for options in the other protocols: feature -> (option, command).
_SETTINGS = {"memory": ("Hash", "memory"), "smp": ("Threads", "cores")}
_MATE_SCORE = 100_000
_LONGEST_MATE = 1000
_NO_TIME_LIMIT = 86_400
# An engine that never sends `done` has finished its features after this much silence.
_FEATURE_SECONDS = 2


class XBoardClient(EngineClient):
    _features: dict[str, str]
    _variant_name = ""
    _pings = 0
    _playing = False

    def _handshake(self) -> None:
        self._features = {}
        self._pipes.send("xboard\nprotover 2")
        for line in self._lines_until_ready():
            self._read_features(line)
            while self._features and "done" not in self._features:
                following = self._pipes.read_line(perf_counter() + _FEATURE_SECONDS)
                self._read_features("feature done=1" if following is None else following)
            if self._features.get("done") == "1":
                break
        self._identity = printable(self._features.get("myname", "")).strip()
        for feature, (name, command) in _SETTINGS.items():
            if self._features.get(feature) == "1":
                self._options.setdefault(name, Option(name, command, bounds=(1, 1 << 30)))

    def _read_features(self, line: str) -> None:
        for key, quoted, bare in _FEATURE.findall(line) if line.startswith("feature") else ():
            value = self._features[key] = quoted or bare
            if key == "option" and (option := read_xboard_option(value)):
                self._options[option.name] = option
            accepted = key in _ACCEPTED or (key, value) == ("san", "0")
            self._pipes.send(f"{'accepted' if accepted else 'rejected'} {key}")

    def _choose_variant(self) -> None:
        offered = self._features.get("variants", "").replace(",", " ").split()
        self._variant_name = self._variant_among(offered)

    def _send_option(self, option: Option, value: str | None) -> None:
        if option.kind in ("memory", "cores"):
            self._pipes.send(f"{option.kind} {value}")
        elif option.kind == "check":
            self._pipes.send(f"option {option.name}={int(value == 'true')}")
        else:
            self._pipes.send(f"option {option.name}" + ("" if value is None else f"={value}"))

    def _synchronise(self) -> None:
        if pong := self._ping():
            for line in self._lines_until_ready():
                if line.split() == pong:
                    return

    def _ping(self) -> list[str] | None:
        if self._features.get("ping") != "1":
            return None
        self._pings += 1
        self._pipes.send(f"ping {self._pings}")
        return ["pong", str(self._pings)]

    def _begin_game(self, root: Board, limit: TimeControl) -> None:
        self._playing = False
        commands = ["new", f"variant {self._variant_name}", "force"]
        if root != Board(self.variant):
            if self._features.get("setboard") != "1":
                raise EngineError(f"{self.name} cannot set up a position: it lacks setboard")
            commands.append(f"setboard {root.fen()}")
        commands += ["post", "hard" if self.spec.ponder else "easy", *self._time_control(limit)]
        self._pipes.send("\n".join(commands))

    def _time_control(self, limit: TimeControl) -> list[str]:
        commands = [f"sd {limit.depth}"] if limit.depth else []
        if limit.nodes and self._quirks.node_command:
            commands.append(f"{self._quirks.node_command} {limit.nodes}")
        elif limit.nodes:
            # The protocol counts nodes only as a stand-in for seconds.
            if self._features.get("nps") != "1":
                raise EngineError(f"{self.name} takes no node limit over xboard: it lacks nps")
            if limit.has_clock or limit.movetime:
                raise EngineError(f"{self.name} cannot take both nodes and time over xboard")
            return [*commands, "st 1", f"nps {limit.nodes}"]
        if limit.time or limit.increment:
            minutes, seconds = divmod(math.ceil(limit.time), 60)
            bonus = limit.increment + limit.byoyomi
            return [*commands, f"level 0 {minutes}:{seconds:02} {bonus:g}"]
        each_move = limit.movetime or byoyomi_as_movetime(limit.byoyomi) or _NO_TIME_LIMIT
        return [*commands, f"st {each_move:g}"]

    def _search(self, board: Board, clocks: Sequence[Clock], reports: list[str] | None) -> Reply:
        clock = clocks[board.turn]
        prefix = "usermove " if self._features.get("usermove") == "1" else ""
        moves = [prefix + move.uci() for move in board.move_stack[len(self._known_moves) :]]
        times = []
        if (clock.limit.time or clock.limit.increment) and self._features.get("time") != "0":
            other = clocks[board.turn.opponent]
            times = [f"time {_centiseconds(clock)}", f"otim {_centiseconds(other)}"]
        if not self._playing and moves:
            # The opening is not the engine's thinking time.
            self._pipes.send("\n".join(moves))
        began = perf_counter()
        self._pipes.send("\n".join([*times, *(moves if self._playing else ["go"])]))
        self._playing = True
        scored = [] if reports is None else reports
        text = self._await_move(board.turn, clock, began, scored)
        seconds = perf_counter() - began
        move = None if text is None else self._checked_move(board.parse_uci, text)
        self._known_moves = [*board.move_stack, move] if move else []
        found = _THINKING.match(scored[-1]) if scored else None
        if found is None:
            return Reply(move, None, None, seconds)
        return Reply(move, self._score(int(found[2])), int(found[1]), seconds)

    def _await_move(self, side: Side, clock: Clock, began: float, scored: list[str]) -> str | None:
        """The move's text, or None if the engine resigns."""
        claim, pong = "", None
        for line in self._lines_while_thinking(clock, began):
            words = line.split()
            if words[:1] == ["move"]:
                return " ".join(words[1:2])
            if _THINKING.match(line):
                scored.append(line)
            elif words[:1] in (["resign"], [("0-1", "1-0")[side]]):
                return None
            elif line.lower().startswith("illegal move"):
                raise ForfeitError("illegal_move", f"{self.name} refused a legal move: {line}")
            elif _CLAIM.match(line):
                # The claim stands against it only if it will not play on, which a ping shows.
                claim, pong = line, self._ping()
            elif words == pong:
                raise ForfeitError("illegal_move", f"{self.name} made a false claim: {claim}")
        raise AssertionError("waiting ends with a move or a forfeit")

    def _read_lines(self, board: Board, reports: list[str], count: int) -> list[Line]:
        """Nothing numbers the lines, so they are the last reports that start differently."""
        lines = {}
        for found in filter(None, map(_THINKING.match, reports[-count:])):
            # The line is free text, often algebraic with move numbers.
            words = [word for word in found[4].split() if word.strip("0123456789.")]
            moves = legal_start(board, words, lambda at, word: at.push(parse_move(at, word)))
            score = self._score(int(found[2]))
            lines[moves[:1]] = Line(score, int(found[1]), int(found[3]), moves)
        return sorted(lines.values(), key=lambda line: -line.score.value())

    def _ponder(self, board: Board, clocks: Sequence[Clock]) -> None:
        """After `hard` the engine ponders unasked."""

    def _end_game(self, side: Side, result: str) -> None:
        self._pipes.send(f"result {result} {{game over}}\nforce")
        # Without a ping, the next game could not tell this game's last words from its own.
        if self._features.get("reuse") == "0" or self._features.get("ping") != "1":
            self.close()

    def _score(self, number: int) -> Score:
        sign, size = (1 if number > 0 else -1), abs(number)
        if size >= _MATE_SCORE:
            return Score.from_mate_in_moves(sign * (size - _MATE_SCORE))
        own_mate = self._quirks.mate_score
        if own_mate and 0 <= own_mate - size < _LONGEST_MATE:
            return Score(mate=sign * (own_mate - size))
        return Score(number)


def _centiseconds(clock: Clock) -> int:
    return max(1, int(100 * clock.budget))
