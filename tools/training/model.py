"""The network in floating point, and its conversion to the engine's integers."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from notation import Variant
from usi_engine.core.network.evaluation import (
    ACTIVATION_UNIT,
    OUTPUT_BUCKET_COUNT,
    OUTPUT_WEIGHT_UNIT,
)
from usi_engine.core.network.features import Layout
from usi_engine.search.network_file import NetworkFile

from .dataset import Batch, Lists

# Scores are Elo differences, and an output is the logit of the expected result.
CENTIPAWNS_PER_LOGIT = 400 / math.log(10)
# An output weight times an activation must fit in 16 bits.
MAX_OUTPUT_WEIGHT = 127 / OUTPUT_WEIGHT_UNIT
# The layers work in units of so many logits, which keeps the weights well inside their range.
OUTPUT_GAIN = 2.0


def king_buckets(variant: Variant, rank_groups: int) -> bytes:
    """One bucket for each file up to the middle and each of the nearest ranks; the rest of the
    ranks share the last group. No groups means a single bucket."""
    if not rank_groups:
        return bytes(variant.files * variant.ranks)
    half = (variant.files + 1) // 2
    return bytes(
        min(variant.ranks - 1 - row, rank_groups - 1) * half
        + min(column, variant.files - 1 - column)
        for row in range(variant.ranks)
        for column in range(variant.files)
    )


def _sum_rows(rows: Tensor, lists: Lists) -> Tensor:
    return nn.functional.embedding_bag(
        lists.items, rows.detach(), lists.starts, mode="sum", include_last_offset=True
    )


class _Layers(torch.autograd.Function):
    """Both layers, with their gradient written out: PyTorch's own is several times slower on a CPU,
    as it sorts the features and copies the hidden layer again and again."""

    @staticmethod
    def forward(
        context: Any, rows: Tensor, biases: Tensor, outputs: Tensor, batch: Batch
    ) -> Tensor:
        hidden = _sum_rows(rows, batch.features).add_(biases).clamp_(0, 1)
        hidden = hidden.view(len(batch.buckets), -1)
        weighted = outputs.index_select(0, batch.buckets).mul_(hidden)
        context.kept = hidden, weighted, batch
        return torch.linalg.vecdot(weighted, hidden)  # type: ignore[no-any-return]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        hidden, weighted, batch = context.kept
        (gradient,) = gradients
        weighted.mul_(2 * gradient[:, None])
        sums = torch.ops.aten.hardtanh_backward(weighted, hidden, 0, 1).view(2 * len(hidden), -1)
        by_bucket = torch.zeros(OUTPUT_BUCKET_COUNT, len(hidden))
        by_bucket.scatter_(0, batch.buckets[None], gradient[None])
        return _sum_rows(sums, batch.views), sums.sum(0), by_bucket @ hidden.square_(), None


class Model(nn.Module):
    """Each bucket's weights are those shared by all buckets plus its own, so that rare buckets
    learn from common ones. The two are added up for the engine."""

    def __init__(self, variant: Variant, width: int, rank_groups: int) -> None:
        super().__init__()
        self.variant = variant
        self.width = width
        self.rank_groups = rank_groups
        self.king_buckets = king_buckets(variant, rank_groups)
        self.layout = Layout(variant.files, variant.ranks, self.king_buckets)
        size = self.layout.bucket_size
        self.shared_rows = nn.Parameter(torch.randn(size, width) * 0.06)
        self.bucket_rows = nn.Parameter(torch.zeros(self.layout.size // size, size, width))
        self.biases = nn.Parameter(torch.full((width,), 0.15))
        self.shared_outputs = nn.Parameter(torch.randn(2 * width) * 0.05)
        self.bucket_outputs = nn.Parameter(torch.zeros(OUTPUT_BUCKET_COUNT, 2 * width))
        self.output_biases = nn.Parameter(torch.zeros(OUTPUT_BUCKET_COUNT))

    def regrouped(self, rank_groups: int) -> "Model":
        """A model with other king buckets, each of which starts as the mean of this one's."""
        if rank_groups == self.rank_groups:
            return self
        model = Model(self.variant, self.width, rank_groups)
        weights = self.state_dict()
        weights["shared_rows"] = self.shared_rows + self.bucket_rows.mean(0)
        model.load_state_dict(weights | {"bucket_rows": model.bucket_rows})
        return model

    def _rows(self) -> Tensor:
        return (self.shared_rows + self.bucket_rows).flatten(0, 1)

    def _outputs(self) -> Tensor:
        outputs = self.shared_outputs + self.bucket_outputs
        return outputs.clamp(-MAX_OUTPUT_WEIGHT, MAX_OUTPUT_WEIGHT)

    def forward(self, batch: Batch) -> Tensor:
        """The logit of each mover's expected result."""
        total: Tensor = _Layers.apply(self._rows(), self.biases, self._outputs(), batch)  # type: ignore[no-untyped-call]
        return (total + self.output_biases[batch.buckets]) * OUTPUT_GAIN

    def quantised(self, calibration: float) -> NetworkFile:
        """The engine's form, whose scores are `calibration` times this model's."""
        parts = (
            (self._rows(), ACTIVATION_UNIT, "<i2"),
            (self.biases, ACTIVATION_UNIT, "<i2"),
            (self._outputs(), OUTPUT_WEIGHT_UNIT, "<i2"),
            (self.output_biases, ACTIVATION_UNIT**2 * OUTPUT_WEIGHT_UNIT, "<i4"),
        )
        weights = b"".join(
            (values.detach() * unit).round().numpy().astype(form).tobytes()
            for values, unit, form in parts
        )
        scale = round(CENTIPAWNS_PER_LOGIT * OUTPUT_GAIN * calibration)
        board = self.variant.files, self.variant.ranks
        return NetworkFile(*board, self.width, scale, self.king_buckets, weights)
