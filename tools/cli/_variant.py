"""The `--variant` option of the subcommands that have no record to learn it from."""

import click

from notation import VARIANTS
from notation.variants import DEFAULT_VARIANT

variant_option = click.option(
    "--variant",
    type=click.Choice(list(VARIANTS), case_sensitive=False),
    default=DEFAULT_VARIANT.name,
    show_default=True,
    help="The game to play.",
)
