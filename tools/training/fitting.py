"""Fit a model to samples, and measure it on the held-out games."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from usi_engine.core.fitting.workspace import PROGRESS_FIELDS, Workspace
from usi_engine.search.calls import fit_batch
from usi_engine.translation import translation_for

from .dataset import Dataset, Examples, results_of
from .model import Floats, Model
from .shards import TrainingError

# Small sets of samples are taken in smaller batches, so that an epoch still has some steps.
BATCH_SIZE = 8192
LEAST_STEPS = 100
WARM_UP_STEPS = 50
FINAL_RATE_SHARE = 0.01
# The policy's part in the loss. More improves it, but takes units from the score.
POLICY_WEIGHT = 0.003
INERTIA = 0.9
# Gradients below this are taken for noise: they move a row less than a full step.
EPSILON = 0.3


@dataclass(frozen=True)
class Recipe:
    epochs: int
    learning_rate: float
    seed: int
    threads: int = 1
    """With more than one, a fit is not repeatable."""


class Losses(NamedTuple):
    """Mean squared errors of the expected result, and how often the policy had the best move."""

    training: float
    held_out: float
    policy_hits: float = 0.0


class Measurement(NamedTuple):
    logits: Floats
    loss: float
    policy_loss: float
    policy_hits: float


def _workspaces(model: Model, count: int) -> list[Workspace]:
    """They share the model's parameters, and what the optimiser knows of them."""
    progress = np.zeros((len(model.parameters), PROGRESS_FIELDS), np.float32)
    progress[:, 0] = model.decays
    shape = model.shape
    network = translation_for(shape.variant).rules, shape.layout(), shape.neurons
    arrays = model.factors, model.parameters, np.zeros_like(model.parameters), progress
    return [Workspace(*network, *arrays, POLICY_WEIGHT, INERTIA, EPSILON) for _ in range(count)]


def _run(
    workspace: Workspace, batch: Examples, mirror: bool = False, rate: float = 0, time: float = 0
) -> Floats:
    logits = np.empty(len(batch), np.float32)
    arrays = batch["sample"].flatten(), batch["target"].copy(), logits
    try:
        fit_batch(workspace, *arrays, mirror, rate, time)
    except ValueError as error:
        raise TrainingError(str(error)) from None
    return logits


def measure(model: Model, examples: Examples) -> Measurement:
    (workspace,) = _workspaces(model, 1)
    logits = _run(workspace, examples)
    loss, policy_loss, hits, rated = workspace.take_losses()
    return Measurement(
        logits, loss / len(examples), policy_loss / (rated or 1), hits / (rated or 1)
    )


class _Schedule:
    """Hands out an epoch's batches to the threads, each with its learning rate."""

    def __init__(self, recipe: Recipe, total: int, on_samples: Callable[[int], None]) -> None:
        self.batches: Iterator[Examples] = iter(())
        self._recipe, self._total, self._on_samples = recipe, total, on_samples
        self._steps = self._done = 0
        self._time = 0.0
        self._lock = threading.Lock()

    def work(self, workspace: Workspace) -> None:
        while step := self._next():
            _run(workspace, *step)

    def _next(self) -> tuple[Examples, bool, float, float] | None:
        with self._lock:
            batch = next(self.batches, None)
            if batch is None:
                return None
            self._steps += 1
            share = max(1 - self._done / self._total, FINAL_RATE_SHARE)
            rate = self._recipe.learning_rate * min(self._steps / WARM_UP_STEPS, share)
            self._done += len(batch)
            self._time += rate
            self._on_samples(len(batch))
            # Mirroring half the batches matters when a king is on the middle file.
            return batch, self._steps % 2 == 1, rate, self._time


def fit(
    model: Model,
    dataset: Dataset,
    count: int,
    held_out: Examples,
    recipe: Recipe,
    on_samples: Callable[[int], None],
) -> Iterator[Losses]:
    """Train the model in place on the dataset's `count` examples, and yield after each epoch."""
    workspaces = _workspaces(model, recipe.threads)
    schedule = _Schedule(recipe, recipe.epochs * count, on_samples)
    random = np.random.default_rng(recipe.seed)
    with ThreadPoolExecutor(recipe.threads) as threads:
        for _ in range(recipe.epochs):
            schedule.batches = dataset.batches(min(BATCH_SIZE, 1 + count // LEAST_STEPS), random)
            try:
                list(threads.map(schedule.work, workspaces))
            finally:
                schedule.batches = iter(())
            loss = sum(workspace.take_losses()[0] for workspace in workspaces) / count
            measured = measure(model, held_out)
            yield Losses(loss, measured.loss, measured.policy_hits)


def calibrate(model: Model, examples: Examples) -> float:
    """The factor on the model's logits that best predicts the examples' results."""
    logits, results = measure(model, examples).logits, results_of(examples)
    low, high = 0.25, 4.0
    for _ in range(20):
        factor = (low + high) / 2
        expected = (1 + np.tanh(logits * factor / 2)) / 2
        low, high = (low, factor) if (expected - results) @ logits > 0 else (factor, high)
    return factor
