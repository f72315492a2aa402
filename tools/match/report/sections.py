"""The results as cards of plain HTML and SVG, for the report and the live page alike.

The live page also shows the cards of class `beside` next to the games in progress.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from ..game.publicity import public_options
from ..results import wording
from ..results.results import Results, Standing
from ..results.wording import points
from . import charts
from .headlines import headlines, progress
from .markup import Cell, card, figure_list, note, table, tag

_Data = Mapping[str, Any]
_MOST_LIVE_CROSSED = 32
"""A larger crosstable is too much to send to each spectator after each game."""
_RANKING = {
    "byes": "Byes",
    "head_to_head": "Head to head",
    "sonneborn_berger": "Sonneborn-Berger",
    "buchholz": "Buchholz",
}


def title(results: Results) -> str:
    names = results.names
    return results.event or (" vs ".join(names) if len(names) < 4 else f"{len(names)} engines")


def subtitle(results: Results) -> str:
    return " · ".join(filter(None, (results.variant, results.site)))


def sections(results: Results, *, is_live: bool) -> Iterator[Markup]:
    summary = results.summary()
    yield from headlines(results, summary)
    yield _overview(results, summary)
    if results.sprt:
        course = charts.sprt_course(results.course, *results.sprt.bounds)
        yield card("SPRT", course, note(wording.sprt_line(results)), style="broad beside")
    stages = wording.shown_stages(summary["stages"])
    drawn = [stage for stage in stages if stage["tables"] or stage["bracket"]]
    yield from (_stage(stage, "beside" if stage in drawn[-1:] else "") for stage in stages)
    yield _standings(results, summary, "" if stages else "beside")
    crossed = summary["standings"][: _MOST_LIVE_CROSSED if is_live else None]
    yield _crosstable(results, crossed, "beside" if 2 < len(crossed) <= 6 and not stages else "")
    yield from _endings(summary)
    yield _engines(results, summary)
    if results.decisions:
        decisions = (each._replace(detail="") for each in results.decisions)
        rows = (
            [each.time[:16].replace("T", " "), wording.decision_line(each)] for each in decisions
        )
        yield card("Decisions", table(["Time (UTC)", "Decision"], rows, "words"), style="broad")


def _overview(results: Results, summary: _Data) -> Markup:
    won, drawn, lost = (summary["results"][result] for result in ("1-0", "1/2-1/2", "0-1"))
    figures = {
        "Games": summary["games"],
        "First player won": won,
        "Drawn": drawn,
        "Second player won": lost,
        "Duplicates": summary["duplicates"],
    }
    listed = figure_list({name: f"{n:,}" for name, n in figures.items()})
    unfinished = tag("h2", text, style="unfinished") if (text := progress(results)) else ""
    return tag("section", unfinished, listed, style="card broad")


def _numbered(number: int, name: str, style: str = "") -> Cell:
    rank = tag("span", number, style=f"rank {style}")
    return Cell(tag("span", rank, tag("span", name, style="name"), style="ranked"), len(name) + 3)


def _score(place: _Data) -> tuple[object, ...]:
    style = "leader" if place["rank"] == 1 and place["games"] else ""
    return (
        _numbered(place["rank"], place["name"], style),
        Cell(score := points(place["points"]), len(score), "points"),
        place["games"],
    )


def _ranking(places: Sequence[_Data], tiebreaks: Sequence[str]) -> list[str]:
    """The columns that explain the order: any byes, and tie-breaks once two engines are level."""
    level = len({place["points"] for place in places}) < len(places)
    wanted = {"byes", *(tiebreaks if level and len(places) > 2 else ())}
    return [name for name in _RANKING if name in wanted and any(place[name] for place in places)]


def _rating(row: _Data, reach: float) -> tuple[str, str, Cell]:
    if not row["games"]:
        return "", "", Cell(Markup(), 14, "chart")
    chart = Cell(charts.interval(row["elo"], row["error"], reach), 14, "chart")
    return f"{row['elo']:+z.0f}".replace("-", "−"), f"{row['error']:.0f}", chart


def _standings(results: Results, summary: _Data, style: str) -> Markup:
    standings = summary["standings"]
    rated = [row for row in standings if row["games"]]
    reach = max((abs(row["elo"]) + row["error"] for row in rated), default=0) or 1
    ranking = _ranking(standings, summary["tiebreaks"])
    groups = wording.groups_line(results)
    among = "group" if groups else "field"
    rows = (
        [
            *_score(row),
            *[row["group"]] * bool(groups),
            *_rating(row, reach),
            *(row[name] for name in ("wins", "draws", "losses")),
            *(points(row[name]) for name in ranking),
        ]
        for row in standings
    )
    headings = ["Engine", "Points", "Games", *["Group"] * bool(groups), "Rating", "±", ""]
    headings += ["Won", "Drawn", "Lost", *(_RANKING[name] for name in ranking)]
    pairings = results.pairings() if len(results.names) == 2 else []
    return card(
        "Standings",
        table(headings, rows, "standings"),
        note(f"Ratings are Elo above the average of the {among}, with 95 % intervals."),
        *[note(f"{groups}.")] * bool(groups),
        *(tag("p", wording.pairing_line(pairing), style="pairing") for pairing in pairings),
        style=f"broad {style}",
    )


def _stage(stage: _Data, style: str) -> Markup:
    parts = [charts.bracket(stage["bracket"])] if stage["bracket"] else []
    everyone = [place for group in stage["tables"] for place in group["places"]]
    for group in stage["tables"]:
        ranking = _ranking(everyone, group["tiebreaks"])
        rows = ([*_score(p), *(points(p[name]) for name in ranking)] for p in group["places"])
        headings = [group["name"] or "Engine", "Points", "Games", *map(_RANKING.get, ranking)]
        parts.append(table(headings, rows, "group"))
    heading = stage["name"] or stage["format"].capitalize()
    return card(heading, *parts or [note("Not drawn yet.")], style=f"broad {style}")


def _crosstable(results: Results, standings: Sequence[_Data], style: str) -> Markup:
    def cell(engine: str, opponent: str) -> object:
        if engine == opponent:
            return Cell("", 0, "self")
        pairing = results.pairing(engine, opponent)
        if not pairing.games:
            return ""
        lead = pairing.wins - pairing.losses
        games = f"+{pairing.wins} ={pairing.draws} −{pairing.losses}"
        score = f"{points(pairing.points)}/{pairing.games}"
        return Cell(
            score + tag("small", games),
            max(len(score), len(games) * 3 // 4),
            "ahead" if lead > 0 else "behind" if lead else "level",
        )

    # Columns go by position, as engines that are level share a rank.
    names = [row["name"] for row in standings]
    rows = (
        [
            _numbered(number, name),
            *(cell(name, other) for other in names),
        ]
        for number, name in enumerate(names, 1)
    )
    cut = f" Only the best {len(names)} are shown." if len(names) < len(results.names) else ""
    return card(
        "Crosstable",
        table(["Engine", *range(1, len(names) + 1)], rows, "crosstable"),
        note(f"Points against the engine of that number, with wins, draws and losses.{cut}"),
        style=f"broad {style}",
    )


def _endings(summary: _Data) -> Iterator[Markup]:
    reasons, standings = summary["reasons"], summary["standings"]
    labels = [reason.replace("_", " ").capitalize() for reason in reasons]
    totals = (f"{n:,} ({100 * n / summary['games']:.1f} %)" for n in reasons.values())
    rows = (
        [
            row["name"],
            *(" / ".join(str(by.get(r, 0)) for by in row["endings"].values()) for r in reasons),
        ]
        for row in standings
    )
    if reasons:
        yield card(
            "How games ended",
            table(["Engine", *labels], [["All games", *totals], *rows]),
            note("For each engine: won / drawn / lost."),
        )
    yield card("Faults", table(*wording.faults_table([Standing(**row) for row in standings])))


def _engines(results: Results, summary: _Data) -> Markup:
    rows = []
    for engine, entrant in zip(summary["engines"], results.entrants, strict=True):
        row = {
            "Engine": engine["name"],
            "Status": "" if engine["status"] == "playing" else engine["status"],
            "Version": engine["version"],
            "Author": engine["author"],
            "Limit": engine["limit"] + (", pondering" if engine["ponder"] else ""),
        }
        options = public_options(entrant.settings.get("options", {}))
        rows.append({**row, "Options": ", ".join(options)})
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    cells = ([row[heading] for heading in headings] for row in rows)
    return card("Engines", table(headings, cells, "words"), style="broad")
