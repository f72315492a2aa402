"""The network that the first round of self-play starts from. It only counts material."""

import sys
from array import array

from notation import Variant
from usi_engine.core.network.features import OUTPUT_BUCKET_COUNT
from usi_engine.core.network.weights import RESERVE_SLOT_COUNT
from usi_engine.search.network_file import NetworkFile

WIDTH = 128
MIDDLE = 128
SCALE = 1000
# By kind, in steps of about 16 centipawns.
ON_BOARD = (6, 20, 23, 0, 18, 21)
IN_RESERVE = (7, 22, 25)


def material_network(variant: Variant) -> NetworkFile:
    """One hidden unit holds MIDDLE plus the balance, and the two sides' squares differ by a
    multiple of that balance."""
    squares = variant.files * variant.ranks
    own = [value for value in ON_BOARD for _ in range(squares)]
    own += [value for value in IN_RESERVE for _ in range(RESERVE_SLOT_COUNT)]
    first_units = [*own, *(-value for value in own), MIDDLE, *[127, -127] * OUTPUT_BUCKET_COUNT]
    weights = array("h", [0]) * (len(first_units) * WIDTH)
    weights[::WIDTH] = array("h", first_units)
    if sys.byteorder == "big":
        weights.byteswap()
    content = weights.tobytes() + bytes(4 * OUTPUT_BUCKET_COUNT)
    return NetworkFile(variant.files, variant.ranks, WIDTH, SCALE, bytes(squares), content)
