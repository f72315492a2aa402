"""The command line that starts XBoard on one variant, with yōkai pieces."""

from pathlib import Path

from notation import Piece, Side, Variant
from notation.svg import SQUARE_SIZE, piece_drawing
from notation.variants import variant_of_size
from usi_engine.protocols.xboard_setup import piece_slots

from ..players.spec import EngineSpec, find_command

_COLOURS = {Side.FIRST: "White", Side.SECOND: "Black"}


def settings_file(variant: Variant) -> Path:
    """The settings for the variant's board."""
    return Path(__file__).with_name(f"{variant_of_size(variant.files, variant.ranks)}.xop")


def write_pieces(variant: Variant, folder: Path) -> None:
    """Draw our pieces under XBoard's names. Its own would show a 3x4 kodama as a bishop."""
    for kind, slot in piece_slots(variant).items():
        for side, colour in _COLOURS.items():
            (folder / f"{colour}{slot.image}.svg").write_text(
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{SQUARE_SIZE}" '
                f'height="{SQUARE_SIZE}">{piece_drawing(Piece(kind, side))}</svg>\n',
                encoding="utf-8",
            )


def xboard_command(variant: Variant, pieces: Path, level: int | None) -> list[str]:
    """Raises `EngineError` if XBoard is not installed."""
    # XBoard splits an engine's command at blanks outside quotes, and uses no shell.
    engine = " ".join(f'"{word}"' for word in find_command(EngineSpec()))
    return [
        *find_command(EngineSpec(["xboard"])),
        *("-at", str(settings_file(variant)), "-variant", variant.name),
        *("-fcp", engine, "-scp", engine),
        *("-pieceImageDirectory", str(pieces), "-trueColors", "true", "-flipBlack", "true"),
        *([] if level is None else ["-firstOptions", f"Skill Level={level}"]),
    ]
