"""What the three protocols have in common: the engine, its jobs and the options."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from notation import VARIANTS, Board, Variant, get_variant, variant_for_position
from notation.variants import DEFAULT_VARIANT

from .. import __version__
from ..engine import Engine
from ..options import ENGINE_OPTIONS, Option, Value, find_option
from .jobs import JobQueue

VARIANT = Option("Variant", "combo", DEFAULT_VARIANT.name, choices=tuple(VARIANTS))
MULTIPV = Option("MultiPV", "spin", 1, 1, 256)
SHOW_WDL = Option("ShowWDL", "check", False)
PIECE_LETTERS = Option("Piece_Letters", "combo", "auto", choices=("auto", "standard", "lishogi"))
OPTIONS = (VARIANT, MULTIPV, *ENGINE_OPTIONS, SHOW_WDL, PIECE_LETTERS)

_LONGEST_MESSAGE = 400


class Persona(NamedTuple):
    """Who answers: our engine, or something that stands in for it."""

    name: str
    author: str
    options: Sequence[Option]
    """Those that are listed."""
    new_engine: Callable[..., Engine]
    searches: bool = True
    """If not, its lines are bare moves, with no score or depth to show."""


OUR_ENGINE = Persona(f"Yokai {__version__}", "the yokai-usi developers", OPTIONS, Engine)


class CommandError(ValueError):
    """A command that cannot be obeyed, and why."""


class Context(NamedTuple):
    """All that outlasts a change of protocol."""

    write: Callable[[str], None]
    persona: Persona
    engine: Engine
    queue: JobQueue
    settings: dict[Option, Value]
    """The options that concern the conversation rather than the engine, once they are set."""


class Session(ABC):
    """One protocol's side of the conversation. `commands` maps words to their handlers."""

    commands: dict[str, Callable[[str], object]]

    def __init__(self, context: Context) -> None:
        self.write, self.persona, self.engine, self.queue, self.settings = context

    @abstractmethod
    def handle(self, line: str) -> None:
        """Obey one line, which is not blank."""

    @abstractmethod
    def tell(self, message: str) -> None:
        """Pass a note to the user."""

    @abstractmethod
    def refuse(self, line: str, cause: str) -> None:
        """Say why `line` was not obeyed."""

    def leave(self) -> None:
        """End all work, because the client is leaving this protocol."""
        self.queue.stop()

    @property
    def multipv(self) -> int:
        return int(self.settings.get(MULTIPV) or 1)

    def value_of(self, option: Option) -> Value:
        """An option's present value."""
        return self.engine.options.get(option.name, self.settings.get(option, option.default))

    def set_option(self, name: str, text: str | None) -> None:
        """Check the value now; an engine that is searching gets it afterwards."""
        option = find_option(OPTIONS, name)
        if text is None and option.kind not in ("button", "file"):
            raise CommandError(f"{option.name} needs a value")
        value = option.parse(text, self.tell)
        if option in ENGINE_OPTIONS:
            self.queue.when_free(lambda: self.engine.configure({option.name: value}))
        else:
            self.settings[option] = value

    def variant_for(self, position: str | None = None) -> Variant:
        """The variant that was set, or else the one that the size of `position` suggests."""
        if VARIANT in self.settings:
            return get_variant(str(self.settings[VARIANT]))
        return DEFAULT_VARIANT if position is None else variant_for_position(position)

    def prepare(self, variant: Variant, *, libraries: bool = True) -> None:
        """Get the engine ready for a game, as soon as it is free."""

        def get_ready() -> None:
            self.engine.variant = variant
            self.engine.prepare(libraries=libraries)

        self.queue.when_free(get_ready)

    def engine_for(self, board: Board) -> Engine:
        """The engine, set to the board's rules. For use in a job, or when there is none."""
        self.engine.variant = board.variant
        return self.engine


def split_word(text: str) -> tuple[str, str]:
    """The first word of `text`, and the rest with its inner blanks intact."""
    word, rest, *_ = (*text.split(maxsplit=1), "", "")
    return word, rest.strip()


def describe(error: Exception) -> str:
    """The cause of an error, for the user. Bad input always raises a `ValueError`."""
    return str(error) if isinstance(error, ValueError) else f"internal error: {error!r}"


def one_line(message: str) -> str:
    """`message` made safe to send: it may quote anything that the client has sent."""
    text = " ".join(message.split())
    if len(text) > _LONGEST_MESSAGE:
        text = f"{text[: _LONGEST_MESSAGE // 2]}...{text[-_LONGEST_MESSAGE // 2 :]}"
    return "".join(character if character.isprintable() else "?" for character in text)
