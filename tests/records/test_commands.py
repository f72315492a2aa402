"""`yokai convert` and `yokai show`."""

import csv
import io
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from rich.console import Console
from support import forms
from support.record_reading import SAMPLES

from notation import Board, read_games
from yokai_tools.cli import main
from yokai_tools.cli.shared.board import BoardPicture
from yokai_tools.spreadsheet import csv_lines

KIF, LINES = SAMPLES / "lishogi.kif", SAMPLES / "lines.usi"
# Windows has several wordings for it.
ABSENT = "" if sys.platform == "win32" else "No such file"
KIF_AS_USI = "position sfen gle/1c1/1C1/ELG b - 1 moves 2c2b 1a2b C*2c\n"


def yokai(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)


def test_convert_writes_a_row_for_each_move(tmp_path):
    games = '[Variant "dobutsu"]\n1. Ga3 *\n\n1. Cxb3 {-0.31/9 0.25s} Exb3 {+M3/4} 0-1\n\n'
    games += '[FEN "+P3k/5/5/5/5/K4[-] w 0 1"]\n1. Kb1 *\n'
    path = tmp_path / "moves.CSV"
    assert yokai("convert", "-", "--skip-bad", "--out", path, input=games).exit_code == 0
    assert path.read_bytes().decode().split("\r\n") == [
        "\ufeffgame,ply,position,move,score,depth,seconds,result",
        "2,1,gle/1c1/1C1/ELG b - 1,2c2b,-31,9,0.25,0-1",
        "2,2,gle/1C1/3/ELG w C 2,1a2b,mate 3,4,,0-1",
        "3,1,'+P3k/5/5/5/5/K4 b - 1,5f4f,,,,*",
        "",
    ]
    piped = yokai("convert", "-", "--skip-bad", "--to", "csv", input=games)
    assert piped.stdout_bytes == path.read_bytes()


def test_a_spreadsheet_keeps_text_as_text_and_numbers_as_numbers():
    row = ["=1+1", "\t@x", "-3", -3, 0.5, None, 'Zoé, "Z"\n=2']
    text = "".join(csv_lines(["+"], [row])).encode().decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [
        ["'+"],
        ["'=1+1", "'\t@x", "'-3", "-3", "0.5", "", 'Zoé, "Z"\n=2'],
    ]


def test_convert_takes_files_and_standard_input():
    result = yokai("convert", KIF, "-", "--to", "USI", input=KIF.read_text("utf-8").encode("cp932"))
    assert (result.exit_code, result.stdout, result.stderr) == (0, KIF_AS_USI * 2, "")


def test_convert_takes_the_format_from_the_suffix(tmp_path):
    path = tmp_path / "game.PGN"
    assert yokai("convert", KIF, "--out", path).exit_code == 0
    assert path.read_text("utf-8").startswith("[Event")
    assert list(read_games(path)) == list(read_games(KIF))


def test_a_bad_game_leaves_the_output_as_it_was(tmp_path):
    source, out = tmp_path / "in.txt", tmp_path / "out.pgn"
    source.write_text("2c2b\n2c2b 1a1b\n")
    out.write_text("old")
    result = yokai("convert", source, "--out", out)
    assert (result.exit_code, out.read_text(), len(os.listdir(tmp_path))) == (1, "old", 2)
    assert f"{source}, line 2: illegal move 1a1b" in result.stderr


def test_warnings_stay_out_of_the_output():
    result = yokai("convert", "-", "--to", "usi", input=b"Title\n" + KIF.read_bytes())
    assert (result.stdout, "line 1: ignored text" in result.stderr) == (KIF_AS_USI, True)


@pytest.mark.parametrize(("options", "boards"), [((), 6), (("--game", 2, "--ply", 0), 1)])
def test_convert_draws_one_picture(options, boards):
    picture = yokai("convert", LINES, "--to", "svg", *options).stdout
    assert ElementTree.fromstring(picture).tag.endswith("svg")
    assert picture.count("koropokkuru, first player") == boards


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("convert", KIF), 2, "--to"),
        (("convert", KIF, "--to", "usi", "--ply", 1), 2, "needs --to svg"),
        (("convert", "missing.kif", "--to", "usi"), 1, f"missing.kif: {ABSENT}"),
        (("convert", SAMPLES, "--to", "usi"), 1, "holds no match"),
        (("convert", KIF, "--out", "missing/out.pgn"), 1, f"out.pgn: {ABSENT}"),
        (("convert", KIF, "--to", "usi", "--variant", "gorogoro"), 1, "not of gorogoro"),
        (("convert", *[KIF] * 101, "--to", "svg"), 1, "at most 100 games"),
        (("convert", KIF, "out.pgn"), 1, "use --out out.pgn"),
        (("convert", KIF, "missing", KIF, "--to", "usi"), 1, f"missing: {ABSENT}"),
        (("convert", "2c2a", "--to", "svg"), 1, "Error: illegal move 2c2a"),
        (("show", "gle/1c1/1C1/ELG"), 1, "side to move"),
        (("show", "my/old/games"), 1, ABSENT),
        (("show", KIF, "--game", 2), 1, "the last is game 1"),
        (("show", KIF, "--ply", 4), 1, "the game has 3"),
        (("show", "my games/old one.pgn"), 1, ABSENT),
        (("show", "gle/1x1/1C1/ELG b - 1"), 1, "unknown piece letter 'x'"),
    ],
)
def test_mistakes_get_a_plain_message(arguments, code, message):
    result = yokai(*arguments)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "sfen"),
    [
        ((), "sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1"),
        (("startpos", "--variant", "dobutsu"), "gle/1c1/1C1/ELG b - 1"),
        (("gle/1c1/1C1/ELG[-] w 0 1",), "gle/1c1/1C1/ELG b - 1"),
        (("gle/1c1/1C1/ELG", "w", "-", "1"), "gle/1c1/1C1/ELG w - 1"),
        (("2c2b",), "gle/1C1/3/ELG w C 2"),
        ((KIF, "--ply", 1), "gle/1C1/3/ELG w C 2"),
        ((LINES, "--game", 5), "4k/5/4P/5/5/K4 b G 1"),
    ],
)
def test_show_draws_the_position(arguments, sfen):
    board = Board("yokai5x6" if sfen.count("/") == 5 else "yokai3x4", sfen)
    assert yokai("show", *arguments).stdout.endswith(f"{board}\nSFEN: {sfen}\n")


def test_show_lists_the_moves_and_keeps_text_as_text():
    record = '[White "[bold]A\x1b[2J"]\n1. bxb3 {+0.25/9 0.5} {[red]} (1. Gc2) *'
    lines = yokai("show", "-", "--notation", "western", input=record).stdout.splitlines()
    assert lines[:4] == [
        "White: [bold]A [2J",
        "",
        "   1. Cx22      +0.25  depth 9  0.5 s  (or G-13)",
        "      [red]",
    ]


@pytest.mark.parametrize(
    ("flipped", "rows"), [(False, ["• • •", "•+P •", "•"]), (True, ["•", "•+P •", "• • •"])]
)
def test_the_coloured_board_shows_where_a_piece_steps(flipped, rows):
    console = Console(file=io.StringIO(), color_system="256", no_color=False, width=80, record=True)
    console.print(BoardPicture(Board(sfen="4k/5/2+P2/5/5/5 b -"), flipped=flipped))
    lines = [" ".join(line[:45].split()) for line in console.export_text().splitlines()]
    middle = lines.index("•+P •")
    assert lines[middle - 1 : middle + 2] == rows
    assert "\x1b[" in console.file.getvalue()


@pytest.mark.parametrize("command", [("convert", "--to", "kif"), ("show",)])
def test_japanese_text_passes_under_an_ascii_locale(command):
    settings = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    program = [sys.executable, "-c", "from yokai_tools.cli import main; main()"]
    output = subprocess.check_output([*program, *command, KIF], env=os.environ | settings)
    assert "花子".encode() in output


def test_pipes_are_utf8_where_the_system_has_a_code_page():
    # This is how Windows opens a pipe.
    program = (
        "import sys; sys.stdout.reconfigure(encoding='cp1252'); "
        "sys.stderr.reconfigure(encoding='cp1252'); from yokai_tools.cli import main; main()"
    )
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    command = [sys.executable, "-c", program, "show", "-"]
    record = "大会\n".encode() + KIF.read_bytes()
    result = subprocess.run(command, input=record, env=settings, capture_output=True, check=True)
    assert "花子".encode() in result.stdout and "大会".encode() in result.stderr


@pytest.mark.parametrize("name", forms.SAMPLES)
def test_every_form_may_be_typed_or_in_a_file(name, tmp_path):
    _, text, expected = forms.SAMPLES[name]
    (tmp_path / "game").write_text(text, "utf-8")
    for source in (tmp_path / "game", text.strip("\n")):
        assert yokai("convert", "--to", "usi", "--", source).stdout == f"position sfen {expected}\n"


def test_play_takes_up_a_game_in_another_form():
    result = yokai("play", "--side", "both", "+B3B2HI -C1B2ZO", input="▲B3ひよこ\n")
    assert "(C*2c)" in result.stdout


def test_from_settles_what_the_content_cannot():
    line = "l2/3/3/2L b G 1 moves G*b3"
    assert "ambiguous move" in yokai("convert", line, "--to", "usi").stderr
    assert yokai("convert", line, "--to", "usi", "--from", "clausecker").stdout.endswith("G*2c\n")
    assert yokai("convert", line, "--to", "usi", "--from", "usi").stdout.endswith("G*2b\n")


def test_encoding_names_what_is_not_detected():
    record = '[White "Иван"]\n1. Cxb3 *'.encode("koi8-r")
    assert "White: Иван" in yokai("show", "-", "--encoding", "koi8-r", input=record).stdout
    assert yokai("show", "-", "--encoding", "klingon", input=record).exit_code == 2


def test_skip_bad_goes_on_and_keeps_the_games_numbers(tmp_path):
    path = tmp_path / "games.usi"
    path.write_text("2c2b\n2c2a\n1d1c\n")
    convert = ("convert", path, "--to", "usi")
    assert "game 2; --skip-bad" in yokai(*convert).stderr
    result = yokai(*convert, "--skip-bad")
    assert (result.exit_code, result.stdout.count("\n")) == (0, 2)
    assert f"skipped game 2: {path}, line 2: illegal move" in result.stderr
    assert yokai(*convert, "--skip-bad", "--game", 3).stdout.endswith("1d1c\n")
    assert "game 2 could not be read" in yokai(*convert, "--skip-bad", "--game", 2).stderr
    assert "would be lost" in yokai(*convert, "--skip-bad", "--out", path).stderr
    assert yokai("convert", "-", "--to", "usi", "--skip-bad", input="2c2a").exit_code == 1
