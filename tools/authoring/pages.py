"""A page for each author of a class. It has their own faults in full, and nobody else's."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from notation import Variant, get_variant

from ..errors import writing_to
from ..grading import Grade, stored_grades
from ..grading.folder import GradeFolder
from ..match.game.record import FAULTS, GameRecord
from ..match.report import write_archive_page
from ..match.report.markup import card, figure_list, note, table, tag
from ..match.results.results import Recorded
from ..match.results.wording import points
from ..match.store import load_results
from ..match.store.folder import SETTINGS
from ..players.spec import EngineSpec

AUTHORS, GRADES = "authors", "grades"
_GAMES_IN_MEMORY = 20_000
_MOST_FAULTS = 20
_MOST_LINKS = 30
_STYLE = """
.fault + .fault { margin-top: 1rem; border-top: 1px solid var(--rule); }
.fault pre { margin: 0.4rem 0; padding: 0.6rem; border-radius: 6px; background: var(--well);
  font-size: 0.8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.fault a { display: inline-block; padding: 0.25rem 0.4rem; }
"""


class _Source(NamedTuple):
    variant: Variant
    event: str
    games: Callable[[], Iterator[GameRecord]]
    total: int
    ranks: Mapping[str, str]
    grades: Sequence[Grade]
    errors: Mapping[str, str]
    is_current: Callable[[GameRecord, str], bool] = lambda game, name: True


def write_author_pages(folder: str | os.PathLike[str], specs: Sequence[EngineSpec]) -> Path:
    """For the entrants that were handed in to a match or a grading. Returns the pages' folder.

    A match takes its levels from a grading in its subfolder `grades`, which so renews its pages.
    """
    folder, authors = Path(folder), {spec.label: spec for spec in specs if spec.handed_in}
    source = _match(folder) if (folder / SETTINGS).exists() else _grading(folder)
    grades, files = {grade.name: grade for grade in source.grades}, _file_names(authors)
    with writing_to(folder / AUTHORS):
        (folder / AUTHORS).mkdir(exist_ok=True)
        for name, games in _games_by_author(source, list(authors)):
            summary = _summary(name, games, source.ranks.get(name), grades.get(name))
            cards = [summary, _faults(authors[name], games, source.errors.get(name, ""))]
            cards += [_opponents(name, games)] if games else []
            write_archive_page(
                folder / AUTHORS / files[name],
                name,
                " · ".join(filter(None, (source.event, source.variant.name))),
                source.variant,
                cards,
                (Recorded(game, True) for game in games),
                event=source.event,
                style=_STYLE,
            )
    if folder.name == GRADES and (folder.parent / SETTINGS).exists():
        return write_author_pages(folder.parent, specs)
    return folder / AUTHORS


def _match(folder: Path) -> _Source:
    results = load_results(folder)
    variant, rows = get_variant(results.variant), results.standings()
    ranks = {row.name: f"{row.rank} of {len(rows)}" for row in rows}
    grades = stored_grades(folder / GRADES)
    if grades and GradeFolder.read(folder / GRADES).variant is not variant:
        grades = []
    return _Source(variant, results.event, results.records, results.games, ranks, grades, {})


def _grading(folder: Path) -> _Source:
    stored, grades = GradeFolder.read(folder), stored_grades(folder)

    def is_current(game: GameRecord, name: str) -> bool:
        return game.fingerprints[name == game.second] == stored.entries[name].fingerprint

    count = sum(grade.games for grade in grades)
    errors = {name: entry.error for name, entry in stored.entries.items()}
    return _Source(stored.variant, "", stored.games, count, {}, grades, errors, is_current)


def _games_by_author(source: _Source, names: list[str]) -> Iterator[tuple[str, list[GameRecord]]]:
    """A large event is read in several passes."""
    passes = min(1 + source.total // _GAMES_IN_MEMORY, len(names))
    for start in range(passes):
        games: dict[str, list[GameRecord]] = {name: [] for name in names[start::passes]}
        for game in source.games():
            for name in (game.first, game.second):
                if name in games and source.is_current(game, name):
                    games[name].append(game)
        yield from games.items()


def _file_names(names: Iterable[str]) -> dict[str, str]:
    """Names came from files, but two may differ only in case, or be too long for an ending."""
    files: dict[str, str] = {}
    for name in names:
        stem = name.encode()[:200].decode(errors="ignore")
        while f"{stem}.html".casefold() in map(str.casefold, files.values()):
            stem += "_"
        files[name] = f"{stem}.html"
    return files


def _tally(name: str, games: Iterable[GameRecord]) -> dict[str, str]:
    counts = Counter(game.points(name) for game in games)
    total = f"{points(counts[1] + counts[0.5] / 2)} / {counts.total()}"
    return {
        "Points": total,
        "Won": f"{counts[1]}",
        "Drawn": f"{counts[0.5]}",
        "Lost": f"{counts[0]}",
    }


def _summary(name: str, games: list[GameRecord], rank: str | None, grade: Grade | None) -> Markup:
    shown = {"Rank": rank} if rank else {}
    if grade and grade.level is not None:
        shown["Level"] = f"{grade.level} ({grade.low} to {grade.high})"
    shown |= _tally(name, games)
    used = [usage for game in games if (usage := game.usage(name))]
    if used:
        shown["CPU time"] = f"{sum(seconds for seconds, _ in used):.1f} s"
        shown["Peak memory"] = f"{max(memory for _, memory in used):.0f} MB"
    return tag("section", figure_list(shown), style="card broad")


def _opponents(name: str, games: list[GameRecord]) -> Markup:
    met = defaultdict(list)
    for game in games:
        met[game.second if game.first == name else game.first].append(game)
    rows = ([other, *_tally(name, met[other]).values()] for other in sorted(met, key=_by_number))
    return card("Opponents", table(["Opponent", *_tally(name, ())], rows), style="broad")


def _by_number(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name.casefold())


def _faults(spec: EngineSpec, games: list[GameRecord], error: str) -> Markup:
    """Faults that differ only in their position and figures are shown once."""
    kinds: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, game in enumerate(games, 1):
        if game.reason in FAULTS and not game.points(spec.label):
            cause = game.diagnosis.rpartition("Position: ")[0] or game.detail
            kinds[game.reason, re.sub(r"(?<!line )\b\d[\d.]*", "", cause)].append(number)
    parts = [_fault(spec, games, numbers) for numbers in kinds.values()]
    if error:
        parts.insert(0, tag("div", tag("pre", _as_at_home(spec, error)), style="fault"))
    if len(parts) > _MOST_FAULTS:
        parts[_MOST_FAULTS:] = [note(f"{len(parts) - _MOST_FAULTS} more kinds are left out.")]
    return card("Your faults", *parts or [tag("p", "None.")], style="broad")


def _fault(spec: EngineSpec, games: list[GameRecord], numbers: list[int]) -> Markup:
    game = games[numbers[0] - 1]
    lines = [game.detail, game.diagnosis]
    if game.limits and "Position: " not in game.diagnosis:
        lines.append(f"Position: {game.board().sfen()}")
    count = f"{len(numbers)} games" if numbers[1:] else "1 game"
    links = (
        tag("a", number, href=f"#game={number}&ply={len(games[number - 1].moves)}")
        for number in numbers[:_MOST_LINKS]
    )
    return tag(
        "div",
        tag("h3", f"{game.reason.replace('_', ' ').capitalize()}, in {count}"),
        tag("pre", _as_at_home(spec, "\n".join(filter(None, lines)))),
        tag("p", "Replay game ", *links, " …" * (len(numbers) > _MOST_LINKS)),
        style="fault",
    )


def _as_at_home(spec: EngineSpec, text: str) -> str:
    """Without the organiser's folders, so that the paths and the command suit the author's."""
    own = spec.directory or os.path.dirname(spec.command[0])
    text = text.replace(own + os.sep, "").replace(own, os.curdir)
    if spec.directory:  # A command has quoted a name with an apostrophe.
        text = text.replace(os.path.dirname(own) + os.sep, os.pardir + os.sep)
    return text.replace(os.path.expanduser("~") + os.sep, "~" + os.sep)
