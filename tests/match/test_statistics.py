"""The expected values are those in fastchess's tests and in fastchess and cutechess reports."""

import itertools
import math
import random
import sys

import pytest
from support.benchmarks import load_benchmark

from yokai_tools.match import MatchError, Sprt, estimate_elo
from yokai_tools.match.statistics import fit_ratings
from yokai_tools.match.statistics import ratings as ratings_module

INTERVALS = load_benchmark("simulations/intervals")


def printed(text):
    """Equal to whatever rounds to the text."""
    return pytest.approx(float(text), abs=0.5 * 10 ** -len(text.partition(".")[2]))


@pytest.mark.parametrize(
    ("counts", "elo", "error", "los"),
    [
        ((96, 111, 136), "40.70", "30.43", "99.60"),
        ((34, 54, 63, 64, 75), "55.58", "27.65", "100.00"),
        ((332, 433, 498, 333, 334), "-8.64", "10.33", "5.05"),
        ((172, 1499, 2810, 1650, 215), "6.49", "3.68", "99.97"),
        ((759, 1863, 880), "12.0", "7.9", "99.9"),
    ],
)
def test_elo(counts, elo, error, los):
    found = estimate_elo(counts)
    assert (found.difference, found.error) == (printed(elo), printed(error))
    assert 100 * found.los == printed(los)


@pytest.mark.parametrize(
    ("counts", "sprt", "llr"),
    [
        ((172, 1499, 2810, 1650, 215), "0,3", "2.89"),
        ((223, 9863, 21279, 10037, 246), "elo0=0.5 elo1=2.5 model=logistic", "-3.07"),
        ((759, 1863, 880), "0 5 model=logistic", "2.95"),
        ((0, 0, 0, 0, 5550), "elo0=0, elo1=5, model=normalized", "111.8"),
    ],
)
def test_llr(counts, sprt, llr):
    assert Sprt.parse(sprt).llr(counts) == printed(llr)


def test_bounds_follow_alpha_and_beta():
    assert Sprt(alpha=0.05, beta=0.1).bounds == (printed("-2.25"), printed("2.89"))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((0, 0, 0, 0, 0), (None, None, 0.5)),
        ((0, 0, 9, 0, 0), (0, printed("132"), 0.5)),
        ((0, 0, 0, 0, 1), (None, None, printed("0.68"))),
        ((0, 0, 2), (None, None, printed("0.81"))),
        ((9, 0, 0, 0, 0), (None, None, printed("0.0002"))),
    ],
)
def test_elo_without_scatter(counts, expected):
    assert estimate_elo(counts) == expected


def test_a_nearly_perfect_score_still_has_an_error():
    assert estimate_elo((0, 0, 0, 1, 9))[:2] == (printed("636.4"), printed("541"))


@pytest.mark.parametrize("model", ["normalised", "logistic"])
@pytest.mark.parametrize("width", [1, 200])
def test_llr_of_lopsided_counts_is_finite_and_symmetric(model, width):
    sprt = Sprt(-width, width, model=model)
    for counts in itertools.product((0, 1, 100_000), repeat=5):
        llr = sprt.llr(counts)
        assert math.isfinite(llr)
        assert llr == pytest.approx(-sprt.llr(counts[::-1]), rel=1e-3, abs=1e-2)


@pytest.mark.parametrize("text", ["5,0", "0", "0,nan", "0,5 alpha=1", "0,5 model=bayes", "0,5 x=1"])
def test_bad_sprt(text):
    with pytest.raises(MatchError):
        Sprt.parse(text)


def test_two_ratings_agree_with_the_pentanomial_elo():
    pairs = (172, 1499, 2810, 1650, 215)
    first, second = fit_ratings(2, {(0, 1): [(2, i / 2, n) for i, n in enumerate(pairs)]})
    assert first.elo - second.elo == printed("6.49")
    assert first.error + second.error == pytest.approx(3.68, abs=0.01)


@pytest.mark.parametrize("pair", [(0, 1), (1, 0)])
@pytest.mark.parametrize("found", [[], [(2, 2, 9)], [(2, 1.5, 70), (2, 0.5, 20), (1, 0, 3)]])
def test_two_ratings_need_no_numpy_and_are_those_of_the_general_fit(pair, found, monkeypatch):
    general = ratings_module._fit(2, {pair: found})
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert fit_ratings(2, {pair: found}) == [pytest.approx(each, abs=1e-5) for each in general]


def test_ratings_are_fitted_through_a_common_opponent():
    three_to_one = [(1, 1, 3000), (1, 0, 1000)]
    ratings = fit_ratings(3, {(0, 1): three_to_one, (1, 2): three_to_one})
    step = 400 * math.log10(3)
    assert [rating.elo for rating in ratings] == pytest.approx([step, 0, -step], abs=0.5)


def test_ratings_stay_finite_with_a_perfect_score_and_an_idle_engine():
    ratings = fit_ratings(3, {(0, 1): [(2, 2, 5000)]})
    assert ratings[0].elo > ratings[2].elo > ratings[1].elo
    assert all(math.isfinite(number) for rating in ratings for number in rating)


def test_three_equal_engines_with_four_games_each_are_hardly_known():
    split = [(2, 1, 1)]
    ratings = fit_ratings(3, {(0, 1): split, (0, 2): split, (1, 2): split})
    assert [rating.error for rating in ratings] == [pytest.approx(250, abs=30)] * 3


@pytest.mark.parametrize("games", [4, 6, 10, 20])
def test_intervals_cover_the_truth_in_small_samples(games):
    """Exactly, over every outcome."""
    for elo, draws in itertools.product(range(0, 500, 50), (0, 0.3, 0.8)):
        odds, covered = INTERVALS.game_odds(elo, draws), 0
        for lost in range(games + 1):
            for drawn in range(games + 1 - lost):
                counts = lost, drawn, games - lost - drawn
                found, error, _ = estimate_elo(counts)
                if found is None or abs(found - elo) <= error:
                    ways = math.comb(games, lost) * math.comb(games - lost, drawn)
                    covered += ways * math.prod(p**n for p, n in zip(odds, counts, strict=True))
        assert covered >= 0.93, (elo, draws)


@pytest.mark.parametrize("games", [4, 40, 1000])
def test_intervals_cover_the_truth_in_simulated_pairs_and_leagues(games):
    chance = random.Random(1)
    odds = INTERVALS.pair_odds(elo=100, draws=0.3, bias=200)
    assert INTERVALS.match_coverage(odds, games // 2, 1500, chance) >= 0.93
    assert INTERVALS.league_coverage([100, 0, -100], 0.3, games // 4, 300, chance) >= 0.93


@pytest.mark.parametrize("openings", [1, 10])
def test_repeats_do_not_make_an_sprt_accept_an_equal_engine(openings):
    verdicts = load_benchmark("simulations/verdicts")
    ours, with_repeats = verdicts.false_acceptances(Sprt(0, 100), openings, 20)
    assert ours <= 0.05 < with_repeats
