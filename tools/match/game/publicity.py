"""What a page, a PGN, a table or a made-up name may show, since those get passed on.

Commands, paths, variables, text options and whatever an engine says as it fails may hold secrets.
They stay in match.json, games.jsonl and the terminal.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from ...values import option_text, printable
from .record import GameRecord

_NUMBER_OR_SWITCH = re.compile(r"[-+]?\d{1,10}(\.\d{1,10})?|true|false|on|off|yes|no", re.I)


def public_options(options: Mapping[str, object]) -> list[str]:
    texts = {name: option_text(value) for name, value in options.items()}
    shown = (name for name in texts if _NUMBER_OR_SWITCH.fullmatch(texts[name]))
    return [printable(f"{name}={texts[name]}") for name in shown]


def public_record(record: GameRecord) -> GameRecord:
    return replace(record, detail="", diagnosis="")
