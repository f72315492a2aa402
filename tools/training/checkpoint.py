"""A fitting run's folder: the model in floating point, its losses, and their plot."""

import io
import pickle
from collections.abc import Sequence
from pathlib import Path

import torch
from matplotlib.figure import Figure

from notation import get_variant
from notation.files import write_bytes

from .fitting import Losses
from .model import Model
from .shards import TrainingError

FORMAT_VERSION = 1
MODEL_NAME = "model.pt"
PLOT_NAME = "loss.png"


def save_run(folder: Path, model: Model, calibration: float, losses: Sequence[Losses]) -> None:
    content = {
        "version": FORMAT_VERSION,
        "variant": model.variant.name,
        "width": model.width,
        "rank_groups": model.rank_groups,
        "calibration": calibration,
        "losses": [list(epoch) for epoch in losses],
        "weights": model.state_dict(),
    }
    stream = io.BytesIO()
    torch.save(content, stream)
    write_bytes(folder / MODEL_NAME, stream.getvalue())
    write_bytes(folder / PLOT_NAME, _plot(losses))


def load_run(folder: Path) -> tuple[Model, float]:
    """The model and its calibration."""
    path = folder / MODEL_NAME
    try:
        content = torch.load(io.BytesIO(path.read_bytes()), weights_only=True)
        if content["version"] != FORMAT_VERSION:
            found = content["version"]
            raise TrainingError(f"{path} has format version {found}, not {FORMAT_VERSION}")
        model = Model(get_variant(content["variant"]), content["width"], content["rank_groups"])
        model.load_state_dict(content["weights"])
        return model, content["calibration"]
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError):
        raise TrainingError(f"{path} is damaged, or not from `yokai train fit`") from None


def _plot(losses: Sequence[Losses]) -> bytes:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    epochs = range(1, len(losses) + 1)
    axes.plot(epochs, [epoch.training for epoch in losses], marker="o", label="training")
    axes.plot(epochs, [epoch.held_out for epoch in losses], marker="o", label="held-out games")
    axes.set(xlabel="epoch", ylabel="mean squared error of the expected result")
    axes.locator_params(axis="x", integer=True)
    axes.legend()
    stream = io.BytesIO()
    figure.savefig(stream, format="png")
    return stream.getvalue()
