"""Every sentence of a review is true."""

import re
import subprocess
import sys
from collections import Counter
from random import Random
from typing import get_args

import pytest

from notation import Board, Score, Side
from usi_engine import Engine, Limit
from yokai_tools.analysis.judgement import judge_move, summarise, turning_point
from yokai_tools.analysis.lines import PlainLine, expected_result
from yokai_tools.analysis.reasons import Kind, Reason
from yokai_tools.analysis.review import review_backwards
from yokai_tools.analysis.sentences import LANGUAGES, sentence

ENDINGS = {
    "checkmate": "give checkmate",
    "capture": "capture the koropokkuru",
    "try": "on the far rank",
    "no_moves": "no move left",
    "perpetual_check": "endless checks",
}


class Adviser:
    def __init__(self, variant):
        self.engine = Engine(variant, {"Hash": 1}, on_message=lambda note: None)

    def best_line(self, board):
        return self.engine.analyse(board, Limit(nodes=400))[0]

    def line_of(self, board, move, depth):
        return self.engine.analyse(board, Limit(nodes=400), root_moves=[move])[0]

    def is_exact(self, board):
        return False


def careless_game(variant, chance):
    """Its first plies are there to vary the start, and are not reviewed."""
    board = Board(variant)
    for plies in (chance.randrange(4 * board.variant.ranks), 10):
        board = board.copy(stack=False)
        for _ in range(plies):
            if not board.outcome():
                board.push(chance.choice(board.legal_moves))
    return board if board.move_stack else careless_game(variant, chance)


def pieces_in(words):
    found = re.findall(r"\b(an?|\d) (kodama samurai|super oni|\w+)", words)
    return Counter(name for count, name in found for _ in range(int(count.strip("an") or 1)))


def check(fault, board):
    """Replays the line from `board`, and holds the English sentence against what happens."""
    reason, words, side = fault.reason, sentence(fault.reason), board.turn
    assert reason.line[0] == (fault.best.pv[0] if reason.is_missed else fault.move)
    actor = side if reason.is_missed else side.opponent
    captures, moves_made = {each: Counter() for each in Side}, Counter()
    for move in reason.line:
        if victim := board.piece_at(move.to_square):
            captures[board.turn][victim.type.name] += 1
        moves_made[board.turn] += 1
        board.push(move)
    numbers = [int(number) for number in re.findall(r"\d+", words)] or [1]
    played, best = fault.played.score, fault.best.score
    match reason.kind:
        case "allows_win" | "misses_win":
            winner, ending = board.outcome()
            assert winner is actor and ENDINGS[ending] in words
            assert numbers == [max(moves_made[actor], 1)]
        case "allows_draw":
            assert board.outcome().winner is None
        case "loses_pieces" | "misses_pieces":
            taken, _, price = words.partition("capture")[2].partition("in exchange for only")
            assert pieces_in(taken) == captures[actor] and captures[actor]
            assert pieces_in(price) == captures[actor.opponent]
            assert ("for free" in words) == (not price) and pieces_in(taken) != pieces_in(price)
        case "allows_promotion":
            promoted = board.piece_at(board.peek().to_square)
            assert board.peek().promotion and promoted.side is actor
            assert pieces_in(words) == {promoted.type.unpromoted.name: 1}
        case "allows_check":
            assert board.is_check() and board.turn is side
        case "loses_game":
            assert numbers == [-played.mate // 2]
        case "gives_up_win":
            assert numbers == [(best.mate + 1) // 2] and played.mate is None
        case "hastens_loss" | "delays_win":
            assert numbers[-1] == (abs(best.mate) + 1) // 2
        case "falls_behind":
            assert played < Score(0) and expected_result(best) >= 0.45
        case "gives_up_lead":
            assert best > Score(0) and expected_result(played) <= 0.55
        case _:
            assert played < best


def test_every_claim_of_200_games_happens_on_the_board(tmp_path, monkeypatch):
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path))
    chance, seen = Random(1), Counter()
    for variant in ("yokai5x6", "yokai3x4"):
        adviser = Adviser(variant)
        for _ in range(100):
            board = careless_game(variant, chance)
            for review in review_backwards(adviser, board):
                board.pop()
                assert bool(review.reason) == bool(review.judgement)
                if review.reason:
                    check(review, board.copy())
                    seen[review.reason.ending or review.reason.kind] += 1
    for claim in ("checkmate", "capture", "try", "loses_pieces", "misses_pieces", "allows_check"):
        assert seen[claim] >= 3, seen


def judged(board, played, best):
    def line(score, moves):
        after = board.copy()
        return PlainLine(score, tuple(after.push_usi(move) for move in moves.split()))

    return judge_move(board, line(*played), line(*best))


@pytest.mark.parametrize(
    ("sfen", "played", "best", "english", "french"),
    [
        (
            "4k/5/2p2/5/2G2/K4 b - 1",
            (Score(-400), "3e3d 3c3d"),
            (Score(0), "5f4f"),
            "lets the opponent capture a kirin for free",
            "laisse l'adversaire capturer un kirin gratuitement",
        ),
        (
            "4k/5/2p2/5/2S2/2K2 b G 1",
            (Score(-400), "G*3d 3c3d 3e3d"),
            (Score(0), "3f4f"),
            "lets the opponent capture a kirin in exchange for only a kodama",
            "laisse l'adversaire capturer un kirin contre seulement un kodama",
        ),
        (
            # The second kodama is taken back later, so only the first is claimed.
            None,
            (Score(-300), "3f3e"),
            (Score(50), "2d2c 4a3b 4d4c 1a1b 1f2e 1b2c 3d3c 3b3c"),
            "misses a chance to capture a kodama for free",
            "manque l'occasion de capturer un kodama gratuitement",
        ),
        (
            # The line stops before the oni takes back, so it shows no loss.
            "4k/5/2g2/5/2S2/2K2 b G 1",
            (Score(-400), "G*3d 3c3d"),
            (Score(0), "3f4f"),
            "puts the opponent ahead",
            "donne l'avantage à l'adversaire",
        ),
        (
            # The engine's line stops short of the capture.
            "1l1/3/g2/1L1 b - 1",
            (Score(mate=-2), "2d3d"),
            (Score(mate=-30), "2d1c"),
            "lets the opponent capture the koropokkuru at once",
            "laisse l'adversaire capturer le koropokkuru tout de suite",
        ),
        (
            "3/L2/2l/3 b C 1",
            (Score(mate=-2), "C*2a 1c1d"),
            (Score(mate=1), "3b3a"),
            "lets the opponent win at once, with a koropokkuru safe on the far rank",
            "laisse l'adversaire gagner tout de suite, avec un koropokkuru à l'abri sur la "
            "dernière rangée",
        ),
    ],
)
def test_sentences(sfen, played, best, english, french):
    board = Board("yokai3x4" if sfen and sfen.count("/") == 3 else "yokai5x6", sfen)
    fault = judged(board, played, best)
    assert fault.judgement.name == "blunder"
    assert sentence(fault.reason) == f"This move {english}."
    assert sentence(fault.reason, "fr") == f"Ce coup {french}."


def test_a_repetition_that_gives_up_a_lead_is_named():
    board = Board()
    for move in "3f3e 3a3b 3e3f 3b3a 3f3e 3a3b 3e3f".split():  # noqa: SIM905
        board.push_usi(move)
    fault = judged(board, (Score(0), "3b3a"), (Score(400), "3c3d"))
    assert sentence(fault.reason) == "This move lets the game end in a draw."


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_kind_has_one_sentence_of_its_own(language):
    kodama = (Board().variant.kodama,)
    reasons = [Reason(kind, (), "try", kodama, (), 2, 5) for kind in get_args(Kind)]
    sentences = {sentence(reason, language) for reason in reasons}
    assert len(sentences) == len(reasons) and {each.count(".") for each in sentences} == {1}


def test_a_games_turning_point_is_the_losers():
    board = Board()
    first = judged(board, (Score(-900), "3f3e"), (Score(0), "3d3c"))
    board.push(first.move)
    second = judged(board, (Score(0), "3a3b"), (Score(100), "3c3d"))
    assert turning_point([first, second]) is first
    assert turning_point([first, second], Side.FIRST) is second


def test_a_blunder_that_was_handed_straight_back_is_no_turning_point():
    board, reviews = Board(), []
    for move, played, other, best in (
        ("3f3e", -900, "3d3c", 0),
        ("3a3b", 0, "3c3d", 900),
        ("3e3f", -200, "3d3c", 0),
    ):
        reviews.append(judged(board, (Score(played), move), (Score(best), other)))
        board.push_usi(move)
    assert [each.turning_point for each in summarise(reviews)] == [reviews[2], reviews[1]]


def test_a_review_needs_nothing_that_a_browser_lacks():
    script = (
        "import sys; old = set(sys.modules)\n"
        "import yokai_tools.analysis.review, yokai_tools.analysis.sentences\n"
        "print(*set(sys.modules) - old)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "notation" in loaded
    assert not loaded & {"threading", "socket", "subprocess", "usi_engine"}
