import math

import pytest

from notation import Side
from usi_engine.clock import allot
from usi_engine.limits import Limit
from usi_engine.search import default_parameters

OVERHEAD = 0.03


def budget(side=Side.FIRST, **limit):
    return allot(Limit(**limit), side, OVERHEAD, default_parameters())


def test_a_search_without_times_has_no_budget():
    assert budget(depth=5, nodes=100) is None


def test_each_side_reads_its_own_clock():
    assert budget(first_clock=0.3, second_clock=600).ceiling < 0.3 - OVERHEAD
    assert budget(Side.SECOND, first_clock=0.3, second_clock=600).target > 10


@pytest.mark.parametrize("byoyomi", [0.01, 0.1, 1, 30])
def test_byoyomi_is_mostly_used_but_never_all(byoyomi):
    target, ceiling = budget(first_clock=0, byoyomi=byoyomi)
    assert target == ceiling
    assert max(byoyomi / 2, byoyomi * 0.95 - OVERHEAD) <= ceiling < byoyomi


def test_main_time_is_spent_on_top_of_byoyomi():
    target, ceiling = budget(first_clock=60, byoyomi=10)
    assert 10 < target < ceiling < 70


def test_a_fixed_time_is_used_whole_and_caps_a_clock():
    target, ceiling = budget(time=2)
    assert 1.9 < target == ceiling <= 2
    assert budget(time=0.1, first_clock=600).ceiling <= 0.1
    assert budget(time=10, first_clock=0.1).ceiling < 0.1


def test_fewer_moves_to_go_mean_more_time_for_each():
    targets = [budget(first_clock=60, remaining_moves=moves).target for moves in (40, 5, 1)]
    assert targets[0] < targets[1] < targets[2] < 60


def test_an_increment_that_has_not_arrived_is_not_spent():
    assert budget(first_clock=0.1, first_increment=10).ceiling < 0.1 - OVERHEAD


@pytest.mark.parametrize(("base", "increment"), [(0.2, 0.005), (1, 0.01), (10, 0.1), (0.1, 1)])
def test_a_long_game_at_the_ceiling_with_lag_keeps_time_in_hand(base, increment):
    clock, lag = base, 0.002
    for _ in range(500):
        clock -= budget(first_clock=clock, first_increment=increment).ceiling + lag
        assert clock > OVERHEAD / 2
        clock += increment


@pytest.mark.parametrize(("base", "increment"), [(0.2, 0.005), (1, 0.01), (60, 0)])
def test_much_of_the_clock_goes_into_the_first_twenty_moves(base, increment):
    clock = base
    for _ in range(20):
        clock += increment - budget(first_clock=clock, first_increment=increment).target
    assert 0.2 * base < clock < 0.6 * base


@pytest.mark.parametrize(
    "limit", [{"depth": 0}, {"nodes": 1.5}, {"time": -1}, {"time": math.nan}, {"byoyomi": "3"}]
)
def test_a_senseless_limit_is_refused_by_name(limit):
    with pytest.raises(ValueError, match=next(iter(limit))):
        Limit(**limit)
