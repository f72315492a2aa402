"""Pools the games of match folders and of record files, whoever wrote them."""

import json
import logging
import os
import sys
import tempfile
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path
from typing import Any

from notation import Game, NotationError, get_variant, read_games

from ...errors import MatchError
from ...players.replies import Identity
from ...values import printable
from ..field.entrants import Entrant, Event, free_name, plain_name
from ..field.identity import fingerprint, may_be_same
from ..formats import Place
from ..formats.format import ranked
from ..formats.tally import Pair, pair_of
from ..game.record import GameRecord, decode_record, encode_record
from ..plan.tournament import MAX_ENGINES
from ..results.results import Recorded, Results
from ..results.scorebook import Scorebook
from ..statistics import Sprt
from . import GAMES, PGN, SETTINGS, load_results
from .copies import Copies
from .foreign import record_of, tag, why_uncounted

_log = logging.getLogger(__name__)
_MOST_NAMED = 20


def read_results(
    sources: Iterable[str | os.PathLike[str]],
    variant: str | None = None,
    *,
    sprt: Sprt | str | None = None,
    first: str | None = None,
    allow_changed: bool = False,
    keep_going: bool = False,
    **reading: Any,
) -> Results:
    """The results of folders and game files together; `-` is standard input.

    A single folder gives what `load_results` does. The named arguments are as the options of
    `yokai results`, and the others are `read_games`'s.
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
    is_plain = not (sprt or first)
    if is_plain and len(opened) == 1 and isinstance(opened[0], _Folder):
        return opened[0].results
    folders = (source.results for source in opened if isinstance(source, _Folder))
    copies = Copies({a: b for each in folders for a, b in each.scorebook.event.renamed.items()})
    # Of two copies the fuller one stays, and a folder knows more than a file.
    for source in sorted(opened, key=lambda each: (isinstance(each, _File), -each.size)):
        source.survey(copies)
    left_out = [cause for source in opened for cause in source.left_out]
    opened = [source for source in opened if source.entrants]
    if not opened:
        why = f" ({left_out[0]})" if left_out else ""
        raise MatchError(f"there is no finished game between two named players{why}")
    if is_plain and not left_out and len(opened) == 1 and isinstance(opened[0], _Folder):
        return opened[0].results
    entrants = _name_engines(opened, allow_changed)
    test = Sprt.parse(sprt) if isinstance(sprt, str) else sprt
    results = _Pool(opened, _in_order(entrants, first, test), test, keep_going)
    results.left_out = left_out
    return results


class _Source:
    """An engine's key is its name here, with what else tells it from a namesake here."""

    event = site = leader = ""
    size = 0

    def __init__(self, path: Path) -> None:
        self.path = path
        self.left_out: list[str] = []
        self.entrants: dict[object, Entrant] = {}
        """Of the games that are no copies."""
        self.names: dict[object, str] = {}
        """In the pool."""
        self._copies: set[int] = set()

    def survey(self, copies: Copies) -> None:
        self._copies = copies.among(self._counted())
        if self._copies:
            _log.warning("%s: %d games are copies, and count once", self.path, len(self._copies))
        own = (game for number, game in enumerate(self._counted()) if number not in self._copies)
        for game in own:
            for side in range(2):
                if (key := self._key(game, side)) not in self.entrants:
                    self.entrants[key] = self._entrant(game, side)

    def recorded(self) -> Iterator[Recorded]:
        numbers = count()
        for game, counts in self._recorded():
            if not (counts and next(numbers) in self._copies):
                own = game.first, game.second
                names = tuple(self.names.get(self._key(game, side), own[side]) for side in range(2))
                game = game if names == own else replace(game, first=names[0], second=names[1])
                yield Recorded(game, counts)

    def _counted(self) -> Iterator[GameRecord]:
        return (game for game, counts in self._recorded() if counts)

    def _recorded(self) -> Iterator[Recorded]:
        raise NotImplementedError

    def _key(self, game: GameRecord, side: int) -> object:
        raise NotImplementedError

    def _entrant(self, game: GameRecord, side: int) -> Entrant:
        raise NotImplementedError


class _Folder(_Source):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.results = results = load_results(path)
        self.event, self.site, self.size = results.event, results.site, results.games
        self.leader = results.entrants[0].name

    def _recorded(self) -> Iterator[Recorded]:
        return self.results.recorded()

    def _key(self, game: GameRecord, side: int) -> str:
        return (game.first, game.second)[side]

    def _entrant(self, game: GameRecord, side: int) -> Entrant:
        return self.results.entrants[self.results.scorebook.index[self._key(game, side)]]


class _File(_Source):
    """Read once, since that is slow. Its games are kept in a temporary file."""

    def __init__(self, path: Path, variant: str | None, reading: dict[str, Any]) -> None:
        super().__init__(path)
        self._kept = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the results)
        weakref.finalize(self, self._kept.close)
        try:
            source = sys.stdin.buffer if str(path) == "-" else path
            reading = reading | {"on_error": self._leave_out}
            for game in read_games(source, variant, **reading):
                if cause := why_uncounted(game):
                    players = " vs ".join(tag(game, side) or "?" for side in ("White", "Black"))
                    self._leave_out(cause, f", {players}")
                else:
                    self._keep(game)
        except NotationError as error:
            raise MatchError(str(error)) from None
        except OSError as error:
            raise MatchError(f"cannot read {path}: {error.strerror}") from None
        if self.left_out:
            causes = "".join(f"\n  {cause}" for cause in self.left_out[:_MOST_NAMED])
            more = "\n  and more, which --json lists" * (len(self.left_out) > _MOST_NAMED)
            _log.warning("warning: left out %d games:%s%s", len(self.left_out), causes, more)

    def _leave_out(self, cause: object, players: str = "") -> None:
        number = self.size + len(self.left_out) + 1
        self.left_out.append(printable(f"{self.path}, game {number}{players}: {cause}"))

    def _keep(self, game: Game) -> None:
        self._kept.write(encode_record(record_of(game)))
        self.size += 1
        self.event = self.event or tag(game, "Event").replace("yokai match", "")
        self.site = self.site or tag(game, "Site")
        self.leader = self.leader or tag(game, "FirstEngine")

    def _recorded(self) -> Iterator[Recorded]:
        offset = 0
        self._kept.seek(offset)
        while line := self._kept.readline():
            offset += len(line)
            yield Recorded(decode_record(json.loads(line)), True)
            self._kept.seek(offset)  # Another reader may have moved it.

    def _key(self, game: GameRecord, side: int) -> object:
        return (game.first, game.second)[side], game.fingerprints[side], game.versions[side]

    def _entrant(self, game: GameRecord, side: int) -> Entrant:
        name = (game.first, game.second)[side]
        known = {"limit": game.limits[side], "fingerprint": game.fingerprints[side]}
        return Entrant(name, known, Identity(name, game.authors[side], game.versions[side]))


def _name_engines(sources: Sequence[_Source], allow_changed: bool) -> list[Entrant]:
    """Fills in each source's `names`. Namesakes that differ are told apart by limit or number."""
    found = [(source, key, each) for source in sources for key, each in source.entrants.items()]
    # The best known come first, so that one of which little is known joins only a sure match.
    found.sort(key=lambda item: -len(fingerprint(item[2])))
    engines: dict[str, list[tuple[Entrant, list[tuple[_Source, object]]]]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for source, key, entrant in found:
        namesakes = engines[spellings.setdefault(plain_name(entrant.name), entrant.name)]
        alike = [each for each in namesakes if allow_changed or may_be_same(each[0], entrant)]
        alike = [each for each in alike if fingerprint(each[0]) == fingerprint(entrant)] or alike
        if len(alike) != 1:
            namesakes += (alike := [(entrant, [])])
        alike[0][1].append((source, key))
        if len(engines) > MAX_ENGINES or len(namesakes) > MAX_ENGINES:
            raise MatchError(f"there are more than {MAX_ENGINES} players, which is the limit")
    named: dict[str, Entrant] = {}
    for name, namesakes in engines.items():
        limits = [entrant.settings.get("limit") for entrant, _ in namesakes]
        for (entrant, places), limit in zip(namesakes, limits, strict=True):
            label = f"{name} ({limit})" if limit and len(set(limits)) > 1 else name
            own = free_name(label, named.keys() | (engines.keys() - {name}))
            named[own] = replace(entrant, name=own)
            for source, key in places:
                source.names[key] = own
            if own != name:
                advice = "--allow-changed would count them as one"
                where = places[0][0].path
                _log.warning(
                    "%s in %s differs from a namesake, and is %s; %s", name, where, own, advice
                )
    order: list[str] = []
    for source in sources:
        keys = sorted(source.entrants, key=lambda key: source.entrants[key].name != source.leader)
        order += map(source.names.__getitem__, keys)
    return [named[name] for name in dict.fromkeys(order)]


def _in_order(entrants: list[Entrant], first: str | None, sprt: Sprt | None) -> list[Entrant]:
    names = [entrant.name for entrant in entrants]
    if first and first not in names:
        raise MatchError(f"{first!r} is not among the engines: {', '.join(map(repr, names))}")
    if sprt and len(names) != 2:
        raise MatchError(f"an SPRT compares exactly two engines, not {', '.join(names)}")
    return sorted(entrants, key=lambda entrant: entrant.name != first)


class _Pool(Results):
    """Ranked by points if all of a group have met equally often, and otherwise by rating."""

    def __init__(
        self,
        sources: Sequence[_Source],
        entrants: list[Entrant],
        sprt: Sprt | None,
        keep_going: bool,
    ) -> None:
        titles = ({source.event for source in sources}, {source.site for source in sources})
        name, site = (texts.pop() if len(texts) == 1 else "" for texts in titles)

        def recorded() -> Iterator[Recorded]:
            return (entry for source in sources for entry in source.recorded())

        # A game without moves need not have named its variant.
        variant = next((g for g, _ in recorded() if g.moves), next(recorded()).game).variant
        event = Event(entrants, name=name, site=site, keep_going=keep_going)
        super().__init__(variant, Scorebook(event, sprt), recorded)
        self._rounds: Counter[Pair] = Counter()
        for source in sources:
            self._take(source)

    @property
    def total_games(self) -> int:
        return self.games

    def _take(self, source: _Source) -> None:
        """Two games make a pair if they have one opening, and the engines have swapped sides."""
        waiting: dict[object, list[tuple[int, int]]] = defaultdict(list)
        for game in (game for game, counts in source.recorded() if counts):
            if game.variant != self.variant and game.moves:
                both = f"{game.variant}, but other games are of {self.variant}"
                raise MatchError(f"{source.path} has a game of {both}; they cannot be pooled")
            if game.first == game.second:
                raise MatchError(f"{source.path} has two engines named {game.first!r}")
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
        meetings = (combinations(group, 2) for group in self.groups())
        return all(len({self.pairing(*two).games for two in each}) == 1 for each in meetings)

    def _places(self, ratings: dict[int, float]) -> list[Place]:
        places = super()._places(ratings)
        if self._is_even():
            return places
        return ranked(places, [(round(ratings[place.engine], 6),) for place in places])

    def _ranks_across_groups(self) -> bool:
        return False

    def _ranked_by(self) -> tuple[str, ...]:
        return super()._ranked_by() if self._is_even() else ("rating",)

    def stages(self) -> list[dict[str, Any]]:
        return super().stages() if self._is_even() and len(self.groups()) == 1 else []


def _has_opening(game: GameRecord) -> bool:
    return bool(game.opening_plies) or game.sfen != get_variant(game.variant).start_sfen
