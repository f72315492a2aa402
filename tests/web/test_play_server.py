"""The server of `yokai gui`, through its socket."""

import asyncio
import contextlib
import functools
import socket
import threading

import aiohttp
import pytest
from click.testing import CliRunner
from support import scripted

from yokai_tools.cli import main
from yokai_tools.engines import EngineSpec
from yokai_tools.web.play import session, site
from yokai_tools.web.play.guests import meet_guests
from yokai_tools.web.server import answers_to

START = {"variant": "yokai5x6", "sfen": "sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1"}
ANALYSE = {"ask": "analyse", **START, "seconds": 600, "count": 1}


@contextlib.asynccontextmanager
async def connected(guests=None):
    async with (
        asyncio.timeout(60),
        site.serving(guests or {}, "127.0.0.1", 0) as address,
        aiohttp.ClientSession(address) as client,
        client.ws_connect("/messages") as tab,
    ):
        yield client, tab, (await tab.receive_json())["ready"]


async def ask(tab, number, **question):
    await tab.send_json({"id": number, **question})
    return await ending(tab, number)


async def ending(tab, number):
    while "news" in (message := await tab.receive_json()) or message["id"] != number:
        pass
    return message


def run(test):
    """pytest runs no coroutine by itself."""
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


@run
async def test_other_sites_names_and_paths_are_refused():
    async with connected() as (client, _, _):
        assert (await client.get("/")).status == 200
        assert (await client.get("/", headers={"Host": "elsewhere.example"})).status == 403
        assert (await client.get("/site.py")).status == 404
        for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await client.ws_connect("/messages", origin=origin)


def test_beyond_loopback_only_this_computers_names_are_answered():
    ours = ["192.0.2.7:8766", "[2001:db8::7]:8766", socket.gethostname(), "localhost"]
    assert all(answers_to(name, "0.0.0.0", "0.0.0.0") for name in ours)
    assert not answers_to(f"{socket.gethostname()}.elsewhere.example", "0.0.0.0", "0.0.0.0")
    assert not answers_to(ours[0], "127.0.0.1", "127.0.0.1", is_public=True)
    assert answers_to("club.example", "0.0.0.0", "0.0.0.0", is_public=True)


@run
async def test_no_question_can_name_a_program(tmp_path):
    async with connected() as (_, tab, _):
        engine = " ".join(scripted.command(pids=tmp_path))[:200]
        assert "command line" in (await ask(tab, 1, ask="move", engine=engine, **START))["error"]
        assert "no such question" in (await ask(tab, 2, ask="quit", **START))["error"]
    assert not list(tmp_path.iterdir())


@run
async def test_a_bad_or_huge_message_or_a_tab_too_many_is_turned_away(monkeypatch, caplog):
    async with connected() as (client, tab, _):
        for text in ("[", "[" * 100_000, "3", '{"id": []}', " " * (site.LARGEST_MESSAGE + 1)):
            async with client.ws_connect("/messages") as other:
                await other.receive()
                with contextlib.suppress(ConnectionError):
                    await other.send_str(text)
                assert (await other.receive()).type is not aiohttp.WSMsgType.TEXT
        monkeypatch.setattr(site, "MOST_TABS", 1)
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await client.ws_connect("/messages")
        assert "answer" in await ask(tab, 1, ask="position", **START)
    assert not caplog.records


@run
async def test_a_stop_the_next_search_and_a_closed_tab_each_end_a_search(monkeypatch):
    ended, answer = threading.Semaphore(0), session.Thinker.answer
    monkeypatch.setattr(session.Thinker, "answer", lambda *all: (answer(*all), ended.release())[0])
    async with connected() as (_, tab, _):
        for number, ender in enumerate(({"stop": 0}, {**ANALYSE, "id": 9, "ask": "none"}, None)):
            await tab.send_json({"id": number, **ANALYSE})
            while (await tab.receive_json())["id"] != number:
                pass
            assert not ended.acquire(blocking=False)
            await (tab.send_json(ender) if ender else tab.close())
            assert await asyncio.to_thread(ended.acquire, timeout=30)


@run
async def test_a_guest_plays_fails_in_private_and_is_started_again(capsys):
    nameless = scripted.command(identity="", variants="gorogoro", fault="illegal", at=2, seed="key")
    guests = meet_guests([EngineSpec(nameless, protocol="usi")] * 2)
    async with connected(guests) as (_, tab, offer):
        first, second = offer["guests"]
        assert (first["boards"], second["name"]) == (["5x6"], f"{first['name']} (2)")
        move = {"ask": "move", "engine": first["name"], **START}
        replies = [await ask(tab, number, **move) for number in range(3)]
    assert ["answer" in reply for reply in replies] == [True, False, True]
    assert "key" not in str([offer, replies]) and "illegal" in capsys.readouterr().err


@run
async def test_a_new_table_is_used_at_once(monkeypatch, tmp_path):
    made = []
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path))
    monkeypatch.setattr(session, "solve", lambda path, threads, progress: path.touch())
    monkeypatch.setattr(session.Thinker, "answer", lambda thinker, *_: made.append(thinker) or {})
    async with connected() as (_, tab, _):
        for number, name in enumerate(("move", "move", "solve", "move")):
            assert "answer" in await ask(tab, number, ask=name)
    assert made[0] is made[1] is not made[2]


def test_a_missing_engine_or_a_taken_port_is_named():
    result = CliRunner().invoke(main, ["gui", "./no-such-engine", "--no-open"])
    assert result.exit_code == 1 and "no-such-engine was not found" in result.stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["gui", "--no-open", f"--port={taken.getsockname()[1]}"])
    assert result.exit_code == 1 and "Choose another --host or --port" in result.stderr
