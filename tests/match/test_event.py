"""Events whose field changes, through the command line."""

import json
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest
from support import scripted
from support.scripted_match import start_match, stored_games
from support.shell_engines import install, install_broken

from notation import read_games

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the engines are shell scripts")


class Cup:
    """A folder with the engines, the tournament file and the results."""

    def __init__(self, folder, yokai):
        self.folder, self._yokai, self._record = folder, yokai, b""
        folder.mkdir()
        self.add('out = "out"\nopening-plies = 0\nrounds = 1\n[defaults]\nnodes = 1\nproto = "usi"')

    @property
    def file(self):
        return self.folder / "cup.toml"

    @property
    def out(self):
        return self.folder / "out"

    def add(self, text):
        with self.file.open("a") as stream:
            stream.write(text + "\n")

    def enter(self, name, strength, more=""):
        install(self.folder / name, strength)
        self.add(f'[[engine]]\nname = "{name}"\ncmd = "./{name}"\n{more}')

    def run(self, *words):
        """The summary. Whatever happens, the record only grows."""
        result = self._yokai("match", "--config", self.file, "--json", *words)
        assert result.exit_code == 0, result.output
        record = (self.out / "games.jsonl").read_bytes()
        assert record.startswith(self._record)
        self.new = [json.loads(line) for line in record[len(self._record) :].splitlines()]
        self._record, self.summary, self.said = record, json.loads(result.stdout), result.stderr
        assert len(list(read_games(self.out / "games.pgn"))) == self.summary["games"]
        return " ".join(
            f"{s['rank']}.{s['name']}:{s['points']:g}" for s in self.summary["standings"]
        )

    def refusal(self, *words):
        before = {path: path.read_bytes() for path in self.out.iterdir()}
        result = self._yokai("match", "--config", self.file, *words)
        assert result.exit_code == 1, result.output
        assert before == {path: path.read_bytes() for path in self.out.iterdir()}
        return result.stderr

    def new_pairs(self):
        return sorted(entry["first"] + entry["second"] for entry in self.new if "first" in entry)


@pytest.fixture
def cup(tmp_path, yokai):
    cup = Cup(tmp_path / "cup", yokai)
    cup.enter("a", 4)
    cup.enter("b", 2)
    return cup


def test_a_whole_event(cup, tmp_path):
    cup.enter("c", 3)
    assert cup.run("--event", "Yōkai Cup", "--site", "Tōno") == "1.a:4 2.c:2 3.b:0"

    # A late entrant plays only its own games.
    hold = tmp_path / "hold.log"  # A log's coming and going is no change to the engine.
    cup.enter("d", 5, f'env = {{ HOLD = "{hold}", AUTHOR = "Tengu" }}')
    assert cup.run() == "1.d:6 2.a:4 3.c:2 4.b:0"
    assert cup.new_pairs() == ["ad", "bd", "cd", "da", "db", "dc"]

    # A broken one stops the event, unless it is to forfeit.
    cup.enter("e", 0)
    install_broken(cup.folder / "e")
    assert "e exited with status 1 (no licence)" in cup.refusal()
    assert cup.run("--keep-going") == "1.d:8 2.a:6 3.c:4 4.b:2 5.e:0"
    assert cup.summary["reasons"]["forfeit"] == 8 and "e forfeits its games" in cup.said
    assert [row["crashes"] for row in cup.summary["standings"]] == [0, 0, 0, 0, 8]
    assert cup.run("--withdraw", "e") == "1.d:8 2.a:6 3.c:4 4.b:2 5.e:0"

    # A new build is refused until its games are replayed.
    install(cup.folder / "b", 6, "Shell 2.0")
    assert "b has changed since its earlier games (its program differs" in cup.refusal()
    assert cup.run("--replay", "b") == "1.b:6 2.d:6 3.a:4 4.c:2 5.e:0"
    assert cup.new_pairs() == ["ab", "ba", "bc", "bd", "cb", "db"]

    assert cup.run("--disqualify", "a") == "1.b:4 2.d:4 3.c:2 4.e:0"
    assert [entry["decision"] for entry in cup.new] == ["disqualify"]

    # The second round is killed in its first game with d.
    hold.touch()
    with start_match("--config", cup.file, "--rounds", 2, "--timeout", 60) as runner:
        scripted.wait_until(Path(f"{hold}.reached").exists)
        runner.kill()
    hold.unlink()
    assert cup.run() == "1.b:6 2.d:4 3.c:2 4.e:0"

    cup.folder = cup.folder.rename(tmp_path / "moved")
    assert cup.run("--rounds", 2) == "1.b:8 2.d:6 3.c:2 4.e:0"
    assert cup.new_pairs() == ["bd", "cd", "db", "dc"]

    # The best two play a final, which the runner-up's new build wins.
    cup.add('[[stage]]\nrounds = 2\nadvance = 2\n[[stage]]\nformat = "knockout"\nname = "Final"')
    install(cup.folder / "b", 1, "Shell 3.0")
    assert cup.run("--allow-changed") == "1.d:8 2.b:8 3.c:2 4.e:0"
    [final] = cup.summary["stages"][1]["bracket"][0]["ties"]
    assert (final["engines"], final["points"], final["winner"]) == (["b", "d"], [0, 2], "d")
    decisions = " ".join(f"{d['decision']}:{d['engine']}" for d in cup.summary["decisions"])
    assert decisions == "join:d join:e withdraw:e replay:b disqualify:a allow_changed:b"

    games = [entry for entry in stored_games(cup.out) if entry.get("first") == "b"]
    assert len({game["fingerprints"][0] for game in games}) == 3
    *_, last = read_games(cup.out / "games.pgn")
    tags = [last.headers[tag] for tag in ("Event", "Site", "Stage", "WhiteAuthor", "BlackVersion")]
    assert tags == ["Yōkai Cup", "Tōno", "Final", "Tengu", "3.0"]
    assert cup.run() == "1.d:8 2.b:8 3.c:2 4.e:0" and not cup.new


def test_a_changed_file_is_named_but_a_log_may_grow(cup):
    for name in ("net.bin", "c.log"):
        (cup.folder / name).write_text("one")
    cup.enter("c", 3, 'args = "--keep c.log"\noptions = { EvalFile = "net.bin" }')
    cup.run()
    (cup.folder / "c.log").write_text("one more")
    cup.run()
    (cup.folder / "net.bin").write_text("two")
    assert "c has changed since its earlier games (the file of its option EvalFile" in cup.refusal()
    cup.run("--allow-changed")
    assert cup.run() == "1.a:4 2.c:2 3.b:0"


def test_a_copy_resumes_but_another_working_folder_is_a_change(cup, tmp_path):
    cup.run()
    cup.folder = shutil.copytree(cup.folder, tmp_path / "copy")
    assert cup.run("--rounds", 2) == "1.a:4 2.b:0"
    cup.add(f'dir = "{tmp_path}"')
    assert "other settings for b (engine 2 directory was" in cup.refusal()


def test_another_limit_is_never_pooled(cup):
    cup.run()
    cup.add("nodes = 2")
    assert "engine 2 limit was" in cup.refusal("--allow-changed")
    cup.run("--replay", "b")
    assert cup.new[-1]["limits"] == ["nodes=2", "nodes=1"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--withdraw", "z"], "cannot withdraw 'z': the engines are 'a', 'b'"),
        (["--withdraw", "a", "--replay", "a"], "cannot both withdraw and replay a"),
        (["name=a", "name=c"], "b is entered in"),
        (["--format", "swiss"], "format was"),
    ],
)
def test_a_mistaken_order_changes_nothing(cup, words, cause):
    cup.run()
    assert cause in cup.refusal(*words)


def test_nobody_joins_a_knockout_but_the_victim_of_a_disqualified_engine_plays_on(cup):
    cup.enter("c", 3)
    cup.enter("d", 5)
    assert cup.run("--format", "knockout") == "1.d:4 2.c:2 3.a:0 3.b:0"
    assert cup.run("--format", "knockout", "--disqualify", "d") == "1.a:2 2.c:2 3.b:0"
    cup.enter("e", 1)
    assert "e cannot join a knockout that has begun" in cup.refusal("--format", "knockout")


@pytest.mark.parametrize("more", ["entrant", "rounds"])
def test_a_replay_resumes_only_until_it_has_once_been_finished(cup, more):
    def interrupted(*words):
        cup.run(*words)
        record = cup.out / "games.jsonl"
        cup._record = b"".join(record.read_bytes().splitlines(keepends=True)[:-1])
        record.write_bytes(cup._record)

    cup.run()
    interrupted("--replay", "a")
    cup.run("--replay", "a")
    assert cup.new_pairs() == ["ba"]
    words = ["--rounds", 2] if more == "rounds" else []
    if more == "entrant":
        cup.enter("c", 3)
    interrupted(*words)
    cup.run(*words, "--replay", "a")
    assert sum("a" in pair for pair in cup.new_pairs()) == 4


def test_a_withdrawn_engine_is_not_drawn_into_a_knockout_that_is_redrawn(cup):
    for name, strength in (("c", 3), ("d", 5), ("e", 1), ("f", 0)):
        cup.enter(name, strength)
    cup.add('[[stage]]\nadvance = 4\n[[stage]]\nformat = "knockout"')
    cup.run()
    cup.run("--withdraw", "e", "--disqualify", "d")
    semi_finals = cup.summary["stages"][1]["bracket"][0]["ties"]
    assert [tie["engines"] for tie in semi_finals] == [["a", "f"], ["c", "b"]]


def test_a_replay_in_a_swiss_has_the_same_opponents(cup):
    cup.enter("c", 3)
    cup.enter("d", 5)
    cup.run("--format", "swiss", "--rounds", 2)
    before = [pair for pair in cup.new_pairs() if "b" in pair]
    install(cup.folder / "b", 6)
    assert cup.run("--format", "swiss", "--rounds", 2, "--replay", "b").startswith("1.b:4")
    assert cup.new_pairs() == before


def test_unnamed_engines_are_known_in_any_order_and_ours_never_joins_unasked(yokai, out, tmp_path):
    one, two, three = (install(tmp_path / f"e{n}", n) for n in (1, 2, 3))

    def standings(*words):
        usual = ["--nodes", 1, "--rounds", 1, "--opening-plies", 0, "--out", out, "--json"]
        summary = json.loads(yokai("match", *words, *usual).stdout)
        return [(row["name"], row["points"]) for row in summary["standings"]]

    assert standings(one, two) == [("Shell 1.0 #2", 2), ("Shell 1.0", 0)]
    assert standings(one, "--withdraw", "Shell 1.0 #2") == standings(two, one)
    assert standings(three, one)[:2] == [("Shell 1.0 #2", 2), ("Shell 1.0 #3", 2)]


@pytest.mark.parametrize(("pause", "tc"), [(4, "3"), (2.5, "600")])
def test_a_suspended_runner_replays_its_games_and_nobody_loses_on_time(cup, tmp_path, pause, tc):
    hold = tmp_path / "hold"
    hold.touch()
    cup.add(f'env = {{ HOLD = "{hold}" }}')
    words = ["--config", cup.file, "--tc", tc, "--concurrency", 2, "--json"]
    with start_match(*words) as runner:
        scripted.wait_until(Path(f"{hold}.reached").exists)
        runner.send_signal(signal.SIGSTOP)
        time.sleep(pause)
        hold.unlink()
        runner.send_signal(signal.SIGCONT)
        assert "was interrupted, and starts over" in runner.communicate(timeout=60)[1]
    games = stored_games(cup.out)
    assert [game["reason"] for game in games] == ["resign"] * 2
    assert max(seconds for game in games for seconds in game["times"]) < pause


def test_a_missing_engine_forfeits_and_is_watched_once_it_is_there(cup):
    cup.add('[[engine]]\nname = "c"\ncmd = "sh c"')
    assert cup.run("--keep-going") == "1.a:4 2.b:2 3.c:0"
    install(cup.folder / "c", 3)
    assert cup.run() == "1.a:4 2.b:2 3.c:0" and "c can start now; --replay" in cup.said
    install(cup.folder / "c", 5)
    assert "c has changed since its earlier games (its script differs)" in cup.refusal()
    assert cup.run("--replay", "c") == "1.c:4 2.a:2 3.b:0"
    (cup.folder / "c").unlink()
    assert cup.run("--keep-going", "--rounds", 2) == "1.a:6 2.c:4 3.b:2"
