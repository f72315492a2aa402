"""lishogi's export of games: one JSON object a line. What has no place in a game is a header."""

import json
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ..errors import NotationError, quoted
from .draft import Draft, NumberedLines
from .headers import settle_variant

_SIDES = {"sente": "White", "gote": "Black"}
_RESULTS = {"sente": "1-0", "gote": "0-1"}
# With no winner. A player whose opponent has left, which is a timeout, may claim a draw.
_DRAWS = ("draw", "repetition", "timeout", "outoftime", "stalemate")
_TERMINATIONS = {
    "mate": "checkmate",
    "stalemate": "no_moves",
    "royalsLost": "capture",
    "tryRule": "try",
    "perpetualCheck": "perpetual_check",
    "outoftime": "time",
    "timeout": "abandoned",
    "illegalMove": "illegal_move",
    "noStart": "forfeit",
}


def begins(text: str) -> bool:
    """Whether the line begins a game, on one line or spread over many."""
    plain = unicodedata.normalize("NFKC", text[:200]).strip()
    return plain.startswith("{") and plain[1:].lstrip().startswith('"') and '":' in plain


def read(lines: NumberedLines, source: str) -> Iterator[Draft]:
    draft, above_first_game = Draft(source), True
    for number, text in lines:
        # The server sends empty objects to keep a connection open, and tools gather an array.
        if text.strip() in ("", "{}", "[", "]"):
            continue
        if above_first_game and not text.lstrip().startswith(("{", "｛")):
            draft.pass_over(number, text)
            continue
        draft.line = draft.position_line = number
        try:
            _read_game(draft, _read_object(draft, text, lines))
        except NotationError as error:
            draft.fail(error)
        yield draft
        draft, above_first_game = Draft(source), False


def _read_object(draft: Draft, first_line: str, lines: NumberedLines) -> dict[str, Any]:
    draft.count(draft.line, first_line)
    parts = [first_line]
    if first_line.strip() == "{":  # An indented object ends where its brace began.
        for number, text in lines:
            draft.count(number, text)
            parts.append(text)
            if text.rstrip(", ") == first_line.rstrip().replace("{", "}"):
                break
    text = "\n".join(parts).strip().removesuffix(",")
    try:
        found = json.loads(unicodedata.normalize("NFKC", text) if text[:1] == "｛" else text)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "it is too large"
        raise draft.error(draft.line, f"malformed JSON ({cause}) in {quoted(text)}") from None
    if not isinstance(found, dict) or not found.keys() & {"moves", "initialSfen"}:
        raise draft.error(draft.line, f"expected a game with its moves, found {quoted(text)}")
    return found


def _read_game(draft: Draft, fields: dict[str, Any]) -> None:
    def take_text(key: str) -> str:
        value = fields.pop(key, None)
        if not isinstance(value, str | None):
            raise draft.error(draft.line, f"{key} must be a string, not {quoted(_text(value))}")
        return unicodedata.normalize("NFKC", value or "")

    headers: dict[str, Any] = {"Variant": take_text("variant")}
    position, status, winner = take_text("initialSfen"), take_text("status"), take_text("winner")
    draft.position = None if position in ("", "startpos") else position
    for move in take_text("moves").split():
        draft.add_move(draft.line, move)
    if winner and winner not in _RESULTS:
        raise draft.error(draft.line, f"the winner is sente or gote, not {quoted(winner)}")
    draft.result = _RESULTS.get(winner) or ("1/2-1/2" if status in _DRAWS else None)
    headers["Termination" if draft.result else "status"] = _TERMINATIONS.get(status, status)
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        began = datetime.fromtimestamp(fields["createdAt"] / 1000, UTC)
        headers |= {"Date": f"{began:%Y.%m.%d}", "Time": f"{began:%H:%M:%S}"}
        del fields["createdAt"]
    if isinstance(players := fields.get("players"), dict):
        for side, header in _SIDES.items():
            if isinstance(players.get(side), dict):
                headers |= _player(header, players.pop(side))
    for name, value in (*headers.items(), *((f"lishogi_{key}", fields[key]) for key in fields)):
        if value not in (None, "", {}):
            draft.add_header(draft.line, name, _text(value))
    settle_variant(draft)


def _player(header: str, player: dict[str, Any]) -> dict[str, Any]:
    user, level = player.get("user"), player.get("aiLevel")
    name = player.pop("name", None) or (isinstance(user, dict) and user.get("name"))
    return {
        header: name or (level and f"lishogi AI level {level}") or None,
        f"{header}Elo": player.pop("rating", None),
        f"lishogi_{header}": player,
    }


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
