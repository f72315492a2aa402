"""What an engine calls the game."""

from collections.abc import Sequence

from notation import Variant, get_variant

from ..errors import MissingVariantError
from ..players.spec import EngineSpec


def variant_among(offered: Sequence[str], variant: Variant, spec: EngineSpec, engine: str) -> str:
    """The engine's name for our variant. Only a variant with the same rules stands in."""
    common = get_variant(variant.common_name)
    family = [common.name, f"{common.name}_shogi"]
    same_rules = all(
        getattr(common, rule) == getattr(variant, rule)
        for rule in ("repetition_limit", "perpetual_check_loses")
    )
    usual = [variant.name, *(family if same_rules else ())]
    wanted = [spec.variant] if spec.variant else usual
    by_name = {name.lower(): name for name in offered}
    for name in wanted:
        if name.lower() in by_name:
            return by_name[name.lower()]
    if spec.variant and not offered:
        return spec.variant
    hint = "if it knows the game by another name, or plays nothing else, add variant=NAME"
    if near := [name for name in family if name in by_name]:
        hint = f"it has {near[0]}: play {common.name}, or add variant={near[0]} to the engine"
    raise MissingVariantError(f"{engine} does not offer the variant {wanted[0]}; {hint}")
