"""A fitting run's folder: the model in floating point, its losses, and their plot."""

import io
import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from notation import get_variant
from notation.files import write_bytes
from usi_engine.search.network_file import NetworkFile

from .fitting import Losses
from .model import Model, Shape
from .restoring import model_of, network_of_version_1
from .shards import TrainingError

FORMAT_VERSION = 3
MODEL_NAME = "model.npz"
PLOT_NAME = "loss.png"
_TORCH_NAME = "model.pt"  # versions 1 and 2
_ARRAYS = ("factors", "decays", "parameters")


def stored_model(folder: Path) -> Path:
    """The folder's model, or where it would be."""
    return folder / (_TORCH_NAME if (folder / _TORCH_NAME).exists() else MODEL_NAME)


def save_run(folder: Path, model: Model, calibration: float, losses: Sequence[Losses]) -> None:
    stream = io.BytesIO()
    np.savez(
        stream,
        version=FORMAT_VERSION,
        variant=model.shape.variant.name,
        width=model.shape.width,
        king_buckets=list(model.shape.king_buckets),
        neurons=model.shape.neurons,
        calibration=calibration,
        losses=losses,
        **{name: getattr(model, name) for name in _ARRAYS},
    )
    write_bytes(folder / MODEL_NAME, stream.getvalue())
    write_bytes(folder / PLOT_NAME, _plot(losses))


def load_run(folder: Path) -> tuple[Model, NetworkFile]:
    """The model to go on from, and the network that it exports to."""
    path = stored_model(folder)
    stream = io.BytesIO(path.read_bytes())
    try:
        content = _TorchReader(stream).flat() if path.name == _TORCH_NAME else np.load(stream)
        if (version := int(content["version"])) > FORMAT_VERSION:
            raise TrainingError(f"{path} has format version {version}, from a later release")
        return _restore(content)
    except TrainingError:
        raise
    except (pickle.PickleError, zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError):
        raise TrainingError(f"{path} is damaged, or not from `yokai train fit`") from None


def _restore(content: Mapping[str, Any]) -> tuple[Model, NetworkFile]:
    variant, calibration = get_variant(str(content["variant"])), float(content["calibration"])
    if content["version"] == 1:
        network = network_of_version_1(variant, content["rank_groups"], content, calibration)
        return model_of(network, variant, calibration), network
    buckets = bytes(map(int, content["king_buckets"]))
    shape = Shape(variant, int(content["width"]), buckets, int(content["neurons"]))
    model = Model(shape, *(content[name] for name in _ARRAYS))
    return model, model.quantised(calibration)


class _TorchReader(pickle.Unpickler):
    """PyTorch's file is a zip of raw arrays and a pickle. No name in it is ever imported."""

    def __init__(self, stream: io.BytesIO) -> None:
        self._archive = zipfile.ZipFile(stream)
        super().__init__(io.BytesIO(self._archive.read("archive/data.pkl")))

    def flat(self) -> dict[str, Any]:
        content = self.load()
        return {**content["weights"], **content}

    def find_class(self, module: str, name: str) -> Any:
        return {
            "OrderedDict": OrderedDict,
            "FloatStorage": "<f4",
            "IntStorage": "<i4",
            "_rebuild_tensor_v2": lambda values, offset, shape, *_: values.reshape(shape).copy(),
        }[name]

    def persistent_load(self, storage: Any) -> Any:
        _, kind, key, *_ = storage
        return np.frombuffer(self._archive.read(f"archive/data/{key}"), kind)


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
