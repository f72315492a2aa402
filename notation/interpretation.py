"""Choosing how to read a draft: where it leaves the board or the dialect open, its moves decide."""

from contextlib import suppress

from .errors import AmbiguousMoveError, MalformedError, NotationError, located, quoted
from .game import Game
from .records.draft import Draft
from .replay import CHECK_OR_PROMOTION, Replay
from .sfen import variant_for_position
from .variants import DEFAULT_VARIANT, RULEBOOK_VARIANTS, VARIANTS, Variant, get_variant


def game_of(draft: Draft, wanted: Variant | None, previous: Variant | None = None) -> Game:
    """`previous` is the variant of the game above, for one that was never played."""
    if draft.failure:
        raise draft.failure
    if draft.unread and not draft.moves:
        line, text = draft.unread
        raise draft.error(line, f"{quoted(text)} looks like a move, but cannot be read as one")
    try:
        fits = _legal_readings(draft, _possible_variants(draft, wanted, previous))
    except NotationError:
        if draft.fallback:
            with suppress(NotationError):
                return game_of(draft.fallback, wanted)
        raise
    best, *others = [fit for fit in fits if not fit.fouled] or fits
    if any(other.game.variant is not best.game.variant for other in others):
        raise draft.error(
            draft.line,
            "cannot tell the board: the record has no variant, no position and no move that "
            f"fits only one; name the variant ({', '.join(VARIANTS)})",
        )
    for other in others:
        if other.game == best.game:
            continue
        if other.dialect is draft.rival:
            raise _ambiguous_squares(draft, best.game, other.game)
        best.warn(draft.line, CHECK_OR_PROMOTION)
    return best.finish()


def _legal_readings(draft: Draft, variants: tuple[Variant, ...]) -> list[Replay]:
    """At least one; else the error of the reading that went furthest."""
    fits: list[Replay] = []
    failures: list[tuple[Replay, NotationError]] = []
    for variant in variants:
        for dialect in draft.dialects:
            with draft.at(draft.position_line):
                attempt = Replay(draft, Game(variant, draft.position), dialect)
            try:
                attempt.run()
            except NotationError as error:
                failures.append((attempt, error))
                continue
            fits.append(attempt)
            if not draft.dialects_can_clash and not attempt.fouled:
                break
    if fits:
        return fits
    attempt, cause = max(
        failures, key=lambda pair: (pair[0].moves, not isinstance(pair[1], MalformedError))
    )
    if len(variants) > 1:
        guess = f"no variant is named, so the game was read as {attempt.game.variant}"
        cause = type(cause)(f"{cause} ({guess})")
    raise located(cause, draft.source, attempt.line)


def _possible_variants(
    draft: Draft, wanted: Variant | None, previous: Variant | None
) -> tuple[Variant, ...]:
    if wanted and draft.variant and wanted.grid is not draft.variant.grid:
        raise draft.error(draft.line, f"this is a game of {draft.variant}, not of {wanted}")
    if known := wanted or draft.variant:
        return (known,)
    is_a_pairing = "White" in draft.headers or draft.result not in (None, "*")
    if draft.position is None and not draft.moves and is_a_pairing:
        return (previous or get_variant(DEFAULT_VARIANT),)  # It is the same on any board.
    if draft.position is None:
        return RULEBOOK_VARIANTS
    with draft.at(draft.position_line):
        return (variant_for_position(draft.position),)


def _ambiguous_squares(draft: Draft, algebraic: Game, clausecker: Game) -> NotationError:
    below, above = (game.mainline_moves()[0] for game in (algebraic, clausecker))
    cause = (
        f"ambiguous move {quoted(next(draft.move_texts()))}: it is {below} if ranks count from the "
        f"bottom, and {above} if from the top, as Clausecker's do; "
        "name the format (--from usi or --from clausecker)"
    )
    return located(AmbiguousMoveError(cause), draft.source, draft.line)
