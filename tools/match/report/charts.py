"""The drawings among the results: a rating's interval, the SPRT's course and a bracket."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from ..results.wording import points
from .headlines import decider
from .markup import fitted, tag

_CHART_POINTS = 600
_ROUND_PIXELS = 200


def interval(elo: float, error: float, reach: float) -> Markup:
    """`reach` is the rating at the chart's right edge."""
    low, middle, high = (f"{50 + 47 * (elo + d) / reach:.1f}%" for d in (-error, 0, error))
    return tag(
        "svg",
        tag("line", style="axis", x1="50%", x2="50%", y2="100%"),
        tag("line", style="span", x1=low, x2=high, y1="50%", y2="50%"),
        tag("circle", cx=middle, cy="50%", r=4.5),
        style="interval",
        aria_hidden="true",
    )


def sprt_course(course: Sequence[float], lower: float, upper: float) -> Markup:
    """In per cent of its box, so that it fits any width with text of one size."""
    values, pairs = [0, *course], len(course)
    low, high = 1.1 * min(lower, *values), 1.1 * max(upper, *values)

    def y(llr: float) -> str:
        return f"{100 * (high - llr) / (high - low):.1f}"

    shown = [*range(0, pairs, 1 + pairs // _CHART_POINTS), pairs]
    line = " ".join(f"{100 * n / max(pairs, 1):.1f},{y(values[n])}" for n in shown)
    parts = []
    for llr, label in ((upper, f"H1 {upper:+.2f}"), (0, "0"), (lower, f"H0 {lower:+.2f}")):
        level = f"{y(llr)}%"
        parts.append(tag("line", style="axis" if llr else "grid", x2="100%", y1=level, y2=level))
        parts.append(tag("text", label, x=-8, y=level, dy=4, text_anchor="end"))
    return tag(
        "svg",
        *parts,
        tag("svg", tag("polyline", points=line), viewBox="0 0 100 100", preserveAspectRatio="none"),
        tag("circle", cx="100%" if pairs else 0, cy=f"{y(values[-1])}%", r=4),
        tag("text", f"{pairs:,} pairs", x="100%", y="100%", dy=14, text_anchor="end"),
        style="course",
        role="img",
        aria_label="The log-likelihood ratio after each pair of games",
    )


def bracket(rounds: Sequence[Mapping[str, Any]]) -> Markup:
    """The rounds are a stage's `bracket` in the summary."""
    columns = (
        tag("div", tag("h3", each["name"]), tag("ol", *map(_tie, each["ties"]))) for each in rounds
    )
    return fitted(tag("div", *columns, style="bracket"), _ROUND_PIXELS * len(rounds))


def _tie(tie: Mapping[str, Any]) -> Markup:
    rows, is_bye = [], tie["decided_by"] == "bye"
    for name, seed, score in zip(tie["engines"], tie["seeds"], tie["points"], strict=True):
        if name is None:
            rows.append(tag("p", tag("small", "bye" if is_bye else "to be decided")))
            continue
        won = name == tie["winner"]
        cells = (
            tag("small", seed),
            tag("span", name, style="name"),
            tag("small", "won" if won and not is_bye else ""),
            tag("span", "" if is_bye else points(score)),
        )
        rows.append(tag("p", *cells, style="winner" if won else ""))
    if tie["winner"] and (why := decider(tie)):
        rows.append(tag("p", tag("small", why)))
    return tag("li", tag("div", *rows, style="tie"))
