import json
import shlex
import sys

import pytest
from click.testing import CliRunner
from support.conversation import ENGINE

from yokai_tools.bench.comparison import Figures, median_ratio
from yokai_tools.bench.report import figures_table
from yokai_tools.cli import main

QUICK = ["bench", "--variant", "dobutsu", "--rounds", "1", "--movetime", "5", "--perft-depth", "3"]


def test_both_engines_are_measured_in_one_run():
    result = CliRunner().invoke(main, [*QUICK, "--peer", shlex.join(ENGINE), "--json"])
    assert result.exit_code == 0, result.output
    ours, peer = json.loads(result.stdout)["engines"]
    assert ours["perft_leaves"] == peer["perft_leaves"] > 100
    assert ours["search_speed"][0] > 0 and len(peer["stop_seconds"]) == 3


@pytest.mark.parametrize("peer", ["no-such-engine", f"{shlex.quote(ENGINE[0])} -c pass"])
def test_a_peer_that_does_not_start_is_named(peer):
    result = CliRunner().invoke(main, [*QUICK, "--peer", peer])
    assert result.exit_code == 1 and peer.split()[-1] in result.stderr


def test_a_peers_option_is_set_under_any_spelling_or_refused():
    peer = f"{shlex.join(ENGINE)} option.usi_hash=200"
    missing = CliRunner().invoke(main, [*QUICK, "--peer", f"{peer} option.Colour=red"])
    assert missing.exit_code == 1 and "has no option 'Colour'" in missing.stderr
    result = CliRunner().invoke(main, [*QUICK, "--peer", peer, "--json"])
    assert result.exit_code == 0, result.output
    if sys.platform == "linux":
        ours, theirs = json.loads(result.stdout)["engines"]
        assert theirs["megabytes"] > ours["megabytes"] + 150


def test_ratios_pair_the_rounds():
    assert median_ratio([10, 40, 9], [1, 5, 3]) == 8
    ours = Figures("ours", 1, None, [0.1], [90e6], [6e6], [9e6], [0.001])
    peer = Figures("peer", 1, 30.0, [0.1], [3e6], [1e6], [2e6], [0.001])
    _, our_cells, _, ratios = (list(column.cells) for column in figures_table([ours, peer]).columns)
    assert ratios[:2] == ["30.0", "6.0"] and our_cells[:3] == ["90.00", "6.00", "1.50"]
