"""The `yokai-engine` program."""

import sys

from . import __version__

USAGE = """\
Usage: yokai-engine [--version | --help | bench]

An engine for Yokai no Mori (Dobutsu and Gorogoro shogi). Without arguments it speaks
USI, UCI or XBoard's protocol on standard input and output, whichever it is spoken to in.
Start it and type `help` for the commands."""


def main() -> None:
    """Serve one client on standard input and output."""
    # XBoard passes an empty argument after a quoted path.
    arguments = list(filter(None, sys.argv[1:]))
    if arguments == ["--version"]:
        print(f"yokai-engine, version {__version__}")
    elif arguments in (["--help"], ["-h"]):
        print(USAGE)
    elif arguments not in ([], ["bench"]):
        print(f"yokai-engine: unknown arguments: {' '.join(arguments)}\n\n{USAGE}", file=sys.stderr)
        sys.exit(2)
    else:
        try:
            from .protocols.console import serve
            from .search import NetworkError
        except ImportError as error:
            sys.exit(f"yokai-engine: {error}")
        try:
            serve(arguments or None)
        except NetworkError as error:
            sys.exit(f"yokai-engine: {error}")


if __name__ == "__main__":
    main()
