"""The client's side of USI, and of UCI, which differs in its words, squares and clocks."""

from collections.abc import Sequence
from functools import cache, partial

from notation import Board, Move, NotationError, Score, Side

from ..players.player import GameView
from ..players.replies import Identity, Reply
from ..players.time_control import Clock, TimeControl, byoyomi_as_movetime
from ..values import printable
from .client import EngineClient
from .info import SCORE, Reports, has_score, moves_of, number_of, place_of
from .options import Option, read_usi_option
from .reports import Report, UnreadReply
from .search import Watch, lines_of_search
from .variant_names import variant_among

# GUIs send these unasked, so USI engines need not declare them.
_UNDECLARED = (Option("USI_Hash", "spin", bounds=(0, 1 << 30)), Option("USI_Ponder", "check"))
NO_MOVE = ("resign", "(none)", "none", "0000")
# USI lets an engine say `mate +` without the distance.
UNKNOWN_MATE_PLIES = 999


class UsiClient(EngineClient):
    _word, _notation = "usi", "USI"
    _spell = staticmethod(cache(Move.usi))
    _parse = staticmethod(Board.parse_usi)
    _undeclared: Sequence[Option] = _UNDECLARED

    _position = ""
    _last_limits: tuple[TimeControl | None, str] = None, ""
    """With their words, which change only if a clock runs."""
    _hint = ""
    _pondering_on: Move | None = None

    def _handshake(self) -> None:
        self._pondering_on = None
        self.identity = Identity()
        self._pipes.send(self._word)
        for line in self._lines_until_ready():
            words = line.split()
            if words == [f"{self._word}ok"]:
                break
            if words[2:] and words[0] == "id" and words[1] in Identity._fields:
                text = printable(" ".join(words[2:])).strip()
                self.identity = self.identity._replace(**{words[1]: text})
            elif option := read_usi_option(line):
                self._note_declaration(line)
                self._options[option.name] = option
        for option in self._undeclared:
            if not self.has_option(option.name):
                self._options[option.name] = option

    def _choose_variant(self) -> None:
        option = self._find_option(f"{self._word.upper()}_Variant")
        if option is None:
            variant_among((), self.variant, self.spec, self.name)
        else:
            # A free-text option lists nothing, so there is nothing to check the name against.
            offered = option.choices or (self.spec.variant or self.variant.name,)
            self._send_option(option, variant_among(offered, self.variant, self.spec, self.name))

    def _send_option(self, option: Option, value: str | None) -> None:
        ending = "" if value is None else f" value {value}"
        self._pipes.send(f"setoption name {option.name}{ending}".rstrip())

    def _synchronise(self) -> None:
        self._pipes.send("isready")
        for line in self._lines_until_ready():
            if line == "readyok":
                return

    def _begin_game(self, root: Board, limit: TimeControl) -> None:
        self._position = f"position {self._describe(root)}"
        self._pipes.send(f"{self._word}newgame")

    def _search(self, game: GameView, watch: Watch | None) -> Reply:
        side, clocks, pipes = game.side, game.clocks, self.connection
        assert pipes
        position = self._position_of(game.moves)
        if self._pondering_on and self._pondering_on == game.moves[-1]:
            self._pondering_on, command = None, "ponderhit"
        else:
            if self._pondering_on:
                self._stop_pondering()
            if clocks[side].is_running or clocks[side].limit is not self._last_limits[0]:
                self._last_limits = clocks[side].limit, self._limits(side, clocks)
            limits = "infinite" if watch and watch.endless else self._last_limits[1]
            command = f"{position}\ngo {limits}"
        pipes.send(command, is_question=True)
        reports = Reports()
        for said in lines_of_search(pipes, self.spec, clocks[side], watch, "stop", "bestmove"):
            if "bestmove" in said:
                earlier, _, line = said.rpartition("\n")
                if (words := line.split())[0].startswith("bestmove"):
                    if earlier:
                        reports.keep(earlier)
                    break
            if not watch:
                reports.keep(said)
            elif has_score(report := reports.add(said)):
                heard = self._read_report(report).line(game.board, self._parse)
                watch.hear(heard, place_of(report))
        if self.spec.ponder:
            self._hint = words[3] if len(words) > 3 and words[2] == "ponder" else ""
        text = words[1] if len(words) > 1 else ""
        move = None if text in NO_MOVE else self._read_move(text)
        read = partial(self._read_best, reports)
        return UnreadReply(game, move, text, pipes.seconds, read, self._parse)

    def _read_best(self, reports: Reports) -> Report:
        if usual := reports.usual_ending():
            depth, kind, number, nodes, moves = usual.groups()
            score = (Score.from_centipawns if kind == "cp" else self._mate)(int(number))
            return Report(score, int(depth), int(nodes), moves)
        return self._read_report(reports.best())

    def _read_report(self, report: str) -> Report:
        if not report:
            return Report()
        numbers = number_of("depth", report), number_of("nodes", report)
        return Report(self._score(report), *numbers, moves_of(report))

    def ponder(self, game: GameView) -> None:
        if not self.spec.ponder:
            return
        hint, self._hint, board = self._hint, "", game.board
        try:
            board.push(self._parse(board, hint))
        except NotationError:
            return
        is_over, guess = board.outcome(), board.pop()
        if not is_over:
            position = f"{self._position_of(game.moves)} {self._spell(guess)}"
            self._pipes.send(f"{position}\ngo ponder {self._limits(game.side, game.clocks)}")
            self._pondering_on = guess

    def _end_game(self, side: Side, result: str) -> None:
        self._stop_pondering()
        if self._word == "usi":
            won = result == ("1-0", "0-1")[side]
            word = "draw" if result == "1/2-1/2" else "win" if won else "lose"
            self._pipes.send(f"gameover {word}")

    def _stop_pondering(self) -> None:
        if self._pondering_on:
            self._pondering_on = None
            self._pipes.send("stop")
            for line in self._lines_until_ready():
                if line.startswith("bestmove"):
                    return

    def _position_of(self, moves: Sequence[Move]) -> str:
        """Spells only the new moves, so that a move's cost does not grow with the game."""
        known = self._known_moves
        if words := " ".join(map(self._spell, moves[known:])):
            self._position = f"{self._position}{' ' if known else ' moves '}{words}"
            self._known_moves = len(moves)
        return self._position

    def _limits(self, side: Side, clocks: Sequence[Clock]) -> str:
        limit = clocks[side].limit
        words = []
        if clocks[side].is_running:
            # An opponent without a clock is shown as having ours.
            shown = [clock if clock.is_running else clocks[side] for clock in clocks]
            words.append(self._clock_words(side, shown))
        # USI does not define the word. An engine that skips it takes the time for all that is left.
        if limit.moves and not words[0].startswith("movetime"):
            words.append(f"movestogo {clocks[side].moves_to_go}")
        if limit.movetime:
            words.append(self._movetime_words(limit.movetime))
        if limit.nodes:
            words.append(f"nodes {limit.nodes}")
        if limit.depth:
            words.append(f"depth {limit.depth}")
        return " ".join(words)

    def _score(self, report: str) -> Score:
        found = SCORE.search(report)
        assert found
        kind, sign, digits = found.groups()
        if not digits:
            return Score(mate=int(f"{sign}{UNKNOWN_MATE_PLIES}"))
        number = int(sign + digits)
        return Score(number) if kind == "cp" else self._mate(number)

    # The dialect.

    def _describe(self, root: Board) -> str:
        return f"sfen {root.sfen()}"

    def _mate(self, distance: int) -> Score:
        return Score(mate=distance)

    def _movetime_words(self, seconds: float) -> str:
        # USI has no `movetime`; byoyomi alone says the same.
        return f"btime 0 wtime 0 byoyomi {_milliseconds(seconds)}"

    def _clock_words(self, side: Side, clocks: Sequence[Clock]) -> str:
        byoyomi = clocks[side].limit.byoyomi
        black, white = reversed(clocks) if self._quirks.swapped_usi_clocks else clocks
        if byoyomi:
            times = f"btime {int(1000 * black.remaining)} wtime {int(1000 * white.remaining)}"
            return f"{times} byoyomi {_milliseconds(byoyomi)}"
        times = f"btime {_milliseconds(black.remaining)} wtime {_milliseconds(white.remaining)}"
        return f"{times} binc {_increment(black)} winc {_increment(white)}"


class UciClient(UsiClient):
    _word, _notation = "uci", "UCI"
    _spell = staticmethod(cache(Move.uci))
    _parse = staticmethod(Board.parse_uci)
    _undeclared = ()

    def _describe(self, root: Board) -> str:
        return f"fen {root.fen()}"

    def _mate(self, distance: int) -> Score:
        return Score.from_mate_in_moves(distance)

    def _movetime_words(self, seconds: float) -> str:
        return f"movetime {_milliseconds(seconds)}"

    def _clock_words(self, side: Side, clocks: Sequence[Clock]) -> str:
        """A UCI clock shows all that a move may use, so it includes this move's increment."""
        own = clocks[side]
        if own.remaining < own.limit.byoyomi:
            return self._movetime_words(own.remaining + byoyomi_as_movetime(own.limit.byoyomi))
        words = []
        for letter, clock in zip("wb", clocks, strict=True):
            bonus = clock.limit.increment + clock.limit.byoyomi
            time = _milliseconds(clock.budget)
            words.append(f"{letter}time {time} {letter}inc {round(1000 * bonus)}")
        return " ".join(words)


def _milliseconds(seconds: float) -> int:
    """Never 0, which many engines read as "no clock"."""
    return max(1, round(1000 * seconds))


def _increment(clock: Clock) -> int:
    return round(1000 * clock.increment)
