"""Self-play, fitting and export in miniature, and the agreement of what they make."""

import gzip
import struct
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.benchmarks import load_benchmark

np = pytest.importorskip("numpy")
pytest.importorskip("matplotlib")

from notation import Board, Piece, Side, get_variant  # noqa: E402
from usi_engine import Engine  # noqa: E402
from usi_engine.core.fitting.targets import targets_of  # noqa: E402
from usi_engine.search.network_file import read_network, shipped_network_path  # noqa: E402
from usi_engine.wdl import DrawModel  # noqa: E402
from yokai_tools.cli import main  # noqa: E402
from yokai_tools.training import checkpoint, dataset, fitting, model, restoring, shards  # noqa: E402

GOROGORO = get_variant("gorogoro")
RELEASED = Path(__file__).parents[1] / "promises/releases/0.1.0/gorogoro.nnue"


def train(*words, exit_code=0):
    result = CliRunner().invoke(main, ["train", *map(str, words)])
    assert result.exit_code == exit_code, result.output
    return result.output


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    games = "--network", "material", "--nodes", 30, "--positions", 80_000
    train("selfplay", "--out", folder / "games", *games)
    shape = "--width", 128, "--king-ranks", 2
    train(
        "fit",
        folder / "games",
        "--out",
        folder / "fit",
        "--epochs",
        6,
        "--learning-rate",
        0.01,
        "--threads",
        1,
        *shape,
    )
    return folder


def games_of(run):
    return dataset.Dataset(shards.find_shards([run / "games"]), GOROGORO, 0, 0)


@pytest.fixture(scope="module")
def held_out(run):
    return games_of(run).survey()[1]


def board_of(sample):
    """Read a sample by its documented format."""
    codes = [half for byte in sample[:15].tolist() for half in (byte & 15, byte >> 4)]
    symbols = [
        Piece(GOROGORO.piece_types[code % 8 - 1], Side(code // 8)).symbol() if code else "1"
        for code in codes
    ]
    rows = "/".join("".join(symbols[start : start + 5]) for start in range(0, 30, 5))
    for length in range(5, 1, -1):
        rows = rows.replace("1" * length, str(length))
    reserves = "".join(
        letter * (byte & 15) + letter.lower() * (byte >> 4)
        for letter, byte in zip("PSG", sample[15:18].tolist(), strict=True)
    )
    return Board(GOROGORO, f"{rows} {'bw'[sample[18] & 1]} {reserves or '-'} 1")


def scores_of(network, examples):
    engine = Engine(GOROGORO, {"Eval_File": str(network)})
    return np.array([engine.evaluate(board_of(sample)) for sample in examples["sample"]])


def test_fitting_learns_and_plots(run, held_out):
    fitted = checkpoint.load_run(run / "fit")[0]
    untrained = model.Model.untrained(fitted.shape, 1)
    before, after = (fitting.measure(each, held_out) for each in (untrained, fitted))
    assert after.loss < before.loss / 2
    assert after.policy_loss < before.policy_loss * 0.9
    assert (run / "fit" / "loss.png").read_bytes().startswith(b"\x89PNG")


def test_the_engine_agrees_with_the_trainer(run, held_out):
    path = Path(train("export", run / "fit").strip())
    fitted, network = checkpoint.load_run(run / "fit")
    floating = fitting.measure(fitted, held_out).logits * network.scale / model.GAIN
    assert abs(floating - scores_of(path, held_out)).mean() < floating.std() / 100


@pytest.mark.parametrize("part", ["squares", "reserves", "biases", "dense", "policy", "heads"])
def test_each_part_alone_learns(run, part):
    """Only the step of one part's parameters is kept, so its gradient must point downhill."""
    games = games_of(run)
    count, held_out = games.survey()
    start = checkpoint.load_run(run / "fit")[0]
    factors = start.factors[getattr(start.shape.parts(), part)]
    own = np.unique(factors[factors >= 0])
    start.parameters[own] *= 0.5
    stepped = replace(start, parameters=start.parameters.copy())
    list(fitting.fit(stepped, games, count, held_out, fitting.Recipe(1, 0.001, 1), lambda _: None))
    before = fitting.measure(start, held_out)
    start.parameters[own] = stepped.parameters[own]
    after = fitting.measure(start, held_out)
    assert after.policy_loss < before.policy_loss if part == "policy" else after.loss < before.loss


def test_the_policys_weights_do_not_drift_together(run):
    fitted = checkpoint.load_run(run / "fit")[0]
    policy = fitted.rows()[fitted.shape.parts().policy]
    assert abs(policy.mean()) < policy.std() / 4


def test_the_shipped_policy_is_clear_of_its_limit():
    shipped = restoring.model_of(
        read_network(shipped_network_path(GOROGORO), GOROGORO)[0], GOROGORO
    )
    policy = shipped.rows()[shipped.shape.parts().policy] * model.DENSE_WEIGHT_UNIT
    assert (abs(policy) >= model.DENSE_LIMIT).mean() < 0.005


def test_an_epoch_has_every_example_once_from_a_small_buffer(run, monkeypatch):
    monkeypatch.setattr(dataset, "BUFFER_EXAMPLES", 15_000)
    games = games_of(run)
    whole = [row.tobytes() for path in games.shards for row in games.read(path)[0]]
    batches = games.batches(1000, np.random.default_rng(1))
    streamed = [row.tobytes() for batch in batches for row in batch]
    assert streamed != whole and sorted(streamed) == sorted(whole)


def test_a_target_looks_ahead_only_along_best_moves():
    def sample(flags, score, move=33):
        return bytes(18) + struct.pack("<BBhH", flags, 0, score, move)

    opens, second, won, wanders = 16, 1, 4, 32
    games = sample(opens | won | wanders, 0) + sample(won, 0) + sample(second, -400)
    games += sample(opens | won, 0, move=0)
    last = 1 / 11 / 2
    expected = [0.5, (0.5 + 1 - last) / 2, last, 0.5]
    assert list(np.frombuffer(targets_of(games, 0.5, 0), np.float32)) == pytest.approx(expected)
    assert list(np.frombuffer(targets_of(games, 0.5, 1), np.float32)) == pytest.approx([1, 1, 0, 1])


def test_a_game_that_was_given_up_ends_at_its_odds_and_not_at_its_lot():
    opens, won, wanders = 16, 4, 32
    game = b"".join(
        bytes(18) + struct.pack("<BBhH", flags | won, 0, score, 33)
        for flags, score in ((opens, 0), (wanders, 400))
    )
    assert list(np.frombuffer(targets_of(game, 0, 1), np.float32)) == pytest.approx([10 / 11] * 2)


def test_calibration_finds_a_known_factor(run):
    fitted, games = checkpoint.load_run(run / "fit")[0], games_of(run)
    examples = np.concatenate([games.read(path)[0] for path in games.shards])
    logits = fitting.measure(fitted, examples).logits
    wins = np.random.default_rng(1).random(len(logits)) < 1 / (1 + np.exp(-1.7 * logits))
    flags = examples["sample"][:, dataset.FLAGS_COLUMN]
    flags[:] = flags & 1 | wins * 4
    assert fitting.calibrate(fitted, examples) == pytest.approx(1.7, rel=0.07)


def test_a_fit_goes_on_from_another_and_overwrites_none(run):
    again = "fit", run / "games", "--start", run / "fit", "--epochs", 1, "--out", run / "again"
    train(*again, "--threads", 2)
    assert checkpoint.load_run(run / "again")[0].shape.width == 128
    assert "already holds" in train(*again, exit_code=1)


def test_the_shipped_network_survives_the_way_to_a_model_and_back():
    network = read_network(shipped_network_path(GOROGORO), GOROGORO)[0]._replace(gain=100)
    calibration = network.scale / (model.CENTIPAWNS_PER_LOGIT * model.GAIN)
    assert restoring.model_of(network, GOROGORO, calibration).quantised(calibration) == network


@pytest.mark.parametrize("start", [shipped_network_path(GOROGORO), RELEASED], ids=["new", "old"])
def test_a_fit_starts_from_a_network_file(run, held_out, start, tmp_path):
    gently = "--epochs", 1, "--learning-rate", 1e-6, "--threads", 1
    train("fit", run / "games/000000.samples", "--start", start, "--out", tmp_path, *gently)
    exported = train("export", tmp_path).strip()
    assert np.corrcoef(scores_of(start, held_out), scores_of(exported, held_out))[0, 1] > 0.99


def test_splitting_a_model_into_buckets_keeps_its_scores(run, held_out):
    single = checkpoint.load_run(run / "fit")[0].regrouped(model.king_buckets(GOROGORO, 0))
    split = single.regrouped(model.king_buckets(GOROGORO, 3))
    assert split.shape.layout().size == 9 * single.shape.layout().size
    logits = [fitting.measure(each, held_out).logits for each in (single, split)]
    np.testing.assert_allclose(*logits, atol=0.05)


def test_a_sample_that_is_no_position_is_refused(run, tmp_path):
    samples = bytearray(shards.read_shard(run / "games/000000.samples", GOROGORO))
    samples[:: shards.SAMPLE_BYTES] = b"\x77" * (len(samples) // shards.SAMPLE_BYTES)
    (tmp_path / "bad.samples").write_bytes(shards.shard_bytes(GOROGORO, bytes(samples)))
    assert "not a position" in train("fit", tmp_path, "--out", tmp_path / "fit", exit_code=1)


def test_bad_input_is_named(tmp_path):
    huge = "--width", 1024, "--king-ranks", 6, "--out", tmp_path / "fit"
    assert "over 64 MB" in train("fit", tmp_path, *huge, exit_code=1)
    assert "holds no" in train("fit", tmp_path, "--out", tmp_path / "fit", exit_code=1)
    assert "model.npz" in train("export", tmp_path, exit_code=1)
    for name in ("model.npz", "model.pt"):
        (tmp_path / name).write_text("not a model")
        assert f"{name} is damaged" in train("export", tmp_path, exit_code=1)


def test_a_model_of_version_2_exports_to_the_same_bytes(tmp_path):
    """Release 0.2.0 wrote this one, and named its network so."""
    stored = Path(__file__).with_name("model_version_2") / "model.pt.gz"
    (tmp_path / "model.pt").write_bytes(gzip.decompress(stored.read_bytes()))
    assert train("export", tmp_path).strip().endswith("3x4-a81fdb5de023.nnue")
    assert "already holds" in train("fit", tmp_path, "--out", tmp_path, exit_code=1)


def test_a_gain_multiplies_the_scores_that_are_shown(run, held_out, tmp_path):
    plain = train("export", run / "fit", "--out", tmp_path / "plain.nnue").strip()
    doubled = train("export", run / "fit", "--out", tmp_path / "twice.nnue", "--gain", 200).strip()
    assert list(scores_of(doubled, held_out)) == list(2 * scores_of(plain, held_out))


def test_calibration_in_play_finds_a_known_gain_and_draw_model():
    calibration, model = load_benchmark("calibration"), DrawModel(0.5, 1.5)
    counts = {
        (lead, ending): chance
        for lead in range(0, 400, 40)
        for ending, chance in enumerate(model.chances(1.6 * lead))
    }
    assert calibration.fit_gain(counts) == 1.6
    assert calibration.fit_draws(counts, 1.6) == model
