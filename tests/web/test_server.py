import asyncio
import contextlib
import itertools
import json
import re
import shutil
import socket
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from support import scripted
from support.scripted_match import start_match, stored_games
from support.watched import stalled_match

from notation import Board, parse_games
from yokai_tools.cli import main
from yokai_tools.live import watching
from yokai_tools.match import EngineSpec, TimeControl, Tournament, run_tournament
from yokai_tools.web.live.channel import Channel

SECRET = "hunter2"


@contextlib.contextmanager
def request(address, path, method="GET", **headers):
    with contextlib.closing(HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        yield connection.getresponse()


def fetch(*arguments, **headers):
    with request(*arguments, **headers) as response:
        return response.status, response.read().decode()


def next_event(stream, name, accept=bool):
    for line in stream:
        if line == f"event: {name}\n".encode():
            data = json.loads(stream.readline().removeprefix(b"data: "))
            if accept(data):
                return data
    raise AssertionError(f"the stream ended before the {name} event")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A match whose engines have a secret in their commands and environment. One crashes."""
    folder = tmp_path_factory.mktemp("served")
    engines = [
        EngineSpec(
            scripted.command(seed=SECRET, **flags), protocol="usi", environment={"KEY": SECRET}
        )
        for flags in ({"fault": "crash", "at": 2}, {"script": "2c2b"})
    ]
    openings = [Board("dobutsu")]
    tournament = Tournament(
        engines, variant="dobutsu", limit=TimeControl(nodes=1), rounds=1, openings=openings
    )
    run_tournament(tournament, folder)
    with watching(folder, port=0) as address, request(address, "/events") as stream:
        yield folder, address, next_event(stream, "results")


def test_games_are_served_in_each_format(served):
    folder, address, results = served
    game = stored_games(folder)[1]
    assert results["games"] == 2
    assert json.loads(fetch(address, "/games/game-2.json")[1])["moves"] == game["moves"]
    assert [row[2] for row in json.loads(fetch(address, "/games/from-2")[1])] == [game["first"]]
    for suffix in ("pgn", "kif"):
        [read] = parse_games(fetch(address, f"/games/game-2.{suffix}")[1])
        assert [move.usi() for move in read.mainline_moves()] == game["moves"]


def test_nothing_tells_how_an_engine_is_started(served):
    folder, address, results = served
    assert SECRET in (folder / "match.json").read_text("utf-8")
    assert stored_games(folder)[0]["detail"]
    paths = ["/", "/games/from-1", *(f"/games/game-1.{end}" for end in ("json", "pgn", "kif"))]
    said = json.dumps(results) + "".join(fetch(address, path)[1] for path in paths)
    for private in (SECRET, str(scripted.PROGRAM), str(folder), stored_games(folder)[0]["detail"]):
        assert private not in said


def test_no_file_is_served_and_nothing_is_written(served):
    folder, address, _ = served
    before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    paths = ["/match.json", "/report.html", "/games/../match.json", "/games/%2e%2e%2fmatch.json"]
    paths += [f"/games/game-{number}.pgn" for number in (0, 3, -1, "9" * 5000)]
    assert {fetch(address, path)[0] for path in paths} == {404}
    assert {fetch(address, "/", method)[0] for method in ("POST", "PUT", "DELETE")} == {405}
    assert before == {path: path.stat().st_mtime_ns for path in folder.iterdir()}


def test_on_loopback_only_loopbacks_names_are_answered(served):
    assert fetch(served[1], "/", Host="localhost:1")[0] == 200
    for host in ("elsewhere.example", "localhost.example:1", "a:b"):
        assert fetch(served[1], "/", Host=host)[0] == 403
    assert fetch(served[1], "/", Origin=served[1].rstrip("/"))[0] == 200
    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null"):
        assert fetch(served[1], "/", Origin=origin)[0] == 403


def test_a_server_started_first_shows_the_match_and_then_its_end(tmp_path):
    folder, script = tmp_path / "match", ["2c2b", "1a2b", "1d1c", "C*1b"]
    with contextlib.ExitStack() as stack:
        with watching(folder, port=0) as address:
            stream = stack.enter_context(request(address, "/events"))
            with stalled_match(folder, "dobutsu", script):
                game = next_event(stream, "game", lambda game: len(game["moves"]) == 2)
                assert game["moves"] == script[:2]
                with request(address, "/events") as late:
                    assert next_event(late, "game")["moves"] == script[:2]
        assert next_event(stream, "results", lambda results: results["games"] == 2)["total"] == 2


def test_a_spectator_who_falls_behind_gets_only_the_present():
    async def spectate():
        channel = Channel()
        stream = channel.stream()
        await anext(stream)
        channel.publish("run", "unchanged")
        await anext(stream)
        for number in range(1000):
            channel.publish(f"game {number}", number)
            channel.withdraw([f"game {number - 1}"] if number else [])
        channel.close()
        return [events async for events in stream]

    assert asyncio.run(spectate()) == [b"event: game\ndata: 999\n\n"]


def test_a_spectator_who_stops_reading_is_dropped_and_frees_the_seat(monkeypatch, tmp_path):
    from yokai_tools.web.live import site

    channel = Channel()
    monkeypatch.setattr(site, "Channel", lambda: channel)
    monkeypatch.setattr(site, "MOST_SPECTATORS", 1)
    monkeypatch.setattr(site, "_STALLED_SECONDS", 0.05)

    async def spectate():
        async with site.serving(tmp_path, "127.0.0.1", 0) as address, asyncio.timeout(60):

            def status():
                with request(address, "/events") as response:
                    return response.status

            with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as dead:
                dead.sendall(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n")
                await asyncio.to_thread(dead.recv, 1)
                assert await asyncio.to_thread(status) == 503
                for number in itertools.count():
                    channel.publish("results", [number, "x" * 500_000])
                    if await asyncio.to_thread(status) == 200:
                        return

    asyncio.run(spectate())


def test_a_damaged_record_is_named_and_shown_when_mended(served, tmp_path, capfd):
    shutil.copytree(served[0], tmp_path, dirs_exist_ok=True)
    games, said = tmp_path / "games.jsonl", []
    whole = games.read_bytes()
    games.write_bytes(b"{damaged\n" + whole)
    with watching(tmp_path, port=0) as address, request(address, "/events") as stream:
        scripted.wait_until(lambda: said.append(capfd.readouterr().err) or "\n" in "".join(said))
        games.write_bytes(whole)
        assert next_event(stream, "results", lambda results: results["games"] == 2)
    assert "line 1" in "".join(said) and "Traceback" not in "".join(said)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "watching.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert "Our first event" in (tmp_path / "games.html").read_text(encoding="utf-8")


def test_match_live_serves_while_it_plays(tmp_path):
    gate = tmp_path / "gate"
    engines = scripted.argument("a", fault="stall", until=gate), scripted.argument("b")
    flags = ["--variant=dobutsu", "--tc=600", "--rounds=1", "--opening-plies=0", "--port=0"]
    with start_match(*engines, *flags, "--live", "--out", tmp_path / "match") as match:
        try:
            address = match.stderr.readline().split()[-1]
            with request(address, "/events") as stream:
                assert next_event(stream, "game")["first"] == "a"
        finally:
            gate.touch()
        assert match.wait(60) == 0
    with pytest.raises(ConnectionError):
        fetch(address, "/")


def test_a_port_in_use_is_refused_before_any_game(served, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = f"--port={taken.getsockname()[1]}"
        for words in (["watch", str(served[0])], ["match", "--live", f"--out={tmp_path / 'new'}"]):
            result = CliRunner().invoke(main, [*words, port])
            assert result.exit_code == 1 and "Choose another --host or --port" in result.stderr
    assert not (tmp_path / "new").exists()


def test_a_folder_without_a_match_is_refused(tmp_path):
    result = CliRunner().invoke(main, ["watch", str(tmp_path)])
    assert result.exit_code == 1 and "holds no match" in result.stderr


def test_a_line_that_is_deleted_from_the_record_renumbers_the_games(served, tmp_path):
    folder = shutil.copytree(served[0], tmp_path / "copy")
    _, second = (folder / "games.jsonl").read_bytes().splitlines(keepends=True)
    with watching(folder, port=0) as address:
        assert fetch(address, "/games/game-2.json")[0] == 200
        (folder / "games.jsonl").write_bytes(second)
        assert fetch(address, "/games/game-2.json")[0] == 404
        game = json.loads(fetch(address, "/games/game-1.json")[1])
    assert game["moves"] == json.loads(second)["moves"]
