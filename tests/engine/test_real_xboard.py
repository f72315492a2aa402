"""The real XBoard, started by `yokai xboard`, plays a game on each board."""

import os
import shutil
import subprocess
import sys

import pytest

from notation import VARIANTS, read_games
from yokai_tools.xboard.launch import write_pieces

XBOARD = shutil.which("xboard") or shutil.which("xboard", path="/usr/games")


@pytest.mark.skipif(not (XBOARD and shutil.which("xvfb-run")), reason="needs xboard and xvfb")
@pytest.mark.parametrize("variant", ["yokai3x4", "yokai5x6"])
def test_a_game_ends_by_the_rules(variant, tmp_path):
    # XBoard waits for ever in a dialog when something is wrong.
    screen = ["timeout", "90", "xvfb-run", "-a"]
    yokai = [sys.executable, "-c", "from yokai_tools.cli import main; main()"]
    match = "-mg 1 -depth 4 -xponder -xexit -xanimate -sgf game.pgn"
    subprocess.run(
        [*screen, *yokai, "xboard", "--variant", variant, "--level", "8", "--", *match.split()],
        cwd=tmp_path,
        env={**os.environ, "HOME": str(tmp_path)},
        capture_output=True,
        check=True,
    )
    [game] = read_games(tmp_path / "game.pgn")
    board = game.end().board()
    assert (board.variant.name, game.result) == (variant, board.outcome().result())


@pytest.mark.parametrize("variant", VARIANTS.values())
def test_every_piece_has_an_image_for_each_side(variant, tmp_path):
    write_pieces(variant, tmp_path)
    images = {path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert len(images) == 2 * len(variant.piece_types)
