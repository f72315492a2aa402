import struct
from statistics import median

import pytest
from click.testing import CliRunner

from notation import Board, get_variant
from usi_engine.core.worker import LOWEST_MATE_SCORE
from usi_engine.search import Searcher
from yokai_tools.cli import main
from yokai_tools.training.material import material_network
from yokai_tools.training.shards import SAMPLE_BYTES, TrainingError, read_shard

GOROGORO = get_variant("gorogoro")


def train(*words):
    return CliRunner().invoke(main, ["train", *map(str, words)])


def selfplay(folder, positions, *more):
    return train("selfplay", "--out", folder, "--positions", positions, "--nodes", 10, *more)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_resumed_run_on_other_cores_gives_the_same_files(tmp_path):
    assert selfplay(tmp_path, 40_000, "--concurrency", 2).exit_code == 0
    whole = contents(tmp_path)
    assert whole["000000.samples"] != whole["000001.samples"]
    kept = (tmp_path / "000001.samples").stat().st_mtime_ns
    (tmp_path / "000000.samples").unlink()
    assert selfplay(tmp_path, 40_000, "--concurrency", 1).exit_code == 0
    assert contents(tmp_path) == whole
    assert (tmp_path / "000001.samples").stat().st_mtime_ns == kept

    refused = selfplay(tmp_path, 40_000, "--seed", 2)
    assert refused.exit_code == 1
    assert "another seed" in refused.output
    assert contents(tmp_path) == whole

    path = tmp_path / "000000.samples"
    assert len(read_shard(path, GOROGORO)) >= 20_000 * SAMPLE_BYTES
    with pytest.raises(TrainingError, match="5x6 board"):
        read_shard(path, get_variant("dobutsu"))
    path.write_bytes(whole[path.name][:-1])
    assert "damaged" in selfplay(tmp_path, 40_000).output


def scores_in(folder):
    samples = read_shard(folder / "000000.samples", GOROGORO)
    return [abs(score) for (score,) in struct.iter_unpack("<20xh2x", samples)]


def test_resigning_keeps_most_samples_level_and_still_plays_some_games_out(tmp_path):
    assert selfplay(tmp_path / "whole", 1, "--concurrency", 1).exit_code == 0
    assert selfplay(tmp_path / "short", 1, "--concurrency", 1, "--resign", 200).exit_code == 0
    whole, short = scores_in(tmp_path / "whole"), scores_in(tmp_path / "short")
    assert median(short) < 0.6 * median(whole)
    assert max(short) > LOWEST_MATE_SCORE
    assert "another resign" in selfplay(tmp_path / "short", 1).output


def test_some_games_begin_late_or_with_both_kings_entered_and_are_played_out(tmp_path):
    assert selfplay(tmp_path, 1, "--concurrency", 1, "--resign", 300).exit_code == 0
    samples = struct.iter_unpack("<15s3xBB4x", read_shard(tmp_path / "000000.samples", GOROGORO))
    starts, plies = [], []
    for pieces, flags, ply in samples:
        codes = [half for byte in pieces for half in (byte & 15, byte >> 4)]
        plies.append(ply)
        if flags & 16:
            starts.append((ply > 20, codes.index(4) < 15 <= codes.index(12)))
    assert {(False, False), (True, False), (True, True)} <= set(starts)
    assert max(plies) > 200


def test_a_folder_never_mixes_two_networks_games(tmp_path):
    assert selfplay(tmp_path, 1, "--network", "material", "--concurrency", 1).exit_code == 0
    before = contents(tmp_path)
    assert selfplay(tmp_path, 1, "--concurrency", 1).exit_code == 0
    refused = selfplay(tmp_path, 20_001)
    assert refused.exit_code == 1 and "--network, or use a new folder" in refused.output
    assert contents(tmp_path) == before


def test_the_first_network_counts_material(tmp_path):
    (tmp_path / "first.nnue").write_bytes(material_network(GOROGORO).to_bytes())
    searcher = Searcher(GOROGORO)
    searcher.load_network(tmp_path / "first.nnue")
    kirin, kodama, level, behind = (
        searcher.evaluate(Board(GOROGORO, f"4k/5/5/5/5/K4 b {reserve} 1"))
        for reserve in ("G", "P", "Ss", "p")
    )
    assert kirin > kodama > level == 0
    assert behind == -kodama
