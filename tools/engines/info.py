"""The `info` lines of USI and UCI. A report is one such line that has a score."""

import re
from copy import copy

# Each starts with its word and then looks back for the blank, which is much the faster search.
SCORE = re.compile(r"score(?<=\sscore)\s+(cp(?=\s+[-+]?\d)|mate)\s+([-+]?)(\d{0,9})(?!\S)")
# Stockfish's order of words, and ours: one match reads all of such a line.
_USUAL = re.compile(
    r"info depth (\d{1,9})(?: seldepth \d+| multipv 1)* score (cp|mate) (-?\d{1,9})"
    r" nodes (\d{1,18})(?: (?:nps|hashfull|tbhits|time) \d+)* pv ([1-9a-iA-Z*@+ ]*)"
)
_PV = re.compile(r"pv(?<=\spv)\s")
_BOUND = re.compile(r"\s(?:lower|upper)bound\b")
_NUMBERS = {
    word: re.compile(rf"{word}(?<=\s{word})\s+(\d{{1,18}})")
    for word in ("depth", "nodes", "multipv")
}
# A game needs only the last, so this many characters may stay unread; a flood is not kept.
_UNREAD_REPORTS = 1024


class Reports:
    """Of one search. An engine may give the depth, the score and the moves in a line each."""

    _unread = _best = _latest = ""
    _ahead = ""
    """What has been said towards the next score."""
    _unfinished = ""
    """The latest report, while its moves may yet come."""

    def keep(self, lines: str) -> None:
        """As `add` for each of them, but only once that is needed."""
        self._unread = f"{self._unread}\n{lines}"
        if len(self._unread) > _UNREAD_REPORTS:
            self._catch_up()

    def add(self, line: str) -> str:
        """The report that this line makes or completes, if any."""
        if not line.startswith("info"):
            return ""
        if " score " in line and " depth " in line and " pv " in line:
            self._ahead = self._unfinished = ""
        elif not (line := self._assemble(line.partition("string")[0])):
            return ""
        self._latest = line
        if has_score(line) and place_of(line) == 1:
            self._best = line
        return line

    def best(self) -> str:
        """The last exact score of the best line, or nothing."""
        own = copy(self)  # Two threads may ask at once.
        own._catch_up()
        return own._best

    def usual_ending(self) -> re.Match[str] | None:
        """The depth, the score's kind and number, the nodes and the moves, if the last has all."""
        return _USUAL.fullmatch(self._unread, self._unread.rfind("\n") + 1)

    def _catch_up(self) -> None:
        lines = [usual[0]] if (usual := self.usual_ending()) else self._unread.split("\n")
        self._unread = ""
        for line in lines:
            self.add(line.strip())

    def _assemble(self, line: str) -> str:
        if SCORE.search(line):
            report, self._ahead = _joined(line, self._ahead), ""
        elif self._unfinished and _PV.search(line) and _agree(self._unfinished, line):
            report = _joined(self._unfinished, line)
        else:
            self._ahead = _joined(line, self._ahead)
            if not _agree(self._latest, line):
                self._unfinished = ""
            return ""
        self._unfinished = "" if _PV.search(report) else report
        depth = number_of("depth", self._latest)
        return report if depth is None else _joined(report, f"info depth {depth}")


def has_score(line: str) -> bool:
    """A bound is none: it only says that the search fell outside its window."""
    report = line.partition("string")[0] if "string" in line else line
    if "bound" in report and _BOUND.search(report):
        return False
    return bool(SCORE.search(report))


def number_of(word: str, report: str) -> int | None:
    found = _NUMBERS[word].search(report)
    return int(found[1]) if found else None


def place_of(report: str) -> int:
    return number_of("multipv", report) or 1


def moves_of(report: str) -> str:
    return report[found.end() :] if (found := _PV.search(report)) else ""


def _agree(line: str, other: str) -> bool:
    """Whether they can be about the same line of the same depth."""
    numbers = ({number_of(word, line), number_of(word, other)} for word in ("depth", "multipv"))
    return all(len(pair - {None}) < 2 for pair in numbers)


def _joined(line: str, other: str) -> str:
    """The line, with the numbers and moves that only the other has."""
    missing = (number.search(other) for number in _NUMBERS.values() if not number.search(line))
    words = ["info", *(found[0] for found in missing if found), line.removeprefix("info")]
    if not _PV.search(line) and (moves := moves_of(other)):
        words += ["pv", moves]
    return " ".join(words)
