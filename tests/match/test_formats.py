"""Pairings and ranks, from results that are made up and not played."""

import random
from collections import Counter

import pytest

from yokai_tools.match import MatchError, Stage, Tournament
from yokai_tools.match.formats import Schedule, Tally
from yokai_tools.match.formats.description import describe_stages


def lower_index_wins(game):
    return 2 * (game.first < game.second)


class Event:
    def __init__(self, engines, *stages, swap=True):
        self.tally, self.stages, self.swap, self.engines = Tally(), stages, swap, engines

    @property
    def schedule(self):
        return Schedule(self.stages, self.engines, self.tally, self.swap)

    def play(self, result=lower_index_wins, most=None):
        games = []
        for wave in self.schedule.waves():
            for game in wave:
                if len(games) == most:
                    return games
                self.tally.add(*game[:3], result(game))
                games.append(game)
        assert self.schedule.remaining() == 0
        return games

    def ranks(self):
        return [(place.engine, place.rank) for place in self.schedule.places()]

    def ties(self):
        stage = describe_stages(self.schedule, "abcdefghijklmnop")[-1]
        ties = (tie for level in stage["bracket"] for tie in level["ties"])
        return [(*tie["engines"], tie["winner"], tie["decided_by"]) for tie in ties]


def pairs_of(games):
    return [(game.first, game.second) for game in games if game.first < game.second]


@pytest.mark.parametrize("swap", [True, False])
@pytest.mark.parametrize("format", ["round-robin", "gauntlet", "swiss", "knockout"])
def test_the_planned_games_are_played_also_across_any_stop(format, swap):
    whole = Event(5, Stage(format, rounds=3), swap=swap)
    planned, games = whole.schedule.remaining(), whole.play()
    assert len(set(games)) == planned
    assert swap or all(game.first < game.second for game in games)
    for stop in range(planned):
        event = Event(5, Stage(format, rounds=3), swap=swap)
        before = event.play(most=stop)
        assert event.schedule.remaining() == planned - stop
        assert sorted(before + event.play()) == sorted(games)


def test_a_gauntlet_pairs_only_the_first_engine_and_ranks_by_share():
    event = Event(4, Stage("gauntlet", rounds=1))
    games = event.play(lambda game: 2 * ((game.first or -game.second) in (2, -1, -3)))
    assert pairs_of(games) == [(0, 1), (0, 2), (0, 3)]
    assert event.ranks() == [(2, 1), (0, 2), (1, 3), (3, 3)]


@pytest.mark.parametrize(("half", "order"), [(2, [0, 1, 2, 3]), (0, [2, 1, 0, 3])])
def test_a_gauntlets_first_engine_is_parted_from_its_equals_by_its_other_games(half, order):
    event = Event(4, Stage("gauntlet", rounds=1))
    event.tally.withdrawn[3] = 0
    event.play(lambda game: 1 if 1 in game[1:3] else 2 - half if game.first else half)
    assert event.ranks() == [(engine, rank) for rank, engine in enumerate(order, 1)]


def test_tiebreaks_apply_in_order():
    event = Event(5, Stage(rounds=1), swap=False)
    wins = {(0, 2), (0, 3), (0, 4), (1, 0), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4), (4, 1)}
    event.play(lambda game: 2 * (game[1:3] in wins))
    table = [
        (p.engine, p.points, p.head_to_head, p.sonneborn_berger) for p in event.schedule.places()
    ]
    assert table == [(1, 3, 1, 6), (0, 3, 0, 4), (2, 2, 0, 2), (3, 1, 1, 1), (4, 1, 0, 3)]
    assert [place.buchholz for place in event.schedule.places()] == [7, 7, 8, 9, 9]


@pytest.mark.parametrize(("engines", "rounds"), [(40, 20), (64, 30), (7, 7)])
def test_a_swiss_has_no_needless_rematch(engines, rounds):
    chance, event = random.Random(engines), Event(engines, Stage("swiss", rounds=rounds))
    games = event.play(lambda game: 2 * (chance.gauss(game.second - game.first, 20) > 0))
    assert len(set(pairs_of(games))) == engines // 2 * rounds
    assert len(set(Counter(game.first for game in games).values())) == 1


def test_a_swiss_shares_byes_and_rematches_evenly_and_credits_a_bye_as_a_split_pair():
    event = Event(5, Stage("swiss", rounds=10))
    assert set(Counter(pairs_of(event.play())).values()) == {2}
    assert [place.byes for place in event.schedule.places()] == [2] * 5
    event = Event(3, Stage("swiss", rounds=1))
    event.play()
    assert event.ranks() == [(0, 1), (2, 2), (1, 3)]


@pytest.mark.parametrize("swap", [True, False])
@pytest.mark.parametrize(("engines", "rounds"), [(5, 3), (3, 1), (7, 4)])
def test_a_swiss_that_is_all_drawn_is_level_whoever_had_the_byes(engines, rounds, swap):
    event = Event(engines, Stage("swiss", rounds=rounds), swap=swap)
    event.play(lambda game: 1)
    assert {rank for _, rank in event.ranks()} == {1}


def test_a_bye_is_a_draw_with_a_dummy_that_has_ones_total_but_at_most_half_of_all():
    event = Event(3, Stage("swiss", rounds=3), swap=False)
    event.play()
    table = [(place.sonneborn_berger, place.buchholz) for place in event.schedule.places()]
    # The totals are 2.5, 1.5 and 0.5, so the dummies have 1.5, 1.5 and 0.5.
    assert table == [(2 + 0.75, 2 + 1.5), (0.5 + 0.75, 3 + 1.5), (0.25, 4 + 0.5)]


def test_a_swiss_keeps_its_rounds_when_the_field_changes():
    event = Event(4, Stage("swiss", rounds=4))
    assert pairs_of(event.play(most=7)) == [(0, 1), (2, 3), (0, 2), (1, 3)]
    event.engines, event.tally.withdrawn = 5, {0: 2}
    later = event.play()
    assert later[0][:3] == (2, 3, 1)
    assert Counter(game.first for game in later[1:]) == dict.fromkeys((1, 2, 3, 4), 2)


def test_a_knockout_gives_the_best_seeds_the_byes():
    event = Event(6, Stage("knockout", rounds=2))
    games = event.play()
    assert event.ties() == [
        ("a", None, "a", "bye"),
        ("d", "e", "d", "points"),
        ("b", None, "b", "bye"),
        ("c", "f", "c", "points"),
        ("a", "d", "a", "points"),
        ("b", "c", "b", "points"),
        ("a", "b", "a", "points"),
    ]
    assert Counter(game.stage for game in games) == {
        "Quarter-finals": 8,
        "Semi-finals": 8,
        "Final": 4,
    }
    assert event.ranks() == [(0, 1), (1, 2), (2, 3), (3, 3), (4, 5), (5, 5)]


@pytest.mark.parametrize(
    ("decisive", "games", "ending"), [(2, 4, ("b", "tiebreak")), (None, 6, ("a", "seed"))]
)
def test_a_level_tie_gets_two_more_rounds_and_then_the_seed_decides(decisive, games, ending):
    event = Event(2, Stage("knockout", rounds=1))
    assert len(event.play(lambda game: 2 * game.first if game.round == decisive else 1)) == games
    assert event.ties() == [("a", "b", *ending)]


def test_an_engine_that_leaves_a_knockout_gives_a_walkover_but_keeps_its_wins():
    event = Event(4, Stage("knockout", rounds=1))
    event.play(most=4)
    event.tally.withdrawn[0] = 1
    assert event.play() == []
    assert event.ties()[::2] == [("a", "d", "a", "points"), ("a", "b", "b", "walkover")]


@pytest.mark.parametrize(("games", "winner"), [(0, None), (4, "a")])
def test_an_engine_that_has_left_takes_no_bye_but_keeps_one_that_it_used(games, winner):
    event = Event(3, Stage("knockout", rounds=1))
    event.play(most=games)
    event.tally.withdrawn[0] = event.tally.last_round
    event.play()
    assert event.ties()[0] == ("a", None, winner, "bye")
    assert event.ties()[-1][2] == (winner or "b")


GROUPS_AND_FINALS = Stage(rounds=2, groups=2, advance=2), Stage("knockout", rounds=1, name="Cup")


def test_group_winners_meet_the_other_groups_runners_up():
    event = Event(7, *GROUPS_AND_FINALS)
    assert event.schedule.remaining() == 4 * (3 + 6) + 2 * 3
    games = event.play()
    assert {g.first for g in games if g.stage == "Stage 1, Group 1"} == {0, 3, 4}
    assert [tie[:2] for tie in event.ties()] == [("a", "c"), ("b", "d"), ("a", "b")]
    assert games[-1] == (3, 1, 0, "Cup, Final")
    assert [engine for engine, _ in event.ranks()] == [0, 1, 3, 2, 5, 4, 6]


@pytest.mark.parametrize(("games", "opponent"), [(36, "f"), (37, "c")])
def test_an_engine_that_withdraws_before_the_next_stage_makes_room(games, opponent):
    event = Event(7, *GROUPS_AND_FINALS)
    event.play(most=games)
    event.tally.withdrawn[2] = event.tally.last_round
    assert event.ties()[0][:2] == ("a", opponent)


@pytest.mark.parametrize(
    ("games", "stages", "cause"),
    [
        (36, [Stage(rounds=3, groups=2), Stage("swiss", rounds=1)], None),
        (36, [Stage(rounds=1, groups=2), Stage(rounds=1)], "has begun 2 rounds"),
        (1, [Stage(rounds=2)], "groups 2"),
        (37, [Stage(rounds=3, groups=2, advance=2), GROUPS_AND_FINALS[1]], "rounds 2"),
        (37, [GROUPS_AND_FINALS[0], Stage("knockout", rounds=2)], "Cup has begun with rounds 1"),
        (37, GROUPS_AND_FINALS[:1], "cannot be left out"),
    ],
)
def test_stages_may_change_only_where_no_game_would_change_its_meaning(games, stages, cause):
    event = Event(7, *GROUPS_AND_FINALS)
    event.play(most=games)
    if cause:
        with pytest.raises(MatchError, match=cause):
            event.schedule.check_change(stages)
    else:
        event.schedule.check_change(stages)
        event.stages = stages
        assert len(event.play()) == 2 * (3 + 6) + 2 * 3


def test_a_stage_that_would_lack_engines_is_refused():
    with pytest.raises(MatchError, match="Stage 2 needs 2 engines or more, but would have 1"):
        Tournament(stages=[Stage(advance=1), Stage()])
