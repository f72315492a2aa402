"""How an error reaches the user: as a message, never as a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from notation import NotationError

from ...errors import MatchError
from ...values import printable


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn bad input, and files that cannot be read or written, into a message and exit code 1."""
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly when the reader of a pipe has left.
    except NotationError as error:
        raise click.ClickException(str(error)) from None
    except MatchError as error:
        # It may quote an engine, which must not steer the terminal.
        raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from None
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"{place}{error.strerror or error}") from None


@contextmanager
def usage_errors() -> Iterator[None]:
    """Around the reading of a command's words, where a fault has exit code 2."""
    try:
        yield
    except MatchError as error:
        raise click.UsageError(str(error)) from None
