"""Fit a model to samples, and measure it on the held-out games."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .dataset import Batch, Samples, make_batch, results_of, shuffled_batches
from .model import CENTIPAWNS_PER_LOGIT, Model

BATCH_SIZE = 2048
WARM_UP_STEPS = 100
FINAL_RATE_SHARE = 0.01
# A bucket's own weights see a fraction of the data, so they are pulled towards the shared ones.
BUCKET_DECAY = 0.1
SHARED_DECAY = 0.01


@dataclass(frozen=True)
class Recipe:
    epochs: int
    learning_rate: float
    result_weight: float
    """The game's result's part in the target; the rest is the search's score."""
    seed: int


class Losses(NamedTuple):
    """Mean squared errors of the expected result."""

    training: float
    held_out: float


def _loss(logits: Tensor, batch: Batch, result_weight: float) -> Tensor:
    target = torch.sigmoid(batch.scores / CENTIPAWNS_PER_LOGIT).lerp(batch.results, result_weight)
    return (torch.sigmoid(logits) - target).square().mean()


def _predictions(model: Model, samples: Samples) -> Iterator[tuple[Tensor, Batch]]:
    for start in range(0, len(samples), BATCH_SIZE):
        batch = make_batch(samples[start : start + BATCH_SIZE], model.variant, model.layout)
        with torch.no_grad():
            logits = model(batch)
        yield logits, batch


def measure_loss(model: Model, samples: Samples, result_weight: float) -> float:
    return sum(
        _loss(logits, batch, result_weight).item() * len(logits)
        for logits, batch in _predictions(model, samples)
    ) / len(samples)


def fit(
    model: Model,
    training: Samples,
    held_out: Samples,
    recipe: Recipe,
    on_samples: Callable[[int], None],
) -> Iterator[Losses]:
    """Train the model in place, and yield after each epoch."""
    own = [model.bucket_rows, model.bucket_outputs]
    shared = [model.shared_rows, model.biases, model.shared_outputs, model.output_biases]
    groups = [
        {"params": own, "weight_decay": BUCKET_DECAY},
        {"params": shared, "weight_decay": SHARED_DECAY},
    ]
    optimizer = torch.optim.AdamW(groups, lr=recipe.learning_rate, fused=True)
    steps = recipe.epochs * math.ceil(len(training) / BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / WARM_UP_STEPS, max(1 - step / steps, FINAL_RATE_SHARE)),
    )
    # Weights that decay to almost nothing would slow every step down many times over.
    torch.set_flush_denormal(True)
    random = np.random.default_rng(recipe.seed)
    try:
        for _ in range(recipe.epochs):
            total = 0.0
            for batch in shuffled_batches(
                training, model.variant, model.layout, BATCH_SIZE, random
            ):
                loss = _loss(model(batch), batch, recipe.result_weight)
                optimizer.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                optimizer.step()
                schedule.step()
                total += loss.item() * len(batch.buckets)
                on_samples(len(batch.buckets))
            yield Losses(total / len(training), measure_loss(model, held_out, recipe.result_weight))
    finally:
        torch.set_flush_denormal(False)


def calibrate(model: Model, samples: Samples) -> float:
    """The factor on the model's logits that best predicts the samples' results."""
    logits = torch.cat([logits for logits, _ in _predictions(model, samples)])
    results = torch.from_numpy(results_of(samples))
    low, high = 0.25, 4.0
    for _ in range(20):
        factor = (low + high) / 2
        overconfident = ((torch.sigmoid(logits * factor) - results) * logits).sum() > 0
        low, high = (low, factor) if overconfident else (factor, high)
    return factor
