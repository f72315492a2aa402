"""A fitting run's folder: the model in floating point, its losses, and their plot."""

import io
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from matplotlib.figure import Figure

from notation import get_variant
from notation.files import write_bytes
from usi_engine.search.network_file import NetworkFile

from .fitting import Losses
from .model import Model, Shape
from .restoring import model_of, network_of_version_1
from .shards import TrainingError

FORMAT_VERSION = 2
MODEL_NAME = "model.pt"
PLOT_NAME = "loss.png"
_ARRAYS = ("factors", "decays", "parameters")


def save_run(folder: Path, model: Model, calibration: float, losses: Sequence[Losses]) -> None:
    content = {
        "version": FORMAT_VERSION,
        "variant": model.shape.variant.name,
        "width": model.shape.width,
        "king_buckets": list(model.shape.king_buckets),
        "neurons": model.shape.neurons,
        "calibration": calibration,
        "losses": [list(epoch) for epoch in losses],
        "weights": {name: torch.from_numpy(getattr(model, name)) for name in _ARRAYS},
    }
    stream = io.BytesIO()
    torch.save(content, stream)
    write_bytes(folder / MODEL_NAME, stream.getvalue())
    write_bytes(folder / PLOT_NAME, _plot(losses))


def load_run(folder: Path) -> tuple[Model, NetworkFile]:
    """The model to go on from, and the network that it exports to."""
    path = folder / MODEL_NAME
    try:
        content = torch.load(io.BytesIO(path.read_bytes()), weights_only=True)
        if (version := content["version"]) not in (1, FORMAT_VERSION):
            raise TrainingError(f"{path} has format version {version}, not 1 or {FORMAT_VERSION}")
        return _restore(content)
    except TrainingError:
        raise
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError, ValueError):
        raise TrainingError(f"{path} is damaged, or not from `yokai train fit`") from None


def _restore(content: dict[str, Any]) -> tuple[Model, NetworkFile]:
    variant, calibration = get_variant(content["variant"]), content["calibration"]
    arrays = {name: tensor.numpy() for name, tensor in content["weights"].items()}
    if content["version"] == 1:
        network = network_of_version_1(variant, content["rank_groups"], arrays, calibration)
        return model_of(network, variant, calibration), network
    shape = Shape(variant, content["width"], bytes(content["king_buckets"]), content["neurons"])
    model = Model(shape, *(arrays[name] for name in _ARRAYS))
    return model, model.quantised(calibration)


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
