import itertools
import random

from support.conversation import Process, field, principal_variation
from support.solved import reference_rows

from notation import Board
from usi_engine import Control, Engine, Limit, Score
from usi_engine.perfect.course import Course
from usi_engine.perfect.lines import Lookup
from usi_engine.perfect.positions import position_of

# One for all the tests, so that it must follow every change of game.
COURSE = Course()


def best_lines(table, board, multipv=1, root_moves=None, control=None, hurried=False, **limits):
    if not COURSE.follow(board):
        return None
    return Lookup(table, COURSE, control or Control(), hurried, **limits).lines(multipv, root_moves)


def effort(checks):
    """Limits for `best_lines` that count its looks at the clock, so that load changes nothing."""
    control, looks = Control(), itertools.count()
    control.is_stopped = lambda: next(looks) >= checks
    return {"seconds": 600, "control": control}


def score_of(value):
    if value.result == "draw":
        return Score.from_centipawns(0)
    return Score.from_mate(value.plies if value.result == "win" else -value.plies)


def assert_plays_out(board, line):
    """The line is legal, and a decisive one ends the game as its score says."""
    game = board.copy()
    for move in line.pv:
        assert not game.is_game_over() or len(game.move_stack) == len(board.move_stack)
        game.push(move)
    if mate := line.score.mate:
        assert len(line.pv) == abs(mate)
        assert game.outcome().winner is (board.turn if mate > 0 else board.turn.opponent)


def test_every_move_gets_its_exact_score_and_a_line_to_match(table):
    for row in reference_rows()[::4]:
        board = Board("dobutsu", row["sfen"])
        values, lines = table.probe(board).moves, best_lines(table, board, multipv=99)
        assert {line.pv[0]: line.score for line in lines} == {
            move: score_of(value) for move, value in values.items()
        }
        assert [line.score for line in lines] == [score_of(value) for value in values.values()]
        for line in lines:
            assert_plays_out(board, line)


def test_root_moves_limit_the_choice(table):
    board = Board("dobutsu")
    (line,) = best_lines(table, board, multipv=3, root_moves=[board.parse_usi("2c2b")])
    assert (line.pv[0].usi(), line.score.mate) == ("2c2b", -76)


def test_other_positions_are_left_to_the_search(table):
    board = Board("dobutsu", "g2/2L/l2/3 b - 1")
    assert best_lines(table, board) is None
    move = Engine("dobutsu", {"Table_Path": table.path}).play(board, Limit(depth=3)).move
    assert move.usi() == "1b1a"


def ends_within(table, board, winner, plies):
    """Plain minimax on the referee's board, which knows the repetition rule."""
    if outcome := board.outcome():
        return outcome.winner is winner
    probe = table.probe(board)
    if probe.result != ("win" if board.turn is winner else "loss") or probe.plies > plies:
        return False

    def after(move):
        board.push(move)
        ends = ends_within(table, board, winner, plies - 1)
        board.pop()
        return ends

    return (any if board.turn is winner else all)(map(after, probe.moves))


def shuffled(board, chance):
    """The game after both sides have gone back and forth until one more round would draw."""
    board = board.copy()
    try:
        for _ in range(2):
            board.push(chance.choice(board.legal_moves))
        there = [move.usi() for move in board.move_stack[-2:]]
        back = [move[2:] + move[:2] for move in there]
        for move in (back + there + back)[: chance.randint(3, 5)]:
            board.push_usi(move)
    except (ValueError, IndexError):
        return None
    return None if board.is_game_over() else board


def test_scores_allow_for_repetition_exactly(table):
    chance, horizon, changes = random.Random(1), 7, set()
    starts = [row["sfen"] for row in reference_rows() if row["plies"] in ("3", "4", "5", "6", "7")]
    games = (shuffled(Board("dobutsu", sfen), chance) for sfen in starts * 6)
    for board in filter(None, games):
        values = table.probe(board).moves
        short = [move for move, value in values.items() if 2 < (value.plies or 0) <= horizon]
        if not short:
            continue
        lines = best_lines(table, board, multipv=99, root_moves=short, **effort(1000))
        for line in lines:
            value, after = values[line.pv[0]], board.copy()
            after.push(line.pv[0])
            winner = board.turn if value.result == "win" else after.turn
            plies = min(abs(line.score.mate or 99), horizon + 2 - (horizon - value.plies) % 2)
            assert not ends_within(table, after, winner, plies - 3), (board, line)
            assert plies > horizon or ends_within(table, after, winner, plies - 1), (board, line)
            if line.score != score_of(value):
                changes.add((value.result, "slower" if line.score.mate else "drawn"))
    assert changes == {(result, how) for result in ("win", "loss") for how in ("slower", "drawn")}


def game(moves, sfen=None):
    board = Board("dobutsu", sfen)
    for move in moves.split():
        board.push_usi(move)
    return board


SPOILT = game("2c1c 3c2d 1c2c 2d3c 2c1c 3c2d 1c2c", "glC/1e1/eG1/L1C b - 1")


def test_a_long_win_goes_round_a_prepared_repetition(table):
    probe = table.probe(SPOILT)
    assert (probe.plies, [move.usi() for move in probe.best_moves]) == (45, ["2d3c"])
    (line,) = best_lines(table, SPOILT, **effort(1_000_000))
    assert (line.score.mate, line.pv[0].usi()) == (61, "2d1c")
    assert_plays_out(SPOILT, line)


def test_with_no_time_a_repetition_is_still_avoided(table):
    (line,) = best_lines(table, SPOILT, **effort(0))
    assert line.pv[0].usi() != "2d3c"
    assert 45 < line.score.mate <= 61


def test_the_detour_wins_against_a_defender_who_seeks_the_repetition(table):
    board = SPOILT.copy()
    while not board.is_game_over():
        board.push(best_lines(table, board, **effort(1_000_000))[0].pv[0])
    assert board.outcome().winner is SPOILT.turn
    assert len(board.move_stack) <= len(SPOILT.move_stack) + 61


def test_a_lost_game_is_saved_by_repetition(table):
    board = game("3c2c 2b3a 2c3c 3a2b 3c2c 2b3a 2c3c", "3/elC/G1G/1L1 b Ce 1")
    assert table.probe(board).result == "loss"
    (line,) = best_lines(table, board, **effort(100))
    board.push(line.pv[0])
    assert (line.score.centipawns, board.outcome().reason) == (0, "repetition")


def test_equal_moves_are_chosen_for_the_mistakes_that_they_invite(table):
    def risk(board, move):
        """The share of the replies that worsen the result, though not at once."""
        after = board.copy()
        after.push(move)
        probe = table.probe(after)
        replies = [value for value in probe.moves.values() if (value.plies or 99) > 4]
        return sum(value.result != probe.result for value in replies) / max(len(replies), 1)

    chosen = average = 0
    for row in reference_rows():
        board = Board("dobutsu", row["sfen"])
        moves = table.probe(board).best_moves
        if row["result"] != "win" and len(moves) > 1:
            chosen += risk(board, best_lines(table, board)[0].pv[0])
            average += sum(risk(board, move) for move in moves) / len(moves)
    assert chosen > 1.1 * average > 0


def test_a_course_keeps_up_with_moves_made_and_taken_back():
    chance, course, board = random.Random(2), Course(), SPOILT.copy()
    for _ in range(300):
        for _ in range(chance.randrange(4)):
            if board.move_stack and (chance.random() < 0.45 or not board.legal_moves):
                board.pop()
            else:
                board.push(chance.choice(board.legal_moves))
        fresh = Course()
        assert course.follow(board) and fresh.follow(board)
        assert vars(course) == vars(fresh)
        assert (course.positions[-1] in course.drawn) == board.is_repetition(2)
        assert not board.legal_moves or course.positions[-1] == position_of(board)


def test_a_move_replays_only_what_is_new(table, monkeypatch):
    engine, board, played = Engine("dobutsu", {"Table_Path": table.path}), Board("dobutsu"), []
    play = Course._play
    monkeypatch.setattr(Course, "_play", lambda *call: played.append(play(*call)))
    while not board.is_game_over():
        board.push(engine.play(board, Limit(first_clock=0, second_clock=0)).move)
    assert (len(board.move_stack), board.result(), len(played)) == (78, "0-1", 77)


def test_with_little_time_a_best_move_comes_without_its_line(table, monkeypatch):
    monkeypatch.setattr("usi_engine.perfect.lines.Traps", None)
    engine = Engine("dobutsu", {"Table_Path": table.path})
    for row in reference_rows()[::8]:
        board = Board("dobutsu", row["sfen"])
        probe, (line,) = table.probe(board), engine.play(board, Limit(byoyomi=0.005)).lines
        assert line.pv[0] in probe.best_moves and line.score == score_of(probe)
        assert len(line.pv) <= (2 if probe.result == "draw" else 1)


def test_traps_are_given_up_when_time_is_out(table):
    board, limits = Board("dobutsu"), effort(1)
    (line,) = best_lines(table, board, **limits)
    assert line.pv[0] == table.probe(board).best_moves[0] and limits["control"].is_stopped()


def test_the_engine_answers_from_the_table(table_home, monkeypatch):
    monkeypatch.setenv("YOKAI_HOME", str(table_home))
    engine = Process()
    try:
        engine.sync("usi", "setoption name USI_Variant value dobutsu")
        *_, report, best = engine.answer("position startpos moves 2c2b", "go byoyomi 20000")
        assert (field(report, "score", 2), len(principal_variation(report))) == ("mate 75", 75)
        assert best.split()[1] == "1a2b"
        engine.sync("setoption name Use_Table value false")
        assert "score cp" in engine.answer("go depth 2")[-2]
    finally:
        engine.close()
