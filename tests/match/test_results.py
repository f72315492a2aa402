"""`yokai results`."""

import json
import shutil
from pathlib import Path

import pytest

SAMPLE = Path(__file__).with_name("folder_version_1")


def as_cutechess(number, white, black, result, first_move, remark, termination=None):
    tags = {"Event": "Club night", "Site": "?", "Date": "2024.05.01", "Round": number}
    tags |= {"White": white, "Black": black, "Result": result, "PlyCount": 3}
    tags |= {"Termination": termination, "TimeControl": "40/60", "Variant": "gorogoro"}
    head = "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items() if value)
    moves = f"1. {first_move} {{book}} Kc5 {{-0.31/7 0.12s}} 2. Gb2 {{+0.25/8 0.10s, {remark}}}"
    return f"{head}\n{moves} {result}\n\n"


CLUB = [
    as_cutechess(1, "x", "y", "1-0", "Kc2", "Black loses on time", "time forfeit"),
    as_cutechess(2, "y", "x", "1/2-1/2", "Kc2", "Draw by adjudication", "adjudication"),
    as_cutechess(3, "x", "y", "1-0", "Se2", "Black disconnects", "abandoned"),
    as_cutechess(4, "y", "x", "0-1", "Se2", "White resigns"),
    as_cutechess(5, "x", "y", "*", "Sa2", "No result", "unterminated"),
]


@pytest.fixture
def results(yokai, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def summary(*words):
        result = yokai("results", *words, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return summary


def test_a_folder_and_its_pgn_give_the_json_of_the_match(yokai, results, out):
    shutil.copytree(SAMPLE, out)
    words = ["name=a", "name=b nodes=100", "--nodes", 500, "--rounds", 2, "--out", out]
    played = json.loads(yokai("match", *words, "--event", "Cup", "--json").stdout)
    before = {path: path.read_bytes() for path in out.iterdir()}
    from_folder = results(out / "games.pgn", out, out / "games.jsonl")
    from_pgn = results(out / "games.pgn")
    assert Path(from_folder["report"]).read_text("utf-8").startswith("<!DOCTYPE html>")
    assert from_folder | {"report": ""} == played | {"report": ""}
    assert from_pgn | {"report": "", "engines": []} == played | {"report": "", "engines": []}
    assert before == {path: path.read_bytes() for path in out.iterdir()}


def test_cutechess_games_are_paired_by_their_openings(results, caplog):
    Path("club.pgn").write_text("".join(CLUB))
    summary = results("club.pgn")
    assert summary["reasons"] == {"time": 1, "adjudication": 1, "crash": 1, "resign": 1}
    assert (summary["event"], summary["site"]) == ("Club night", "")
    assert summary["pairings"][0]["pairs"] == [0, 0, 0, 1, 1]
    assert summary["engines"][0]["limit"] == "40/60"
    assert "left out 1 games" in caplog.text


def test_an_sprt_of_stored_games_says_why_it_has_no_verdict(yokai, results):
    stall = as_cutechess(2, "y", "x", "0-1", "Kc2", "White's connection stalls", "abandoned")
    for other, code, cause in ((stall, 1, "y crashed"), (CLUB[0], 4, "count only in pairs")):
        Path("club.pgn").write_text(CLUB[0] + other)
        result = yokai("results", "club.pgn", "--sprt", "0,5")
        assert result.exit_code == code and cause in result.stdout


def test_a_mix_in_which_not_all_have_met_is_ranked_by_rating(results):
    games = [as_cutechess(1, "z", "a", "1-0", "Kc2", "Black resigns")] * 2
    Path("more.pgn").write_text("".join(games))
    summary = results(SAMPLE, "more.pgn", "--variant", "yokai5x6")
    table = [(row["rank"], row["name"], row["points"]) for row in summary["standings"]]
    assert table == [(1, "z", 2), (2, "a", 3.5), (3, "b", 0.5)]
    assert (summary["tiebreaks"], summary["games"], summary["duplicates"]) == (["rating"], 6, 1)


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        (CLUB[0], [SAMPLE], "cannot be pooled"),
        (CLUB[4], [], "no finished game"),
        (CLUB[0].replace("Gb2", "Gb5"), [], "club.pgn, line"),
        (CLUB[0], ["missing.pgn"], "cannot read missing.pgn"),
        (CLUB[0], ["."], "holds no match"),
    ],
)
def test_bad_sources_are_named(yokai, results, text, more, cause):
    Path("club.pgn").write_text(text)
    result = yokai("results", "club.pgn", *more)
    assert (result.exit_code, Path("yokai-results.html").exists()) == (1, False)
    assert cause in result.stderr
