"""Pools the games of match folders and of PGN files, whoever wrote them."""

import json
import logging
import os
import tempfile
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, takewhile
from pathlib import Path
from typing import Any

from notation import Game, Node, NotationError, get_variant, read_games

from ...errors import MatchError
from ...players.replies import Identity
from ...values import printable
from ..field.entrants import Entrant, Event
from ..formats import MAX_ROUNDS, Place
from ..formats.format import ranked
from ..formats.tally import Pair, pair_of
from ..game.record import FORFEIT, RESULTS, GameRecord, decode_record, encode_record
from ..plan.tournament import MAX_ENGINES
from ..results.results import Recorded, Results
from ..results.scorebook import Scorebook
from . import GAMES, PGN, SETTINGS, load_results

_log = logging.getLogger(__name__)
# The Termination tags of cutechess and fastchess.
_REASONS = {
    "time forfeit": "time",
    "illegal move": "illegal_move",
    "abandoned": "crash",
    "stalled connection": "crash",
}


def read_results(
    sources: Iterable[str | os.PathLike[str]],
    variant: str | None = None,
    **reading: Any,
) -> Results:
    """The results of folders and game files together. Engines of one name are one engine.

    A single folder gives what `load_results` does. The other arguments are `read_games`'s.
    """
    given = [sources] if isinstance(sources, str | os.PathLike) else sources
    paths = (Path(s).parent if Path(s).name in (GAMES, SETTINGS) else Path(s) for s in given)
    distinct = {os.path.realpath(path): path for path in paths}
    # A folder's PGN repeats its games.
    repeats = {os.path.realpath(os.path.join(place, PGN)) for place in distinct}
    opened = [
        _Folder(path) if path.is_dir() else _File(path, variant, reading)
        for place, path in distinct.items()
        if place not in repeats
    ]
    if len(opened) == 1 and isinstance(opened[0], _Folder):
        return opened[0].results
    return _Pool(opened)


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.results = path, load_results(path)
        self.event, self.site = self.results.event, self.results.site
        self.entrants = {e.name: e for e in self.results.entrants if e.name in self.results.names}

    def records(self) -> Iterator[GameRecord]:
        return self.results.records()

    def recorded(self) -> Iterator[Recorded]:
        return self.results.recorded()


class _File:
    """Read once, since that is slow. Its games are kept in a temporary file."""

    def __init__(self, path: Path, variant: str | None, reading: dict[str, Any]) -> None:
        self.path, self.event, self.site = path, "", ""
        self.entrants: dict[str, Entrant] = {}
        self._kept = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the results)
        weakref.finalize(self, self._kept.close)
        left_out = 0
        try:
            for game in read_games(path, variant, **reading):
                if record := _record_of(game):
                    self._keep(game, record)
                else:
                    left_out += 1
        except NotationError as error:
            raise MatchError(str(error)) from None
        except OSError as error:
            raise MatchError(f"cannot read {path}: {error.strerror}") from None
        if left_out:
            cause = "which lack a result or two different players"
            _log.warning("warning: %s: left out %d games, %s", path, left_out, cause)

    def records(self) -> Iterator[GameRecord]:
        offset = 0
        self._kept.seek(offset)
        while line := self._kept.readline():
            offset += len(line)
            yield decode_record(json.loads(line))
            self._kept.seek(offset)  # Another reader may have moved it.

    def recorded(self) -> Iterator[Recorded]:
        return (Recorded(game, True) for game in self.records())

    def _keep(self, game: Game, record: GameRecord) -> None:
        self._kept.write(encode_record(record))
        self.event = self.event or _tag(game, "Event").replace("yokai match", "")
        self.site = self.site or _tag(game, "Site")
        for side, name in enumerate((record.first, record.second)):
            identity = Identity(name, record.authors[side], record.versions[side])
            self.entrants.setdefault(name, Entrant(name, {"limit": record.limits[side]}, identity))


class _Pool(Results):
    """Ranked by points if all have met equally often, and otherwise by rating."""

    def __init__(self, sources: Sequence[_Folder | _File]) -> None:
        entrants = _entrants(sources)
        titles = ({source.event for source in sources}, {source.site for source in sources})
        name, site = (texts.pop() if len(texts) == 1 else "" for texts in titles)

        def recorded() -> Iterator[Recorded]:
            return (entry for source in sources for entry in source.recorded())

        if not (first := next((game for game, counts in recorded() if counts), None)):
            raise MatchError("there is no finished game between two named players")
        event = Event(list(entrants.values()), name=name, site=site)
        super().__init__(first.variant, Scorebook(event), recorded)
        self._rounds: Counter[Pair] = Counter()
        for source in sources:
            self._take(source)

    @property
    def total_games(self) -> int:
        return self.games

    def _take(self, source: _Folder | _File) -> None:
        """Two games make a pair if they have one opening, and the engines have swapped sides."""
        waiting: dict[object, list[tuple[int, int]]] = defaultdict(list)
        for game in source.records():
            if game.variant != self.variant:
                both = f"{game.variant}, but other games are of {self.variant}"
                raise MatchError(f"{source.path} has a game of {both}; they cannot be pooled")
            opening = game.sfen, game.moves[: game.opening_plies]
            partners = waiting[game.second, game.first, opening]
            chosen = next((each for each in partners if each[0] == game.round), None)
            if not chosen and partners and isinstance(source, _File) and _has_opening(game):
                chosen = partners[0]  # Some runners give each game a round of its own.
            if chosen:
                partners.remove(chosen)
            else:
                pair = pair_of(*self.scorebook.players(game))
                self._rounds[pair] += 1
                chosen = game.round, self._rounds[pair]
                waiting[game.first, game.second, opening].append(chosen)
            self.scorebook.add(game, chosen[1])

    def _is_even(self) -> bool:
        return len({self.pairing(*names).games for names in combinations(self.names, 2)}) == 1

    def _places(self, ratings: dict[int, float]) -> list[Place]:
        places = super()._places(ratings)
        if self._is_even():
            return places
        return ranked(places, [(round(ratings[place.engine], 6),) for place in places])

    def _ranked_by(self) -> tuple[str, ...]:
        return super()._ranked_by() if self._is_even() else ("rating",)

    def stages(self) -> list[dict[str, Any]]:
        return super().stages() if self._is_even() else []


def _entrants(sources: Sequence[_Folder | _File]) -> dict[str, Entrant]:
    entrants: dict[str, Entrant] = {}
    for source in sources:
        for name, entrant in source.entrants.items():
            known = entrants.setdefault(name, entrant)
            if known.files and entrant.files and known.files != entrant.files:
                _log.warning(
                    "warning: %s is another program in %s, and is pooled", name, source.path
                )
    if len(entrants) > MAX_ENGINES:
        raise MatchError(f"there are {len(entrants)} players, and the limit is {MAX_ENGINES}")
    return entrants


def _record_of(game: Game) -> GameRecord | None:
    first, second = _tag(game, "White"), _tag(game, "Black")
    if game.result not in RESULTS or not first or not second or first == second:
        return None
    nodes, number = list(game.mainline()), _tag(game, "Round").partition(".")[0]
    book = len(list(takewhile(_is_from_book, nodes)))
    reason = _reason(game)
    if book == len(nodes) and reason != FORFEIT and not any(node.comment for node in nodes):
        book = 0  # Nothing shows where the opening ends.
    evaluations = [node.evaluation for node in nodes]
    return GameRecord(
        variant=game.variant.name,
        round=min(max(int(number), 1), MAX_ROUNDS)
        if number.isdecimal() and len(number) < 10
        else 1,
        first=first,
        second=second,
        result=game.result,
        reason=reason,
        sfen=game.board().sfen(),
        opening_plies=book,
        moves=tuple(move.usi() for move in game.mainline_moves()),
        scores=tuple(evaluation and evaluation.score for evaluation in evaluations),
        depths=tuple(evaluation and evaluation.depth for evaluation in evaluations),
        times=tuple(node.seconds for node in nodes),
        limits=tuple(limit or _tag(game, "TimeControl") for limit in _tags(game, "TimeControl")),
        finished=_tag(game, "Date").replace(".", "-"),
        stage=_tag(game, "Stage"),
        authors=_tags(game, "Author"),
        versions=_tags(game, "Version"),
    )


def _reason(game: Game) -> str:
    termination = _tag(game, "Termination").lower()
    if termination not in ("", "normal"):
        return _REASONS.get(termination, termination)
    end = game.end()
    if outcome := end.board().outcome():
        return outcome.reason
    return "resign" if "resign" in end.comment.lower() else "unknown"


def _is_from_book(node: Node) -> bool:
    return (
        node.evaluation is None
        and node.seconds is None
        and node.comment.partition(",")[0] in ("", "book")
    )


def _has_opening(game: GameRecord) -> bool:
    return bool(game.opening_plies) or game.sfen != get_variant(game.variant).start_sfen


def _tag(game: Game, name: str) -> str:
    value = printable(game.headers.get(name, "")).strip()
    return "" if value.startswith("?") and not value.strip("?.") else value


def _tags(game: Game, name: str) -> tuple[str, str]:
    return _tag(game, f"White{name}"), _tag(game, f"Black{name}")
