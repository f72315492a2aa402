"""Records in the styles of other programs, and as people save them."""

import io
import unicodedata

import pytest
from support.record_reading import SAMPLES, moves_of

from notation import Evaluation, format_game, read_games

WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")


def load(name):
    (game,) = read_games(SAMPLES / name)
    assert game.warnings == []
    return game


def test_xboard_pgn():
    game = load("xboard.pgn")
    assert moves_of(game) == "2c2b 2a1b 2b2a+ 3a3b 2a1a 1b1c C*2b 1c2d"
    assert (game.variant.name, game.result, game.comment) == ("dobutsu", "0-1", "")
    nodes = list(game.mainline())
    assert [node.seconds for node in nodes[:3]] == [None, 0.3, 65]
    assert nodes[1].evaluation == Evaluation(centipawns=-40, depth=8)
    assert nodes[5].evaluation == Evaluation(mate=-2, depth=20)
    assert (nodes[7].evaluation.mate, nodes[7].comment) == (1, "Black wins")


def test_pychess_pgn():
    game = load("pychess.pgn")
    assert moves_of(game) == "4d4c 3a4a 2c2b+ 4a5a 4c4b 5a4b 2b3b 4b3b G*3c"
    assert game.headers["White"] == "Renée"


def test_lishogi_kif():
    game = load("lishogi.kif")
    assert moves_of(game) == "2c2b 1a2b C*2c"
    assert game.variant.name == "dobutsu"
    assert game.headers == {
        "Date": "2024.05.01",
        "Time": "20:15:00",
        "TimeLimit": "5分+10秒",
        "White": "花子",
        "Black": "太郎",
        "Termination": "resign",
        "Result": "1-0",
    }
    notes = [(node.seconds, node.comment) for node in game.mainline()]
    assert notes == [(3, ""), (5, "取り返す"), (70, "")]


def test_the_same_square_is_that_of_the_parent_move():
    game = load("branches.kif")
    assert moves_of(game) == "3d3c 2a2b 3c3b+ 2b3b 2d2c 4c4d"
    third = list(game.mainline())[2]
    assert [node.move.usi() for node in third.variations] == ["2b3b", "3a3b"]


def test_usi_lines():
    games = list(read_games(SAMPLES / "lines.usi"))
    assert [(game.variant.name, moves_of(game)) for game in games] == [
        ("yokai3x4", "2c2b 1a2b"),
        ("yokai5x6", "3d3c 2a2b"),
        ("yokai3x4", "2c2b 2a2b C*2c"),
        ("yokai3x4", "2c2b"),
        ("yokai5x6", ""),
        ("yokai5x6", "2d2c 4c4d"),
    ]
    assert games[4].board().sfen() == "4k/5/4P/5/5/K4 b G 1"


@pytest.mark.parametrize("format", ["pgn", "kif"])
def test_what_we_once_wrote_still_reads_and_writes_the_same(format):
    game = load(f"version-1.{format}")
    assert game.variant.name == "yokai5x6"
    assert game.board().sfen() == "4k/5/3S1/5/5/K4 w G2p 1"
    assert game.headers == {"White": "One", "two words": "kept", "Result": "1-0"}
    assert game.next().evaluation == Evaluation(mate=-2, depth=4)
    assert format_game(game, format) == (SAMPLES / f"version-1.{format}").read_text("utf-8")


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines()).encode()


SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian, no mark": lambda text: text.encode("utf-16-be"),
    "utf-16 little-endian, no mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "legacy": lambda text: text.encode("latin-1" if max(text) < "Ā" else "cp932"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
    "blank lines": each_line(lambda line: f"\n{line}"),
    "trailing blanks": each_line(lambda line: f"{line} \t"),
    "indented": each_line(lambda line: f"\t {line}"),
    "decomposed kana": lambda text: text.replace("ぞ", unicodedata.normalize("NFD", "ぞ")).encode(),
}
NAMES = sorted(path.name for path in SAMPLES.iterdir())


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize("name", NAMES)
def test_a_file_reads_the_same_however_it_was_saved(name, how):
    data = SAVED_AS[how]((SAMPLES / name).read_text("utf-8"))
    assert list(read_games(io.BytesIO(data))) == list(read_games(SAMPLES / name))


@pytest.mark.parametrize(
    "title", ["My games", "2024 大会", "1. Best games", "[draft]", "12/25/2024"]
)
@pytest.mark.parametrize("name", NAMES)
def test_a_title_line_is_passed_over_with_a_warning(name, title):
    games = list(read_games(io.BytesIO(f"{title}\n\n".encode() + (SAMPLES / name).read_bytes())))
    assert games == list(read_games(SAMPLES / name))
    assert "line 1: ignored text" in games[0].warnings[0]


@pytest.mark.parametrize("name", ["branches.kif", "lishogi.kif", "version-1.kif", "lines.usi"])
@pytest.mark.parametrize(
    "change", [lambda text: text.translate(WIDE_DIGITS), lambda t: unicodedata.normalize("NFKC", t)]
)
def test_digits_have_either_width(name, change):
    games = read_games(io.StringIO(change((SAMPLES / name).read_text("utf-8"))))
    expected = read_games(SAMPLES / name)
    assert [format_game(game, "usi") for game in games] == [
        format_game(game, "usi") for game in expected
    ]
