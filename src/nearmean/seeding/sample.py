"""A weighted sample that stands for all rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.kernels.arrays import Floats
from nearmean.sources.base import Source
from nearmean.sources.block import Block
from nearmean.sources.dense import DenseBlock
from nearmean.sources.memory import Memory


def draw_sample(
    source: Source, size: int, rng: np.random.Generator, centres: Floats | None = None, typical: float = 0
) -> Block:
    """About `size` rows, each weighted by the inverse of its chance.

    Given centres and a typical squared distance to them, half of the chance follows a row's own distance, so
    that a few far rows are not missed (lightweight coresets: Bachem, Lucic and Krause 2018).
    """
    seed = int(rng.integers(2**63))
    rate = size / total_weight(source)

    def in_block(block: Block) -> tuple[Any, Floats]:
        chances = block.weights * rate
        if centres is not None:
            chances *= 0.5 + block.distances(centres) * (0.5 / typical)
        chosen = np.flatnonzero(np.random.default_rng([seed, block.first]).random(block.n) < chances)
        return block.X[chosen], block.weights[chosen] / np.minimum(chances[chosen], 1)

    rows, weights = zip(*source.each(in_block), strict=True)
    if isinstance(source, Memory):
        return type(source.block)(rows[0], weights[0], source.rules)
    return DenseBlock(np.concatenate(rows), np.concatenate(weights), replace(source.rules, algorithm="auto"))


def total_weight(source: Source) -> float:
    if not source.weighted:
        return source.n
    return sum(source.each(lambda block: float(block.weights.sum())))
