import shutil
from itertools import islice
from pathlib import Path

import pytest
from support import scripted
from support.scripted_match import stored_games

from notation import Board, Game, format_game
from yokai_tools.match import (
    MatchError,
    TimeControl,
    generate_openings,
    load_results,
    open_engine,
    read_openings,
)

SAMPLE = Path(__file__).with_name("folder_version_1")


def first(count, *arguments, **settings):
    return list(islice(generate_openings(*arguments, **settings), count))


def test_openings_stay_distinct_when_short_lines_run_out():
    boards = first(40, "dobutsu", plies=2, judge=scripted.spec("judge"))
    pictures = set()
    for board in boards:
        assert not board.outcome()
        rows = [tuple(board.piece_at(3 * row + column) for column in range(3)) for row in range(4)]
        both = frozenset({tuple(rows), tuple(row[::-1] for row in rows)})
        pictures.add((both, *board.sfen().split()[1:3]))
    assert len(pictures) == 40
    assert {len(board.move_stack) for board in boards} > {2}


def test_a_series_depends_on_the_seed_alone_and_can_be_continued():
    judge = scripted.spec("judge")
    whole = first(6, judge=judge, seed=1)
    assert first(3, judge=judge, seed=1, after=whole[:3]) == whole[3:]
    assert first(6, judge=judge, seed=2) != whole


def test_our_judge_keeps_level_openings_without_its_table(tmp_path):
    boards = first(8, "dobutsu", margin=60)
    with open_engine("option.Use_Table=false option.Hash=1", "dobutsu") as engine:
        assert all(abs(engine.play(b, TimeControl(nodes=2000)).score.value()) <= 60 for b in boards)


@pytest.mark.parametrize(
    ("variant", "least", "most"), [("yokai5x6", 0, 115), ("yokai3x4", 100, 450)]
)
def test_default_openings_are_level_on_5x6_and_no_dead_draws_on_3x4(variant, least, most):
    with open_engine(
        "option.Use_Table=false option.Hash=1 option.OwnBook=false", variant
    ) as engine:
        for board in first(4, variant, telling=True):
            assert least <= abs(engine.play(board, TimeControl(nodes=20_000)).score.value()) <= most


def test_repeated_positions_are_counted_in_a_warning(yokai, book, out):
    book.write_text("3f3e 3a3b 2f2e\n2f2e 3a3b 3f3e\n3d3c\n3d3c\n2d2c\n")
    engines = scripted.argument("a"), scripted.argument("b")
    result = yokai(
        "match", *engines, "--openings", book, "--rounds", 1, "--max-plies", 4, "--out", out
    )
    assert result.stderr == "warning: 2 of the 5 openings repeat an earlier position\n"


def test_a_handicap_is_given_in_every_game_and_its_openings_keep_the_odds(yokai, out):
    start = "1gkg1/5/1ppp1/1PPP1/5/SGKGS w - 1"
    words = ["name=pupil", "name=master", "--start", start, "--no-swap", "--rounds", 3]
    result = yokai("match", *words, "--nodes", 50, "--max-plies", 8, "--out", out)
    games = stored_games(out)
    assert [(game["first"], game["sfen"]) for game in games] == [("pupil", start)] * 3
    assert len({tuple(game["moves"][:4]) for game in games}) == 3
    assert sum(game["scores"][4] for game in games) < -200
    assert "by single games" in result.stdout


def test_a_judge_that_finds_nothing_level_is_named(monkeypatch):
    monkeypatch.setattr("yokai_tools.match.plan.openings._MAX_TRIES", 10)
    with pytest.raises(MatchError, match="harsh scored no new opening within 150"):
        first(1, judge=scripted.spec("harsh", score="cp 151"))


def test_the_command_writes_what_a_match_reads(yokai, tmp_path):
    path, judge = tmp_path / "book.txt", scripted.argument("judge")
    assert (
        yokai("openings", "--count", 5, "--plies", 3, "--judge", judge, "--out", path).exit_code
        == 0
    )
    assert [len(board.move_stack) for board in read_openings(path)] == [3] * 5


@pytest.mark.parametrize("form", ["sfen", "fen", "moves", "pgn", "kif"])
def test_openings_are_read_from_any_format(form, tmp_path):
    board = Board()
    board.push_usi("3d3c")
    lines = {"sfen": board.sfen(), "fen": board.fen(), "moves": "3d3c"}
    path = tmp_path / "book"
    path.write_text(lines.get(form) or format_game(Game.from_board(board), form), "utf-16")
    assert list(read_openings(path, "yokai5x6")) == [board]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3d3c\n3d3b\n", "line 2"),
        ("\n", "book.txt"),
        ("position sfen 4k/5/4P/5/5/K4 b G 1 moves G*1b", "opening 1 is a finished game"),
    ],
)
def test_bad_openings_are_refused_before_play(yokai, book, out, text, cause):
    book.write_text(text)
    result = yokai("match", "--openings", book, "--out", out)
    assert (result.exit_code, out.exists()) == (1, False)
    assert cause in result.stderr


def test_a_stored_match_keeps_its_openings_when_it_is_extended(yokai, out):
    """The sample was judged by an earlier network, and its last game is taken away here."""
    shutil.copytree(SAMPLE, out)
    before = stored_games(out)
    lines = (out / "games.jsonl").read_bytes().splitlines(keepends=True)
    (out / "games.jsonl").write_bytes(b"".join(lines[:3]))
    result = yokai(
        "match", "name=a", "name=b nodes=100", "--nodes", 500, "--rounds", 3, "--out", out
    )
    assert result.exit_code == 0, result.output
    starts = [tuple(game["moves"][: game["opening_plies"]]) for game in stored_games(out)]
    assert starts[3] == starts[2] == tuple(before[3]["moves"][:4])
    assert starts[4] == starts[5] and len(set(starts)) == 3


def test_whole_games_serve_as_openings_once_they_are_cut(yokai, book, out):
    records = list(load_results(SAMPLE).records())[::2]
    book.write_text("".join(format_game(record.game(), "pgn") for record in records))
    engines = scripted.argument("a"), scripted.argument("b")
    cut = ["--openings", book, "--opening-plies", 6, "--max-plies", 7]
    assert yokai("match", *engines, *cut, "--rounds", 3, "--out", out).exit_code == 0
    starts = [tuple(game["moves"][: game["opening_plies"]]) for game in stored_games(out)[::2]]
    assert starts == [record.moves[:6] for record in (*records, records[0])]


def test_a_bad_opening_can_be_skipped(yokai, book, out):
    book.write_text("1a1a\n3d3c\n")
    engines = scripted.argument("a"), scripted.argument("b")
    words = *engines, "--openings", book, "--rounds", 1, "--max-plies", 4, "--out", out
    assert "line 1" in yokai("match", *words).stderr and not out.exists()
    assert "skipped game 1" in yokai("match", *words, "--skip-bad").stderr
    assert [str(game.moves[0]) for game in load_results(out).records()] == ["3d3c"] * 2


def test_a_start_may_be_a_file_beside_the_tournaments(yokai, tmp_path, out):
    (tmp_path / "start.txt").write_text("3d3c\n")
    (tmp_path / "event.toml").write_text('start = "start.txt"\nfrom = "kif"\nopening-plies = 0\n')
    engines = scripted.argument("a"), scripted.argument("b")
    words = "--config", tmp_path / "event.toml", "--rounds", 1, "--max-plies", 4, "--out", out
    assert yokai("match", *engines, *words).exit_code == 0
    starts = {game.sfen for game in load_results(out).records()}
    assert starts == {"sgkgs/5/1pPp1/1P1P1/5/SGKGS w P 2"}
