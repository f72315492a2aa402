"""USI lines, and what holds for all formats: encodings, streaming, limits and damaged input."""

import io
import itertools
import os
import sys
import threading

import pytest
from support.fuzz_records import fuzz_position_and_move, fuzz_record

from notation import (
    READABLE_FORMATS,
    Game,
    IllegalMoveError,
    MalformedError,
    format_game,
    parse_games,
    read_games,
)
from notation.files import atomic_writer, read_lines, read_text, write_bytes


@pytest.mark.parametrize(
    ("line", "written", "result"),
    [
        ("POSITION  StartPos\tMOVES 2C2B", "gle/1c1/1C1/ELG b - 1 moves 2c2b", "*"),
        ("position sfen gle/1c1/1C1/ELG w - moves", "gle/1c1/1C1/ELG w - 1", "*"),
        ("1l1/3/3/1L1 w 2g2e 2a2b", "1l1/3/3/1L1 w 2g2e 1 moves 2a2b", "*"),
        ("gle/1c1/1C1/ELG[] w - - 0 1 b2b3 ; id 7", "gle/1c1/1C1/ELG b - 1 moves 2c2b", "*"),
        ("2c2b, 1a2b resign", "gle/1c1/1C1/ELG b - 1 moves 2c2b 1a2b", "0-1"),
        ("g2/2L/l2/3 b - 1 moves 1b1a", "g2/2L/l2/3 b - 1 moves 1b1a", "1-0"),
    ],
)
def test_usi_lines(line, written, result):
    (game,) = parse_games(line)
    assert (format_game(game, "usi"), game.result) == (f"position sfen {written}\n", result)


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("2c2b\n\n2c2b 1a1b", IllegalMoveError, "line 3: illegal move 1a1b.*read as yokai3x4"),
        ("2c2b\nnonsense", MalformedError, "line 2: expected a position or moves"),
        ("position strtpos moves 2c2b\n2c2b", MalformedError, "line 1: .*strtpos"),
        ("position startpos", MalformedError, "line 1: cannot tell the board"),
        ("position startpos moves c1c2", MalformedError, "line 1: cannot tell the board"),
        ("\nDear diary", MalformedError, "line 2: cannot tell the format"),
        ("# nothing\n\n", MalformedError, "no game"),
        ("", MalformedError, "no game"),
        ("\x89PNG\0\0", MalformedError, "not a text file"),
    ],
)
def test_errors_say_what_is_missing(text, error, message):
    with pytest.raises(error, match=message):
        list(parse_games(text))


class Endless(io.RawIOBase):
    def __init__(self, start, repeated):
        self.pieces = itertools.chain([start], map(repeated.format, itertools.count()))

    def read(self, size=-1):
        return "".join(itertools.islice(self.pieces, 200)).encode()


@pytest.mark.parametrize("format", ["usi", "pgn", "kif"])
def test_games_stream(format):
    game = Game("yokai3x4")
    game.add_variation("2c2b")
    games = read_games(Endless("", format_game(game, format)))
    assert list(itertools.islice(games, 3)) == [game] * 3


@pytest.mark.parametrize(
    ("start", "repeated", "message"),
    [
        ("", "x" * 100, "line has more than"),
        ("", "some words " * 10 + "\n", "cannot tell the format"),
        ('[Event "x"]\n{', "words " * 100 + "\n", "at most 5,000,000 characters"),
        ('[Event "x"]\n', "1. Gc2 (\n", "nest at most 100 deep"),
        ('[Event "x"]\n', "Gc2 " * 50 + "\n", "at most 100,000 moves"),
        ("", '[Tag{} "x"]\n', "at most 1,000 headers"),
        ("手合割：平手\n", "*" + "words " * 100 + "\n", "at most 5,000,000 characters"),
        ("手合割：平手\n", "| ・ ・ ・|一\n", "at most 9 ranks"),
        ('{\n"moves": [\n', "1," * 500 + "\n", "at most 5,000,000 characters"),
    ],
)
def test_endless_input_is_refused(start, repeated, message):
    with pytest.raises(MalformedError, match=message):
        list(read_games(Endless(start, repeated)))


@pytest.mark.parametrize("format", ["pgn", "kif"])
def test_the_deepest_nesting_round_trips_and_no_deeper_is_written(format):
    game = node = Game("yokai3x4")
    for move in itertools.islice(itertools.cycle(["1d1c", "3a3b", "1c1d", "3b3a"]), 101):
        if len(node.board().move_stack) == 100:
            assert list(parse_games(format_game(game, format))) == [game]
        node.add_variation(move)
        node = node.add_variation(move)
    with pytest.raises(MalformedError, match="nest at most"):
        format_game(game, format)


@pytest.mark.parametrize("format", ["usi", "pgn", "kif"])
def test_a_long_game_round_trips(format):
    game = Game("yokai3x4")
    game.add_line(["1d1c", "3a3b", "1c1d", "3b3a"] * 1024)
    (again,) = parse_games(format_game(game, format))
    assert again.mainline_moves() == game.mainline_moves()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Frédéric Müller", "latin-1"),
        ("Voilà l’idée : « très bien joué » à ce moment-là", "cp1252"),
        ("± é", "utf-8"),
        ("1. Cxb3 {à voir} Exb3 {“forced”}", "cp1252"),
        ('[White "鈴木"]', "euc_jp"),
        ('[White "森"]', "cp932"),
        ("先手：髙橋\n*ﾃｽ\n*表", "cp932"),
        ("é\n森 🦁", "utf-8"),
    ],
)
def test_encodings_are_told_apart(text, encoding):
    assert read_text(io.BytesIO(text.encode(encoding))) == text + "\n"


@pytest.mark.parametrize("moves", [0, 1, 80])
@pytest.mark.parametrize(
    "name",
    ["森", "藤井聡太", "北尾まどか", "殻謹誰猟", "齋藤", "髙橋", "Team将棋クラブ"],
)
def test_a_japanese_name_is_enough_for_cp932(name, moves):
    text = f'[Event "Open"]\n[White "{name}"]\n\n{"1. Cxb3 Exb3 " * moves}*\n'
    assert read_text(io.BytesIO(text.encode("cp932"))) == text


@pytest.mark.parametrize("moves", [0, 1, 80])
@pytest.mark.parametrize("name", ["Müller", "Frédéric", "Léa", "Hélène", "O’Brien", "préférée"])
def test_accents_that_also_fit_cp932_stay_accents(name, moves):
    text = f'[White "{name}"]\n\n{"1. Cxb3 Exb3 " * moves}*\n'
    assert read_text(io.BytesIO(text.encode("cp1252"))) == text


@pytest.mark.parametrize(
    "text",
    [
        "▲C3きりん△B3ひよこ",
        "▲B2ひよこ△同ぞう",
        "手合割：どうぶつしょうぎ\n1 ２二ひよこ(23)\n2 同　ぞう(31)",
    ],
)
def test_the_shortest_japanese_records_read_in_cp932(text):
    assert read_text(io.BytesIO(text.encode("cp932"))) == text + "\n"


def test_ascii_does_not_load_the_detector(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)
    assert read_text(io.BytesIO(b"2c2b\n" * 30_000)) == "2c2b\n" * 30_000


def test_joined_files_have_marks_inside():
    data = "先手\n".encode("utf-8-sig") + "後手\n".encode("utf-8-sig")
    assert list(read_lines(io.BytesIO(data))) == ["先手", "後手"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("shift", range(4))
def test_the_encoding_may_show_late_and_a_character_may_span_two_reads(encoding, shift):
    text = "x" * shift + "plain words\n" * 6000 + "先手は良い手を指しました。\n" * 6000
    assert read_text(io.BytesIO(text.encode(encoding))) == text


def test_a_named_encoding_holds_and_broken_characters_are_warned_of():
    data = '[White "Łucja"]\n1. Cxb3 {良い手だ'.encode()[:-1] + b"} *"
    (game,) = read_games(io.BytesIO(data), encoding="utf-8")
    assert (game.headers["White"], game.next().comment) == ("Łucja", "良い手\ufffd")
    assert "line 2: some bytes do not fit" in game.warnings[0]


@pytest.mark.parametrize("encoding", ["klingon", "hex", "utf-16"])
def test_a_wrong_encoding_is_our_error(encoding):
    with pytest.raises(MalformedError):
        read_text(io.BytesIO(b"2c2b"), encoding=encoding)


def test_read_text_has_a_limit():
    with pytest.raises(MalformedError, match="more than 5 characters"):
        read_text(io.StringIO("abc\ndef"), limit=5)


def test_an_atomic_write_shows_only_when_whole(tmp_path):
    path = tmp_path / "file"
    write_bytes(path, b"old")
    with pytest.raises(KeyboardInterrupt), atomic_writer(path) as stream:
        stream.write("lost")
        raise KeyboardInterrupt
    with atomic_writer(path) as stream:
        stream.write("new")
        assert path.read_text() == "old"
    assert (path.read_text(), os.listdir(tmp_path)) == ("new", ["file"])


def test_an_atomic_write_outlasts_a_reader(tmp_path):
    path = tmp_path / "read"
    path.write_bytes(b"old")
    closing = threading.Timer(0.2, path.open("rb").close)
    closing.start()
    write_bytes(path, b"new")
    closing.join()
    assert path.read_bytes() == b"new"


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_an_atomic_write_keeps_links_and_modes(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_bytes(link, b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.parametrize("format", READABLE_FORMATS)
def test_damaged_records_raise_only_our_errors(format):
    assert {fuzz_record(format, seed) for seed in range(150)} == {True, False}


def test_damaged_positions_and_moves_raise_only_our_errors():
    for seed in range(500):
        fuzz_position_and_move(seed)
