"""A game's clocks in PGN, as its standard and cutechess write them."""

from collections.abc import Sequence


def clock_tags(limits: Sequence[str]) -> dict[str, str]:
    """From each side's limit, as a record has it. At odds, each side has a tag of its own."""
    clocks = list(map(_clock, limits))
    if len(set(clocks)) == 1:
        return {"TimeControl": clocks[0]}
    return dict(zip(("WhiteTimeControl", "BlackTimeControl"), clocks, strict=False))


def _clock(limit: str) -> str:
    if "=" not in limit:
        return limit  # It came from another program's tag.
    words = dict(word.partition("=")[::2] for word in limit.split())
    each_move = words.get("byoyomi") or words.get("movetime")
    periods = words.get("tc", "").removesuffix("+0"), each_move and f"{each_move}/move"
    return ":".join(filter(None, periods)) or "-"
