"""The record, games.jsonl: games, and between them the decisions that say which of them count."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...errors import MatchError
from ..field.entrants import DECISIONS, Decision
from ..game.record import GameRecord, decode_record, encode_line, encode_record
from .folder import GAMES
from .journal import Journal

# Above a game's, so that a release that knows no decisions says so and does not miscount.
_DECISION_VERSION = 2


class Ledger:
    """Entries are known by their offsets in the file."""

    def __init__(self, folder: Path, renamed: Mapping[str, str] | None = None) -> None:
        self._journal, self._renamed = Journal(folder / GAMES, _is_whole), renamed or {}

    def entries(self, start: int = 0) -> Iterator[tuple[range, GameRecord | Decision]]:
        for offset, line in self._journal.lines(start):
            yield range(offset, offset + len(line)), self._decode(offset, line)

    def decisions(self) -> dict[int, Decision]:
        """Much quicker than reading every entry."""
        likely = (found for found in self._journal.lines() if b'"decision"' in found[1])
        entries = ((offset, self._decode(offset, line)) for offset, line in likely)
        return {offset: entry for offset, entry in entries if isinstance(entry, Decision)}

    def append(self, entry: GameRecord | Decision) -> None:
        if isinstance(entry, Decision):
            self._journal.append(encode_line({"version": _DECISION_VERSION, **entry._asdict()}))
        else:
            self._journal.append(encode_record(entry))

    def mend(self) -> None:
        self._journal.mend()

    def damaged(self, offset: int, error: Exception) -> MatchError:
        cause = "it is not valid JSON" if isinstance(error, json.JSONDecodeError) else error
        advice = "If it is damaged, delete that line, and its game will be played again"
        number = self._journal.line_number(offset)
        return MatchError(f"{self._journal.path}, line {number}: {cause}. {advice}")

    def _decode(self, offset: int, line: bytes) -> GameRecord | Decision:
        try:
            data = json.loads(line)
            if self._renamed and isinstance(data, dict):
                for key in data.keys() & {"first", "second", "engine"}:
                    data[key] = self._renamed.get(str(data[key]), data[key])
            if not (isinstance(data, dict) and "decision" in data):
                return decode_record(data)
            if data.get("version") != _DECISION_VERSION or data["decision"] not in DECISIONS:
                raise ValueError("its decision needs a newer release")
            return Decision(*(str(data.get(key, "")) for key in Decision._fields))
        except ValueError as error:
            raise self.damaged(offset, error) from None


def _is_whole(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except ValueError:
        return False
