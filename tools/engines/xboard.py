"""The client's side of XBoard's protocol, CECP version 2."""

import math
import re
from functools import partial
from time import perf_counter

from notation import Board, Move, NotationError, Score, Side, parse_move

from ..errors import EngineError, ForfeitError
from ..players.player import GameView
from ..players.replies import Identity, Line, Reply
from ..players.time_control import Clock, TimeControl, byoyomi_as_movetime
from ..values import printable
from .client import EngineClient
from .options import Option, read_xboard_option
from .reports import Report, UnreadReply
from .search import Watch, lines_after_stop, lines_of_search
from .variant_names import variant_among

_FEATURE = re.compile(r'(\w+)=(?:"([^"]*)"|(\S+))')
_THINKING = re.compile(r"(\d{1,9})\D?\s+([-+]?\d{1,9})\s+\d+\s+(\d{1,18})(.*)")
# These three also have the older forms, which the protocol lists among its idioms.
_MOVE = re.compile(r"(?:move|\d+\.?\s+\.\.\.)(?!\S)\s*(\S*)")
_RESIGNATIONS = [
    re.compile(rf"(?:resign|{loss})(?![\w-])|(?:computer|{colour}) resigns|opponent mates")
    for loss, colour in (("0-1", "White"), ("1-0", "Black"))
]
_CLAIM = re.compile(
    r"1-0|0-1|1/2-1/2|Draw\b|game is a draw|checkmate|(?:computer|White|Black) (?:mates|resigns)"
)
_ACCEPTED = {"done", "myname", "variants", "option", "ping", "setboard", "usermove", "time"}
_ACCEPTED |= {"memory", "smp", "nps", "reuse", "sigint", "sigterm", "colors", "debug", "analyze"}
# Features that stand for options in the other protocols: feature -> (option, command).
_SETTINGS = {"memory": ("Hash", "memory"), "smp": ("Threads", "cores")}
_MATE_SCORE = 100_000
_LONGEST_MATE = 1000
_NO_TIME_LIMIT = 86_400
# An engine that never sends `done` has finished its features after this much silence.
_FEATURE_SECONDS = 2


class XBoardClient(EngineClient):
    _notation = "UCI"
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
        self.identity = Identity(printable(self._features.get("myname", "")).strip())
        for feature, (name, command) in _SETTINGS.items():
            if self._features.get(feature) == "1":
                self._options.setdefault(name, Option(name, command, bounds=(1, 1 << 30)))

    def _read_features(self, line: str) -> None:
        for key, quoted, bare in _FEATURE.findall(line) if line.startswith("feature") else ():
            value = self._features[key] = quoted or bare
            self._note_declaration(f"{key}={value}")
            if key == "option" and (option := read_xboard_option(value)):
                self._options[option.name] = option
            accepted = key in _ACCEPTED or (key, value) == ("san", "0")
            self._pipes.send(f"{'accepted' if accepted else 'rejected'} {key}")

    def _choose_variant(self) -> None:
        offered = self._features.get("variants", "").replace(",", " ").split()
        self._variant_name = variant_among(offered, self.variant, self.spec, self.name)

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
            return [*commands, f"level {limit.moves} {minutes}:{seconds:02} {bonus:g}"]
        each_move = limit.movetime or byoyomi_as_movetime(limit.byoyomi) or _NO_TIME_LIMIT
        return [*commands, f"st {each_move:g}"]

    def _search(self, game: GameView, watch: Watch | None) -> Reply:
        clock = game.clocks[game.side]
        prefix = "usermove " if self._features.get("usermove") == "1" else ""
        moves = [prefix + move.uci() for move in game.moves[self._known_moves :]]
        times = []
        if (clock.limit.time or clock.limit.increment) and self._features.get("time") != "0":
            other = game.clocks[game.side.opponent]
            times = [f"time {_centiseconds(clock)}", f"otim {_centiseconds(other)}"]
        if not self._playing and moves:
            # The opening is not the engine's thinking time, and `level` counts moves from now.
            again = self._time_control(clock.limit) if clock.limit.moves else []
            self._pipes.send("\n".join([*moves, *again]))
        if watch and watch.endless:
            return self._analyse_until_stopped(game, watch)
        commands = [*times, *(moves if self._playing else ["go"])]
        self._pipes.send("\n".join(commands), is_question=True)
        self._playing = True
        text, best = self._await_move(game, watch)
        move, seconds = None if text is None else self._read_any(game, text), self._pipes.seconds
        self._known_moves = len(game.moves) + 1
        if watch and (lines := watch.lines()):
            return _reply(move, lines[0], seconds)
        read = partial(self._read_report, best)
        return UnreadReply(game, move, text or "", seconds, read, parse_move)

    def _read_any(self, game: GameView, text: str) -> Move:
        """After `protover 2` an engine may answer in SAN, whatever its features say."""
        try:
            return self._read_move(text)
        except ForfeitError:
            try:
                return parse_move(game.board, text, "san")
            except NotationError as error:
                raise ForfeitError("illegal_move", f"{self.name}: {error}") from None

    def _read_report(self, found: re.Match[str] | None) -> Report:
        if not found:
            return Report()
        return Report(self._score(int(found[2])), int(found[1]), int(found[3]), found[4])

    def _await_move(
        self, game: GameView, watch: Watch | None
    ) -> tuple[str | None, re.Match[str] | None]:
        """The move's text, or None if the engine resigns, and its last line with a score."""
        claim, pong, best = "", None, None
        for line in lines_of_search(self._pipes, self.spec, game.clocks[game.side], watch, "?"):
            if report := self._hear(game, line, watch):
                best = report
            elif found := _MOVE.match(line):
                return found[1], best
            elif _RESIGNATIONS[game.side].match(line):
                return None, best
            elif line.lower().startswith("illegal move"):
                raise ForfeitError("illegal_move", f"{self.name} refused a legal move: {line}")
            elif _CLAIM.match(line):
                # The claim stands against it only if it will not play on, which a ping shows.
                claim, pong = line, self._ping()
            elif line.split() == pong:
                raise ForfeitError("illegal_move", f"{self.name} made a false claim: {claim}")
        raise AssertionError("waiting ends with a move or a forfeit")

    def _analyse_until_stopped(self, game: GameView, watch: Watch) -> Reply:
        """Analysis mode ends with no move, so the best line's stands for it."""
        if self._features.get("analyze") == "0":
            raise EngineError(f"{self.name} needs a limit over xboard: it lacks analyze")
        self._pipes.send("analyze", is_question=True)
        for line in lines_of_search(self._pipes, self.spec, game.clocks[game.side], watch, None):
            self._hear(game, line, watch)
        self._pipes.send("exit")
        if pong := self._ping():
            for line in lines_after_stop(self._pipes, self.spec):
                if line.split() == pong:
                    break
                self._hear(game, line, watch)
        seconds = self._pipes.seconds
        if not (lines := watch.lines()):
            return Reply(None, seconds=seconds)
        return _reply(next(iter(lines[0].pv), None), lines[0], seconds)

    def _hear(self, game: GameView, line: str, watch: Watch | None) -> re.Match[str] | None:
        """A line of thinking, unless it ends in the mark of a bound."""
        report = None if line.endswith(("?", "!")) else _THINKING.match(line)
        if report and watch:
            # The moves are free text, often algebraic with move numbers.
            watch.hear(self._read_report(report).line(game.board, parse_move), None)
        return report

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


def _reply(move: Move | None, line: Line, seconds: float) -> Reply:
    pv = line.pv if line.pv[:1] == (move,) else (move,) if move else ()
    return Reply(move, line.score, line.depth, seconds, line.nodes, pv)


def _centiseconds(clock: Clock) -> int:
    return max(1, int(100 * clock.budget))
