"""The `--variant` option."""

import click

from notation import VARIANTS
from notation.variants import DEFAULT_VARIANT

VARIANT_NAME = click.Choice(list(VARIANTS), case_sensitive=False)

variant_option = click.option(
    "--variant",
    type=VARIANT_NAME,
    default=DEFAULT_VARIANT.name,
    show_default=True,
    help="The game to play.",
)
record_variant_option = click.option(
    "--variant",
    type=VARIANT_NAME,
    help="The rules. By default the record or the position tells.",
)
