from click.testing import CliRunner

from notation import Board, get_variant
from yokai_tools.cli.commands.train import command
from yokai_tools.training.shards import SAMPLE_BYTES, find_shards, read_shard
from yokai_tools.training.solved import centipawns

LETTERS = {0: "1", 1: "C", 2: "E", 3: "G", 4: "L", 5: "+C"}


def board_of(sample):
    codes = [sample[square // 2] >> 4 * (square % 2) & 15 for square in range(12)]
    cells = [LETTERS[code & 7].lower() if code & 8 else LETTERS[code] for code in codes]
    ranks = "/".join("".join(cells[row : row + 3]) for row in range(0, 12, 3))
    reserve = "".join(
        letter * (counts & 15) + letter.lower() * (counts >> 4)
        for letter, counts in zip("CEG", sample[15:18], strict=True)
    )
    return Board("dobutsu", f"{ranks.replace('111', '3').replace('11', '2')} b {reserve or '-'} 1")


def test_scores_keep_long_wins_from_draws_and_favour_short_ones():
    wins = [centipawns(plies) for plies in range(1, 174, 2)]
    assert wins == sorted(wins, reverse=True)
    assert wins[5] > wins[15] > wins[38] > wins[-1] > 100
    assert centipawns(0) == 0
    assert centipawns(172) < -100


def test_samples_hold_positions_with_their_exact_scores(table, monkeypatch, tmp_path):
    arguments = ["solved", "--out", str(tmp_path / "data"), "--positions", "500"]
    assert "yokai solve" in CliRunner().invoke(command, arguments).output
    monkeypatch.setenv("YOKAI_HOME", str(table.path.parent))
    assert CliRunner().invoke(command, arguments).exit_code == 0
    assert "already holds" in CliRunner().invoke(command, arguments).output

    (shard,) = find_shards([tmp_path / "data"])
    samples, results = read_shard(shard, get_variant("dobutsu")), set()
    assert len(samples) == 500 * SAMPLE_BYTES
    for start in range(0, len(samples), SAMPLE_BYTES):
        sample = samples[start : start + SAMPLE_BYTES]
        board = board_of(sample)
        probe = table.probe(board)
        assert int.from_bytes(sample[20:22], "little", signed=True) == centipawns(probe.plies or 0)
        assert ("loss", "draw", "win")[sample[18] >> 1 & 3] == probe.result
        assert not board.is_check()
        results.add(probe.result)
    assert len(results) == 3
