"""Self-play, fitting and export in miniature, and the agreement of what they make."""

from pathlib import Path

import pytest
from click.testing import CliRunner

torch = pytest.importorskip("torch")

from notation import Board, Piece, Side, get_variant  # noqa: E402
from usi_engine import Engine  # noqa: E402
from yokai_tools.cli import main  # noqa: E402
from yokai_tools.training import checkpoint, dataset, fitting, model, shards  # noqa: E402

GOROGORO = get_variant("gorogoro")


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
    train("fit", folder / "games", "--out", folder / "fit", "--epochs", 6, "--threads", 1, *shape)
    return folder


@pytest.fixture(scope="module")
def held_out(run):
    return dataset.load_samples(shards.find_shards([run / "games"]), GOROGORO)[1]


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


def test_fitting_learns_and_plots(run, held_out):
    fitted, _ = checkpoint.load_run(run / "fit")
    untrained = model.Model(GOROGORO, 128, 2)
    before, after = (fitting.measure_loss(each, held_out, 0) for each in (untrained, fitted))
    assert after < before / 2
    assert (run / "fit" / "loss.png").read_bytes().startswith(b"\x89PNG")


def test_the_engine_agrees_with_floating_point(run, held_out):
    network = Path(train("export", run / "fit").strip())
    engine = Engine(GOROGORO, {"Eval_File": str(network)})
    fitted, calibration = checkpoint.load_run(run / "fit")
    logits = fitted(dataset.make_batch(held_out, GOROGORO, fitted.layout)).detach()
    floating = logits * model.CENTIPAWNS_PER_LOGIT * calibration
    integers = torch.tensor([engine.evaluate(board_of(sample)) for sample in held_out])
    assert (floating - integers).abs().mean() < floating.std() / 20


def test_the_written_gradient_is_pytorchs(held_out):
    network = model.Model(GOROGORO, 128, 2)
    batch = dataset.make_batch(held_out[:64], GOROGORO, network.layout)
    rows = (network.shared_rows + network.bucket_rows).flatten(0, 1)
    sums = rows[batch.features.items.long()].view(64, 2, -1, 128).sum(2) + network.biases
    outputs = (network.shared_outputs + network.bucket_outputs)[batch.buckets]
    plain = (sums.clamp(0, 1).square().flatten(1) * outputs).sum(1)
    plain = (plain + network.output_biases[batch.buckets]) * model.OUTPUT_GAIN
    gradients = [
        torch.autograd.grad(logits.sin().sum(), list(network.parameters()))
        for logits in (network(batch), plain)
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_calibration_finds_a_known_factor(run):
    fitted, _ = checkpoint.load_run(run / "fit")
    samples = dataset.load_samples(shards.find_shards([run / "games"]), GOROGORO)[0][:20_000]
    logits = fitted(dataset.make_batch(samples, GOROGORO, fitted.layout)).detach()
    wins = torch.bernoulli(torch.sigmoid(1.7 * logits), generator=torch.Generator().manual_seed(1))
    samples[:, dataset.FLAGS_COLUMN] = (
        samples[:, dataset.FLAGS_COLUMN] & 1 | wins.byte().numpy() * 4
    )
    assert fitting.calibrate(fitted, samples) == pytest.approx(1.7, rel=0.07)


def test_a_fit_goes_on_from_another_and_overwrites_none(run):
    again = "fit", run / "games", "--start", run / "fit", "--epochs", 1, "--out", run / "again"
    train(*again)
    assert checkpoint.load_run(run / "again")[0].width == 128
    assert "already holds" in train(*again, exit_code=1)


def test_splitting_a_model_into_buckets_keeps_its_scores(run, held_out):
    single = checkpoint.load_run(run / "fit")[0].regrouped(0)
    split = single.regrouped(3)
    assert split.layout.size == 9 * single.layout.size
    scores = [each(dataset.make_batch(held_out, GOROGORO, each.layout)) for each in (single, split)]
    torch.testing.assert_close(*scores)


def test_bad_input_is_named(tmp_path):
    assert "holds no" in train("fit", tmp_path, "--out", tmp_path / "fit", exit_code=1)
    assert "model.pt" in train("export", tmp_path, exit_code=1)
    (tmp_path / "model.pt").write_text("not a model")
    assert "damaged" in train("export", tmp_path, exit_code=1)
