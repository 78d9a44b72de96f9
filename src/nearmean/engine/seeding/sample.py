"""A weighted sample that stands for all rows."""

import math
from collections.abc import Callable

import numpy as np

from nearmean.engine.jit import kernel
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block


def draw_sample(
    source: Source, size: int, rng: np.random.Generator, centres: Floats | None = None
) -> tuple[Block, Indices]:
    """About `size` rows, each weighted by the inverse of its chance, and their places in the source.

    Half of a row's chance follows its weight and half does not, so a few heavy rows cannot crowd out the
    rest. Given rough centres, far rows and the rows of small clusters are favoured, so that no small distant
    group is missed (sensitivity sampling: Feldman and Langberg 2011).
    """
    weight, count = source.weight_and_count
    seed, n = int(rng.integers(2**63)), source.n

    def choose(block: Block) -> tuple[Indices, Floats]:
        chances = block.weights * (0.5 * size / weight) + (block.weights > 0) * (0.5 * size / count)
        if centres is not None:
            chances = 0.5 * chances + _favour(block, centres, 0.5 * size * block.n / n)
        chosen = np.flatnonzero(np.random.default_rng([seed, block.first]).random(block.n) < chances)
        return chosen, block.weights[chosen] / np.minimum(chances[chosen], 1)

    return source.sample(choose)


def draw_evenly(source: Source, size: int, rng: np.random.Generator) -> tuple[Block, Indices]:
    """As `draw_sample` with no centres, but sooner: one row from each stretch of the rows."""
    return source.sample(even_choice(source, size, rng))


def even_choice(
    source: Source, size: int, rng: np.random.Generator
) -> Callable[[Block], tuple[Indices, Floats]]:
    seed, (weight, count) = int(rng.integers(2**63)), source.weight_and_count

    def choose(block: Block) -> tuple[Indices, Floats]:
        rng, weights = np.random.default_rng([seed, block.first]), block.given_weights
        if len(weights):
            chosen = np.empty(min(size + 2, block.n), np.intp)
            chosen = chosen[
                : _draw_by_weight(
                    weights, 0.5 * size / weight, 0.5 * size / count, rng.random(len(chosen) + 1), chosen
                )
            ]
            return chosen, weights[chosen] / np.minimum(
                0.5 * size * (weights[chosen] / weight + 1 / count), 1
            )
        draws = rng.random(min(math.ceil(block.n * size / count), block.n))
        _draw_from_stretches(block.n, draws, chosen := np.empty(len(draws), np.intp))
        draws[:] = block.n / len(draws)
        return chosen, draws

    return choose


@kernel
def _draw_from_stretches(n: int, draws: Floats, chosen: Indices) -> None:
    step = n / len(draws)
    for place in range(len(draws)):
        start, stop = int(place * step), int((place + 1) * step) if place + 1 < len(draws) else n
        chosen[place] = start + int(draws[place] * (stop - start))


@kernel
def _draw_by_weight(
    weights: Floats, per_weight: float, per_row: float, draws: Floats, chosen: Indices
) -> int:
    """Systematic sampling: one row each time that the summed chances pass another random mark. Returns how
    many."""
    count, so_far = 0, 0.0
    for i in range(len(weights)):
        if weights[i] and count < len(chosen):
            so_far += min(weights[i] * per_weight + per_row, 1.0)
            if so_far > count + draws[count] or weights[i] * per_weight + per_row >= 1:
                chosen[count] = i
                count += 1
    return count


def _favour(block: Block, centres: Floats, share: float) -> Floats:
    """Chances that add up to about `share` rows: a quarter shared among the clusters, the rest by squared
    distance."""
    labels, costs = block.nearest(centres), block.distances(centres) * block.weights
    masses = np.bincount(labels, block.weights)
    per_weight = np.divide(
        max(0.25 * share / len(centres), 8), masses, out=np.zeros_like(masses), where=masses > 0
    )
    chances: Floats = block.weights * per_weight[labels] + costs / (costs.sum() or 1.0) * (0.75 * share)
    # The farthest rows may differ by orders of magnitude, and each may deserve a centre: take them all.
    place = max(block.n - 9 - int(share / 16), 0)
    chances[costs > np.partition(costs, place)[place]] = 1
    return chances
