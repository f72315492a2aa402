"""Match folders written without engines, so that a page can be shown any state cheaply."""

import random
import time
from dataclasses import asdict, replace
from functools import cache

from notation import Board, Score
from yokai_tools.match import GameRecord, load_results
from yokai_tools.match.field.entrants import Decision, Entrant, Event
from yokai_tools.match.formats import Stage
from yokai_tools.match.report import write_report
from yokai_tools.match.store.folder import Setup, write_setup
from yokai_tools.match.store.ledger import Ledger
from yokai_tools.match.store.playing import PlayingWriter
from yokai_tools.players.replies import Identity

LONG_NAMES = [f"Tanuki-Deluxe 2026.12 avx2-bmi2 (tournament build) depth={n}" for n in range(1, 7)]


@cache
def random_game(seed, plies=12, variant="yokai5x6"):
    board, chance = Board(variant), random.Random(seed)
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    count = len(board.move_stack) - 2
    return GameRecord(
        variant=variant,
        first="a",
        second="b",
        result=board.result() if board.is_game_over() else "1/2-1/2",
        reason=board.outcome().reason if board.is_game_over() else "max_plies",
        sfen=Board(variant).sfen(),
        opening_plies=2,
        moves=tuple(move.usi() for move in board.move_stack),
        scores=(None, None, *(Score(chance.randrange(-150, 150)) for _ in range(count))),
        depths=(None, None, *[9] * count),
        times=(None, None, *[1.25] * count),
        finished="2026-12-31T08:00:00+00:00",
    )


class StagedMatch:
    def __init__(self, folder, names, format="round-robin", rounds=1, sprt=None):
        folder.mkdir(exist_ok=True)
        self.folder, self.names, self.games = folder, names, []
        self.report, self._began = (folder / "report.html").as_uri(), time.time()
        entrants = [Entrant(name, {"limit": "nodes=10000"}, Identity(name), {}) for name in names]
        conditions = {"variant": "yokai5x6", "sprt": sprt and asdict(sprt)}
        write_setup(folder, Setup(conditions, Event(entrants, [Stage(format, rounds=rounds)])))

    def play(self, most=None, winner=min):
        """`winner` is given the two names, and gives one of them or None."""
        scorebook, ledger = load_results(self.folder).scorebook, Ledger(self.folder)
        for fixture in (each for wave in scorebook.schedule.waves() for each in wave):
            if len(self.games) == most or scorebook.decision:
                break
            first, second = self.names[fixture.first], self.names[fixture.second]
            game = replace(random_game(len(self.games)), first=first, second=second)
            game = replace(game, round=fixture.round, stage=fixture.stage)
            if won := winner(first, second):
                game = replace(game, result="1-0" if won == first else "0-1", reason="resign")
            ledger.append(game)
            scorebook.add(game)
            self.games.append(game)
        write_report(self.folder)
        return self

    def disqualify(self, name):
        Ledger(self.folder).append(Decision.now("disqualify", name, ""))
        write_report(self.folder)

    def running(self):
        return PlayingWriter(self.folder).kept_fresh()

    def show(self, *games, plies=4):
        """Puts games in progress. Each is its number, its round, and its players' places."""
        states = []
        for number, round_number, first, second in games:
            game = random_game(number - 1)
            line = {"nodes": 348_000, "nps": 1_250_000, "pv": game.moves[plies - 1 :]}
            states.append(
                {
                    **{"id": number, "round": round_number, "stage": "", "opening_plies": 2},
                    **{"first": self.names[first], "second": self.names[second]},
                    **{"variant": game.variant, "sfen": game.sfen, "moves": game.moves[:plies]},
                    "scores": [score and score.centipawns for score in game.scores[:plies]],
                    **{"depths": game.depths[:plies], "times": game.times[:plies]},
                    **{"limits": ["tc=60+1"] * 2, "clocks": [58, 41], "since": time.time()},
                    "lines": [line if side != plies % 2 else None for side in range(2)],
                }
            )
        total = load_results(self.folder).total_games
        run = {"began": self._began - 60, "resumed": 0, "total": total, "upcoming": []}
        PlayingWriter(self.folder).write({**run, "games": states})
