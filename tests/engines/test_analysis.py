"""Analysis that is streamed and stopped, with threads and with asyncio."""

import asyncio
from dataclasses import replace
from itertools import islice

import pytest
from support import scripted

from notation import Board
from yokai_tools.engines import EngineError, EngineSpec, TimeControl, open_engine, open_engine_async

PROTOCOLS = ["usi", "uci", "xboard"]
DAY = TimeControl(movetime=80_000)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_an_analysis_is_streamed_and_stopped(protocol):
    board = Board()
    with open_engine(EngineSpec(protocol=protocol)) as engine:
        for limit in (None, DAY):
            with engine.analysis(board, limit, multipv=2) as analysis:
                seen = list(islice(analysis, 4))
            assert seen[0].depth == seen[1].depth < seen[2].depth
            assert [line.multipv for line in seen[:2]] == [1, 2] or protocol == "xboard"
            best, second = analysis.lines
            assert best.score >= second.score and board.is_legal(analysis.wait().move)
        assert [line.depth for line in engine.analysis(board, TimeControl(depth=2))][-1] == 2
        forgotten = engine.analysis(board)
        assert engine.play(board, TimeControl(depth=2)).depth == 2
        assert forgotten.wait().seconds > 0
        engine.analysis(board)


def test_a_book_is_closed_only_for_analysis():
    limit = TimeControl(movetime=0.01)
    with open_engine() as engine:
        assert [bool(line.nodes) for line in engine.analyse(Board(), limit, multipv=2)] == [
            True
        ] * 2
        assert not engine.play(Board(), limit).nodes


def test_a_finished_game_has_nothing_to_stream():
    board = Board(sfen="4k/5/4P/5/5/K4 b G 1")
    board.push_usi("G*1b")
    with open_engine(scripted.spec("e")) as engine, engine.analysis(board) as analysis:
        assert list(analysis) == [] and analysis.wait().move is None


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_crash_reaches_the_reader(protocol, tmp_path):
    spec = scripted.spec("e", protocol=protocol, fault="crash", once=tmp_path / "once")
    with open_engine(spec) as engine:
        with pytest.raises(EngineError, match="e exited with status 3"):
            list(engine.analysis(Board()))
        assert next(engine.analysis(Board())).depth == 3


def test_an_engine_that_will_not_stop_is_an_error():
    with open_engine(scripted.spec("e", fault="deaf-to-stop")) as engine:
        engine.spec = replace(engine.spec, timeout=0.1)
        with pytest.raises(EngineError, match="did not stop"), engine.analysis(Board()) as analysis:
            next(analysis)


def test_asyncio_streams_cancels_and_takes_turns():
    async def main():
        async with await open_engine_async() as engine:
            with await engine.analysis(Board()) as analysis:
                async for line in analysis:
                    if line.depth >= 3:
                        analysis.stop()
            assert (await analysis.wait()).depth >= 3
            for seconds in (0, 0.05):
                with pytest.raises(TimeoutError):
                    await asyncio.wait_for(engine.analyse(Board(), DAY), seconds)
            reply, lines = await asyncio.gather(
                engine.play(Board(), TimeControl(depth=5)),
                engine.analyse(Board(), TimeControl(depth=3), multipv=2),
            )
            assert reply.depth == 5 and [line.depth for line in lines] == [3, 3]
            with pytest.raises(EngineError, match="no option"):
                await engine.configure({"Nonsense": 1})

    asyncio.run(main())


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_line_is_timed_when_it_arrives_and_not_when_it_is_read(protocol):
    with open_engine(EngineSpec(protocol=protocol)) as engine:
        analysis = engine.analysis(Board(), TimeControl(depth=3))
        reply = analysis.wait()
        times = [line.seconds for line in analysis]
    assert 0 < times[0] <= times[-1] <= reply.seconds
