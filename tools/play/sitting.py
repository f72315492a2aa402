"""One sitting at the board: the game, who plays which side, and the commands."""

import os
from collections.abc import Callable, Collection
from datetime import date
from typing import NamedTuple

from rich.console import Console, RenderableType

import notation
from notation import Board, Game, Move, NotationError, Side, format_move, parse_move
from usi_engine import Limit
from usi_engine.search import MAX_GAME_PLIES
from usi_engine.skill import FULL_STRENGTH

from ..analysis.analyst import Analyst
from ..analysis.games import LimitedAnalyst
from ..analysis.judgement import MoveReview, turning_point
from ..analysis.review import review_backwards
from ..analysis.wording import reason_text, score_text
from ..engines import EngineClient, EngineError
from ..values import command_line
from . import texts

# For each move of a review: enough to see what a person overlooks, and a whole game in a moment.
_REVIEW_NODES = 20_000


class Guest(NamedTuple):
    """Another engine or a bot."""

    engine: EngineClient
    words: str
    """As they were given."""


class Sitting:
    """`people` are the sides that are typed in; `guest`, or else our engine, plays any other."""

    def __init__(
        self,
        board: Board,
        people: Collection[Side],
        analyst: Analyst,
        *,
        limit: Limit,
        move_notation: str,
        console: Console,
        draw: Callable[..., RenderableType],
        guest: Guest | None = None,
    ) -> None:
        self._guest = guest
        self._board, self._people, self._analyst = board, people, analyst
        self._limit, self._notation = limit, move_notation
        self._console, self._draw = console, draw
        self._flipped = Side.FIRST not in people
        self._resigned: Side | None = None
        self._file = ""
        self._kept = self._state()
        self._commands: dict[str, Callable[[], None]] = {
            "help": lambda: self._say(texts.help_text(board)),
            "rules": lambda: self._say(texts.rules_text(board.variant)),
            "board": self._show,
            "flip": self._flip,
            "moves": self._list_moves,
            "hint": self._hint,
            "review": self._review,
            "undo": self._undo,
            "resign": self._resign,
            "new": self._restart,
        }
        self._commands_with_value = {"level": self._set_level, "save": self._save}

    def run(self) -> None:
        """Until `quit`, Ctrl-C or the end of input."""
        opponent = self._guest.engine.name if self._guest else f"level {self._level}"
        self._say(texts.greeting(self._board, self._people, opponent), "bold")
        try:
            self._go_on()
            while self._obey(self._ask(self._prompt())):
                pass
        except (EOFError, KeyboardInterrupt):
            self._say("")
        if self._board.move_stack and self._state() != self._kept:
            option = (
                f"--engine {command_line(self._guest.words)}"
                if self._guest
                else f"--level {self._level}"
            )
            self._say(texts.way_back(self._board, self._people, option))

    @property
    def _level(self) -> object:
        return self._analyst.engine.options["Skill_Level"]

    def _state(self) -> object:
        return tuple(self._board.move_stack), self._resigned

    def _is_over(self) -> bool:
        too_long = len(self._board.move_stack) >= MAX_GAME_PLIES
        return self._resigned is not None or self._board.is_game_over() or too_long

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(text, style=style)

    def _ask(self, prompt: str) -> str:
        return input(prompt).lstrip("\ufeff").strip()

    def _agrees(self, question: str, usually: bool) -> bool:
        answers = {"": usually, "y": True, "yes": True, "n": False, "no": False}
        prompt = f"{question} [{'Y/n' if usually else 'y/N'}] "
        while (answer := self._ask(prompt).lower()) not in answers:
            self._say("Type y or n.")
        return answers[answer]

    def _prompt(self) -> str:
        if self._is_over():
            return "new, review, undo, save FILE or quit> "
        return (
            "Your move> " if len(self._people) == 1 else f"{self._board.turn.label.capitalize()}> "
        )

    def _obey(self, line: str) -> bool:
        """False when it is time to leave."""
        word, _, value = line.replace("\t", " ").partition(" ")
        word = "help" if word == "?" else word.lower()
        if word in ("quit", "exit", "q"):
            return False
        try:
            if word in self._commands_with_value:
                self._commands_with_value[word](value.strip())
            elif word in self._commands and value:
                self._say(f"Type {word} by itself.", "red")
            elif word in self._commands:
                self._commands[word]()
            elif line and self._is_running():
                self._move(line)
        except notation.MalformedError as error:
            self._say(f"{error}\nType moves for your moves, or help for the commands.", "red")
        except NotationError as error:
            self._say(str(error), "red")
        return True

    def _is_running(self) -> bool:
        if self._is_over():
            self._say("The game is over.", "red")
        return not self._is_over()

    def _go_on(self) -> None:
        """Lets the engine move if it is its turn, and shows the result."""
        board, news = self._board, ""
        if board.turn not in self._people and not self._is_over():
            if move := self._engine_move():
                news = f"The engine plays: {self._spell(move)}"
                board.push(move)
            else:
                news, self._resigned = "The engine resigns. You win!", board.turn
        self._show()
        if news:
            self._say(news, "bold")
        if remark := texts.remark(board, self._people):
            self._say(remark, "bold yellow")
        if outcome := board.outcome():
            self._tell_turning_point(outcome.winner)

    def _engine_move(self) -> Move | None:
        if not self._guest:
            return self._analyst.move(self._board, self._limit)
        engine = self._guest.engine
        try:
            return engine.play(self._board, engine.limit or self._limit).move
        except EngineError as error:
            self._console.print(str(error), style="red", soft_wrap=True)
            return None

    def _show(self) -> None:
        self._say("")
        self._console.print(self._draw(self._board, flipped=self._flipped))

    def _spell(self, move: Move, board: Board | None = None) -> str:
        """With its USI, which is the shortest thing to type."""
        text = format_move(board or self._board, move, self._notation)
        return text if self._notation == "usi" else f"{text} ({move.usi()})"

    def _move(self, text: str) -> None:
        board = self._board
        move = parse_move(board, text)
        promoting = move._replace(promotion=True)
        if not move.promotion and board.is_legal(promoting):
            declined = {format_move(board, move, name) for name in texts.WORDY_NOTATIONS}
            if not (text.endswith("=") or text in declined) and self._agrees("Promote?", True):
                move = promoting
        self._say(f"You play: {self._spell(move)}")
        board.push(move)
        self._go_on()

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._show()

    def _list_moves(self) -> None:
        if self._is_running():
            self._say(texts.move_list(self._board))

    def _hint(self) -> None:
        if self._is_running():
            line = self._analyst.lines(self._board, self._limit)[0]
            score = score_text(line.score, self._analyst.is_exact(self._board))
            self._say(f"Hint: {self._spell(line.pv[0])}; {score}", "bold")

    def _faults(self) -> list[MoveReview]:
        """In the order of the game."""
        self._analyst.new_game()
        adviser = LimitedAnalyst(self._analyst, Limit(nodes=_REVIEW_NODES))
        reviews = reversed(list(review_backwards(adviser, self._board)))
        return [review for review in reviews if review.judgement]

    def _review(self) -> None:
        faults = [fault for fault in self._faults() if fault.side in self._people]
        for fault in faults:
            self._explain(fault, "Move")
        if not faults:
            self._say("The engine finds no mistake in your moves.")

    def _tell_turning_point(self, winner: Side | None) -> None:
        """A lone winner is left to enjoy it."""
        if list(self._people) == [winner]:
            return
        other = winner if len(self._people) > 1 else next(iter(self._people)).opponent
        if (turn := turning_point(self._faults(), other)) and turn.side in self._people:
            self._explain(turn, "The turning point was move")

    def _explain(self, fault: MoveReview, title: str) -> None:
        assert fault.judgement
        played, better = (
            self._spell(line.pv[0], fault.board) for line in (fault.played, fault.best)
        )
        self._say(f"{title} {fault.ply}, {played}: {fault.judgement.name}.", "bold")
        self._say(f"  {reason_text(fault, self._notation)}\n  Better was {better}.")

    def _undo(self) -> None:
        """Back to before the last thing that a person did."""
        board = self._board
        plies = 1 if board.turn.opponent in self._people else 2
        if self._resigned in self._people:
            self._resigned = None
        elif len(board.move_stack) < plies:
            return self._say("You have no move to take back.", "red")
        else:
            self._resigned = None
            for _ in range(plies):
                board.pop()
        self._go_on()

    def _resign(self) -> None:
        if self._is_running():
            self._resigned = self._board.turn
            self._say(f"The {self._resigned.label} resigns.", "bold yellow")
            self._tell_turning_point(self._resigned.opponent)

    def _restart(self) -> None:
        unsaved = self._board.move_stack and self._state() != self._kept
        if unsaved and not self._is_over() and not self._agrees("Give up this game?", False):
            return
        self._board, self._resigned, self._file = self._board.root(), None, ""
        self._analyst.engine.new_game()
        self._go_on()

    def _set_level(self, value: str) -> None:
        if self._guest:
            return self._say(f"{self._guest.engine.name} has no levels.", "red")
        if value:
            # The engine would take the nearest level, but here it is more likely a slip.
            if not (value.isdecimal() and len(value) < 3 and int(value) <= FULL_STRENGTH):
                return self._say(f"level takes a whole number from 0 to {FULL_STRENGTH}", "red")
            self._analyst.engine.configure({"Skill_Level": int(value)})
        self._say(f"The level is {self._level}.")

    def _save(self, value: str) -> None:
        path = os.path.expanduser(value.strip("\"'")) or self._file
        if not path:
            return self._say("Name a file, as in: save game.pgn", "red")
        if not os.path.splitext(path)[1]:
            path += ".pgn"
        replaces = path != self._file and os.path.isfile(path)
        if replaces and not self._agrees(f"Replace {path}?", False):
            return self._say("Not saved.")
        try:
            notation.write_games(path, [self._record()])
        except (OSError, ValueError) as error:
            cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else error
            return self._say(f"Not saved. {cause}", "red")
        self._file, self._kept = path, self._state()
        self._say(f"Saved in {path}")

    def _record(self) -> Game:
        engine = self._guest.engine.name if self._guest else f"yokai-engine, level {self._level}"
        first, second = ("Player" if side in self._people else engine for side in Side)
        headers = {"Date": f"{date.today():%Y.%m.%d}", "White": first, "Black": second}
        if self._resigned is not None:
            headers |= {"Result": ("0-1", "1-0")[self._resigned], "Termination": "resign"}
        return Game.from_board(self._board, headers=headers)
