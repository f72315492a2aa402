import sys

import pytest

from yokai_tools.match import EngineSpec, MatchError, TimeControl
from yokai_tools.players.spec import find_command
from yokai_tools.players.time_control import Clock


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("./engine --level=3 'a b'", EngineSpec(["./engine", "--level=3", "a b"])),
        ("env LEVEL=3 engine", EngineSpec(["env", "LEVEL=3", "engine"])),
        ("cmd=python e.py name=my engine", EngineSpec(["python", "e.py"], name="my engine")),
        ("cmd='python e.py' args='-x 1'", EngineSpec(["python", "e.py", "-x", "1"])),
        ("e -x proto=UCI dir=d", EngineSpec(["e", "-x"], protocol="uci", directory="d")),
        (
            "option.Move Overhead=5 option.A=x=y",
            EngineSpec(options={"Move Overhead": "5", "A": "x=y"}),
        ),
        ("tc=1:30+0.5 depth=4", EngineSpec(limit=TimeControl(time=90, increment=0.5, depth=4))),
        ("movetime=50ms ponder=on", EngineSpec(limit=TimeControl(movetime=0.05), ponder=True)),
    ],
)
def test_engine_words(text, expected):
    assert EngineSpec.parse(text) == expected


def test_a_path_with_blanks_needs_no_quotes(tmp_path):
    path = tmp_path / "my engine"
    path.touch()
    assert EngineSpec.parse(str(path)).command == (str(path),)
    assert EngineSpec.parse(f"cmd='{path}' name=x").command == (str(path),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("cmd=e nmae=x", "nmae"),
        ("cmd=e proto=ucci", "ucci"),
        ("name=a name=b", "twice"),
        ("cmd='e", "quotation"),
        ("option.Hash name=x", "needs a value"),
        ("tc=fast", "not a time"),
        ("tc=0", "needs some time"),
        ("nodes=0", "1 or more"),
        ("tc=1+1 byoyomi=1", "not both"),
        ("tc=1 movetime=1", "cannot be combined"),
        ("name='a\nb'", "one line"),
    ],
)
def test_bad_engine_words(text, cause):
    with pytest.raises(MatchError, match=cause):
        EngineSpec.parse(text)


def test_our_engine_is_found_off_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    for spec in (EngineSpec(), EngineSpec.parse("yokai-engine")):
        assert find_command(spec) == [sys.executable, "-P", "-m", "usi_engine"]


def test_the_margin_is_lent_once_on_a_running_clock():
    clock = Clock(TimeControl(time=1, increment=0.5), margin=0.25)
    assert clock.allowance == 1.75
    clock.charge(1.75)
    assert (clock.remaining, clock.budget, clock.allowance) == (0, 0.25, 0.5)


def test_byoyomi_is_not_saved_up():
    clock = Clock(TimeControl(time=1, byoyomi=2), margin=0)
    clock.charge(2)
    clock.charge(0.5)
    assert (clock.remaining, clock.allowance) == (0, 2)
