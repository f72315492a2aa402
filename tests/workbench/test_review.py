"""What a review finds and writes, with our engine and with others."""

from pathlib import Path
from random import Random

import pytest
from support import scripted
from support.solved import table, table_home  # noqa: F401

from notation import Board, Game, Move, Score, read_games, write_games
from yokai_tools.analysis.annotation import annotate
from yokai_tools.analysis.judgement import judge_move
from yokai_tools.analysis.lines import PlainLine

# G*1b and G*2b mate. The first player is far ahead after any move.
WON = "4k/5/3PP/5/SS3/K4 b 3G 1"
# The first player is far behind, and after some moves is mated by G*5e.
LOST = "3gk/2gss/5/p4/5/K4 b Pg2s 1"


def record(sfen, *moves, name="game.pgn", variant="gorogoro"):
    game = Game(variant, sfen)
    game.add_line(moves)
    write_games(name, [game])
    return name


def review_of(game, played, best, better="2d2c 2a2b", exact=False):
    board, move = game.board(), game.next().move
    lines = [PlainLine(played, (move,))]
    lines.append(PlainLine(best, tuple(Move.from_usi(m, board.variant) for m in better.split())))
    return judge_move(board, *lines, exact=exact)


def opening():
    game = Game()
    game.add_line(["3d3c"])
    return game


@pytest.mark.parametrize(
    ("played", "best", "exact", "verdict"),
    [
        (Score(2500), Score(mate=1), False, ("inaccuracy", True, False)),
        (Score(2500), Score(mate=15), False, (None, False, False)),
        (Score(mate=5), Score(mate=1), False, ("inaccuracy", True, False)),
        (Score(mate=17), Score(mate=15), False, (None, False, False)),
        (Score(mate=-2), Score(-2500), False, ("inaccuracy", False, True)),
        (Score(mate=-2), Score(mate=-30), False, ("inaccuracy", False, True)),
        (Score(mate=-2), Score(mate=-4), False, (None, False, False)),
        (Score(mate=-2), Score(900), False, ("blunder", False, True)),
        (Score(mate=-10), Score(-1973), False, (None, False, False)),
        (Score(mate=-10), Score(-200), False, ("blunder", False, True)),
        (Score(mate=-22), Score(mate=-70), True, ("mistake", False, False)),
        (Score(mate=-60), Score(mate=-70), True, ("inaccuracy", False, False)),
        (Score(mate=-72), Score(mate=-76), True, ("inaccuracy", False, False)),
        (Score(mate=-76), Score(mate=-78), True, (None, False, False)),
        (Score(mate=19), Score(mate=9), True, ("inaccuracy", False, False)),
        (Score(mate=25), Score(mate=21), True, (None, False, False)),
        (Score(0), Score(mate=41), True, ("blunder", False, False)),
        (Score(-(10**8)), Score(0), False, ("blunder", False, False)),
    ],
)
def test_judgements(played, best, exact, verdict):
    review = review_of(opening(), played, best, exact=exact)
    name = review.judgement and review.judgement.name
    assert (name, review.missed_mate, review.allowed_mate) == verdict


@pytest.mark.parametrize("engine", [(), ("--engine", "yokai-engine proto=xboard")])
def test_a_mate_that_is_missed_or_allowed_is_flagged_in_a_decided_game(engine, data):
    found = data("analyse", record(WON, "5f4f"), "--depth", 3, *engine)
    (move,) = found["moves"]
    assert move["missed_mate"] and move["judgement"] and move["loss"] < 0.05
    assert found["summary"]["first"]["turning_point"]["best"]["mate"] == 1
    assert found["summary"]["second"]["turning_point"] is None
    allowing, mating = data("analyse", record(LOST, "P*1e", "G*5e"), "--depth", 3, *engine)["moves"]
    assert allowing["allowed_mate"] and allowing["judgement"] and allowing["played"]["mate"] == -2
    assert mating["played"]["mate"] == 1 and not mating["judgement"]


def test_the_text_ends_with_the_turning_point(yokai):
    text = yokai("analyse", record(WON, "5f4f"), "--depth", 3).stdout
    *_, row, reason, first, faults, turn, second = text.splitlines()
    assert "missed a mate; best was G*" in row and "Faults: 1. 5f4f?" in faults
    assert "Turning point: 1. 5f4f?" in turn and turn.endswith("b (wins in 1)")
    assert first.startswith("First player: 0 blunders") and second.startswith("Second player")
    assert reason.strip().startswith("This move misses a chance to give checkmate at once. (G*")
    french = yokai("analyse", "game.pgn", "--depth", 3, "--notation", "french").stdout
    assert "Ce coup manque l'occasion de faire échec et mat tout de suite. (kirin para" in french


def test_with_the_table_the_blunders_are_the_moves_that_change_the_result_or_end_the_defence(
    table,  # noqa: F811
    table_home,  # noqa: F811
    monkeypatch,
    data,
):
    monkeypatch.setenv("YOKAI_HOME", str(table_home))
    chance, changes = Random(3), 0
    for _ in range(6):
        board, expected = Board("dobutsu"), []
        while not board.outcome():
            probe = table.probe(board)
            move = chance.choice(list(probe.moves)[:4])
            board.push(move)
            exposed = board.king(board.turn.opponent) in {m.to_square for m in board.legal_moves}
            changed = probe.moves[move].result != probe.result
            expected.append(changed or (exposed and probe.plies > 6))
            if board.is_repetition(2):
                break
        found = data("analyse", record(None, *board.move_stack, variant="dobutsu"))
        assert [move["judgement"] == "blunder" for move in found["moves"]] == expected
        changes += sum(expected)
    assert changes > 10


@pytest.mark.parametrize("name", ["x.pgn", "x.kifu"])
def test_a_review_replaces_the_last_and_keeps_the_users_own(name, yokai):
    chance, game = Random(1), Game()
    node = game
    for ply in range(14):
        moves = node.board().legal_moves
        played, other = chance.sample(moves, 2)
        parent, node = node, node.add_variation(played, comment="Mistake. Best: tea." * (ply % 2))
        node.nags = ((), (4,), (1, 14))[ply % 3]
        if ply % 4 == 0:
            parent.add_variation(other)
    write_games(name, [game])
    write_games(f"once-{name}", [game])
    texts = set()
    for nodes in (1, 100, 3000):
        assert yokai("analyse", name, "--out", name, "--nodes", nodes).exit_code == 0
        texts.add(Path(name).read_bytes())
    yokai("analyse", f"once-{name}", "--out", f"once-{name}", "--nodes", 3000)
    assert len(texts) == 3 and Path(name).read_bytes() == Path(f"once-{name}").read_bytes()
    (reviewed,) = read_games(name)
    for before, after in zip(game.mainline(), reviewed.mainline(), strict=True):
        assert after.comment.startswith(before.comment)
        assert set(before.nags) <= set(after.nags) or name.endswith("kifu")
        assert {n.move for n in before.parent.variations} <= {
            n.move for n in after.parent.variations
        }


@pytest.mark.parametrize(
    "edit", [lambda end: end.add_variation("4d4c"), lambda end: setattr(end, "comment", "Ah!")]
)
def test_a_line_of_ours_that_the_user_has_worked_on_stays(edit):
    game = opening()
    annotate(game, [review_of(game, Score(-900), Score(0))])
    edit(game.variations[1].end())
    annotate(game, [review_of(game, Score(0), Score(0))])
    assert (game.next().comment, game.next().nags, len(game.variations)) == ("", (), 2)


def test_a_review_by_the_first_release_is_replaced_too():
    game = opening()
    game.add_line(["2d2c", "2a2b"])
    game.next().comment, game.next().nags = (
        "mine\nBlunder. Best: kodama from 2d to 2c,\ncaptures the kodama.",
        (4,),
    )
    annotate(game, [review_of(game, Score(0), Score(0))])
    assert (game.next().comment, game.next().nags, len(game.variations)) == ("mine", (), 1)


@pytest.mark.parametrize("engine", [(), ("--engine", "yokai-engine")])
def test_mirror_twins_share_a_line(engine, data, yokai):
    lines = data("analyse", "--depth", 3, "--lines", 5, *engine)["lines"]
    board = Board()
    firsts = [board.parse_usi(line["pv"][0]) for line in lines]
    assert len({frozenset((move, move.mirror())) for move in firsts}) == 5
    assert [line["twin"] for line in lines] == [
        None if move == move.mirror() else move.mirror().usi() for move in firsts
    ]
    assert "(mirror twin: " in yokai("analyse", "--depth", 2, *engine).stdout
    assert not any(line["twin"] for line in data("analyse", "2d2c", "--depth", 2, *engine)["lines"])


def test_any_engine_gives_the_same_fields(protocol, data):
    engine = ("--engine", scripted.argument("e", protocol=protocol, score="cp 35"))
    ours, theirs = (data("analyse", "--depth", 3, *words) for words in ((), engine))
    assert ours.keys() == theirs.keys() and ours["lines"][0].keys() == theirs["lines"][0].keys()
    assert [line["centipawns"] for line in theirs["lines"]] == [35]
    moves = data("analyse", record(None, "3d3c", "2c2d"), "--depth", 3, *engine)["moves"]
    assert [(move["played"]["centipawns"], move["best"]["centipawns"]) for move in moves] == [
        (-35, 35)
    ] * 2


@pytest.mark.parametrize(("fault", "cause"), [("crash", "status 3"), ("silent", "stalled")])
def test_a_failing_engine_loses_no_finished_review(fault, cause, yokai):
    write_games("x.pgn", [opening()] * 3)
    engine = scripted.argument("e", "timeout=1", fault=fault, at=3)
    result = yokai("analyse", "x.pgn", "--out", "x.pgn", "--depth", 1, "--engine", engine)
    assert result.exit_code == 1 and cause in result.stderr
    assert [bool(game.next().evaluation) for game in read_games("x.pgn")] == [True, False, False]


def test_fairy_stockfish_analyses(fairy, data):
    found = data("analyse", "--variant", "gorogoro", "--engine", fairy, "--depth", 4)
    assert len(found["lines"]) == 3
    (move,) = data("analyse", record(WON, "5f4f"), "--engine", fairy, "--depth", 4)["moves"]
    assert move["best"]["mate"] == 1 and move["missed_mate"]
    taking = ("2c2b", "2a3b", "1d1c", "3b2c")
    game = record(None, *taking, variant="dobutsu")
    assert data("analyse", game, "--engine", fairy, "--depth", 4)["moves"][-1]["allowed_mate"]
