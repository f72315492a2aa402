"""The report's tables and charts, which are plain HTML and SVG and so need no script."""

from collections.abc import Iterator, Sequence
from html import escape

from ...engines.spec import printable
from .. import wording
from ..results import Results, Standing

_CHART_POINTS = 600


def sections(results: Results) -> Iterator[str]:
    standings = results.standings()
    yield _paragraph(f"{wording.totals_line(results)}.")
    if len(results.names) == 2:
        yield from (_paragraph(wording.pairing_line(p), "headline") for p in results.pairings())
    yield "<h2>Standings</h2>\n" + _table(wording.standings_table(standings))
    yield "<h2>Ratings</h2>\n" + _rating_bars(standings)
    yield _paragraph("Elo above the average of the field, with 95 % error bars.", "note")
    yield "<h2>Crosstable</h2>\n" + _table(_crosstable(results, standings))
    yield _paragraph("The row's points against the column, and its wins, draws and losses.", "note")
    if results.sprt:
        yield "<h2>SPRT</h2>\n" + _paragraph(wording.sprt_line(results), "headline")
        yield _sprt_chart(results.course, *results.sprt.bounds)
    yield "<h2>How games ended</h2>\n" + _table(_endings(results, standings))
    yield _paragraph("For each engine: won / drawn / lost.", "note")
    yield _table(wording.faults_table(standings))
    yield "<h2>Engines</h2>\n" + _table(_engines(results), "words")


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>\n'


def _table(table: wording.Table, style: str = "") -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in table.rows)
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f'<div class="wide"><table class="{style}"><tr>{head}</tr>\n{body}</table></div>\n'


def _crosstable(results: Results, standings: list[Standing]) -> wording.Table:
    def cell(engine: str, opponent: str) -> str:
        pairing = results.pairing(engine, opponent)
        score = f"{wording.points(pairing.points)}/{pairing.games}"
        detail = f"+{pairing.wins} ={pairing.draws} -{pairing.losses}"
        return f"{score} ({detail})" if pairing.games else "·"

    names = [standing.name for standing in standings]
    rows = [
        [f"{n}. {name}", *(cell(name, other) for other in names)] for n, name in enumerate(names, 1)
    ]
    return wording.Table(["Engine", *(str(n + 1) for n in range(len(names)))], rows)


def _endings(results: Results, standings: list[Standing]) -> wording.Table:
    rows = [
        [reason, str(count), f"{100 * count / results.games:.1f} %"]
        + [" / ".join(str(by.get(reason, 0)) for by in row.endings.values()) for row in standings]
        for reason, count in results._reasons.most_common()
    ]
    return wording.Table(["Reason", "Games", "Share", *(row.name for row in standings)], rows)


def _engines(results: Results) -> wording.Table:
    rows = [
        [
            name,
            printable(" ".join(engine["command"])) or "yokai-engine",
            engine["limit"] + (", pondering" if engine["ponder"] else ""),
            printable(", ".join(f"{key}={value}" for key, value in engine["options"].items())),
        ]
        for name, engine in (
            (e.name, e.settings) for e in results.entrants if "command" in e.settings
        )
    ]
    return wording.Table(["Engine", "Command", "TimeControl", "Options"], rows)


def _rating_bars(standings: list[Standing]) -> str:
    reach = 1.05 * max(abs(row.elo) + row.error for row in standings) or 1

    def x(elo: float) -> str:
        return f"{50 + 50 * elo / reach:.2f}%"

    rows = []
    for row in standings:
        ends = (x(row.elo - row.error), x(row.elo + row.error))
        caps = "".join(f'<line class="bar" x1="{end}" x2="{end}" y1="7" y2="19"/>' for end in ends)
        rows.append(
            f'<span>{escape(row.name)}</span><svg width="100%" height="26" role="img">'
            '<line class="axis" x1="50%" x2="50%" y1="0" y2="26"/>'
            f'<line class="bar" x1="{ends[0]}" x2="{ends[1]}" y1="13" y2="13"/>{caps}'
            f'<circle class="dot" cx="{x(row.elo)}" cy="13" r="5"/></svg>'
            f"<span>{row.elo:+z.0f} ± {row.error:.0f}</span>\n"
        )
    return f'<div class="ratings">{"".join(rows)}</div>\n'


def _sprt_chart(course: Sequence[float], lower: float, upper: float) -> str:
    values = [0, *course]
    pairs = len(course)
    low, high = 1.15 * min(lower, *values), 1.15 * max(upper, *values)

    def y(llr: float) -> str:
        return f"{10 + 200 * (high - llr) / (high - low):.1f}"

    shown = [*range(0, pairs, 1 + pairs // _CHART_POINTS), pairs]
    points = " ".join(f"{80 + 710 * n / max(pairs, 1):.1f},{y(values[n])}" for n in shown)
    levels = "".join(
        f'<line class="axis" x1="80" x2="790" y1="{y(llr)}" y2="{y(llr)}"/>'
        f'<text x="72" y="{y(llr)}" dy="4" text-anchor="end">{label}</text>'
        for llr, label in ((upper, f"H1 {upper:.2f}"), (0, "0"), (lower, f"H0 {lower:.2f}"))
    )
    return (
        '<svg class="chart" viewBox="0 0 800 240" role="img" aria-label="LLR by game pairs">'
        f'{levels}<polyline class="bar" points="{points}"/><text x="80" y="230">0</text>'
        f'<text x="790" y="230" text-anchor="end">{pairs} pairs</text></svg>\n'
    )
