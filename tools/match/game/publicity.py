"""What a page, a PGN, a table or a made-up name may show, since those get passed on.

Commands, paths, variables, text options and whatever an engine says as it fails may hold secrets.
They stay in match.json, games.jsonl and the terminal.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...players.replies import NAMELESS
from ...values import option_text, printable
from .record import GameRecord

_NUMBER_OR_SWITCH = re.compile(r"[-+]?\d{1,10}(\.\d{1,10})?|true|false|on|off|yes|no", re.I)


def public_options(options: Mapping[str, object]) -> list[str]:
    texts = {name: option_text(value) for name, value in options.items()}
    shown = (name for name in texts if _NUMBER_OR_SWITCH.fullmatch(texts[name]))
    return [printable(f"{name}={texts[name]}") for name in shown]


def public_name(name: str, settings: Mapping[str, Any]) -> str:
    """Releases before 0.3.0 made up names of text options, and of whole commands."""
    if settings.get("name"):
        return name
    options, command = settings.get("options") or {}, printable(" ".join(settings["command"]))
    private = {printable(f"{key}={options[key]}") for key in options} - {*public_options(options)}
    for option in private:
        name = re.sub(rf"(?<=[ (]){re.escape(option)}(?: |(?=\)))", "", name)
    if re.search(r"[ /\\]", command):
        name = re.sub(rf"^{re.escape(command)}", NAMELESS, name)
    return name.replace(" )", ")").replace(" ()", "")


def public_record(record: GameRecord) -> GameRecord:
    return replace(record, detail="", diagnosis="")
