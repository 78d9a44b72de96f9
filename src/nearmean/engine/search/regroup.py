"""Split clusters and merge others, in the rows' own space (ISODATA: Ball and Hall 1965; Ward 1963).

It finds the groups that a sketch blurs, at the price of a few readings of the rows.
"""

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels, squared_lengths
from nearmean.engine.lloyd.driver import lloyd
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.totals import Totals

_MOST_ROUNDS, _SPLIT_STEPS, _LLOYD_STEPS = 16, 4, 2
_WORTHWHILE = 0.005
"""Another round follows one that gained this share of the error."""
_CENTRES_AT_ONCE = 512


def regroup(rows: Memory, centres: Floats, rng: np.random.Generator) -> Floats:
    block = rows.block
    twin = block.twin()  # keeps sums for 2k halves
    for _ in range(_MOST_ROUNDS):
        totals = rows.measure(centres)
        halves, gains = _splits(block, twin, centres, totals, rng)
        means = _exchanged(totals, halves, gains, block)
        if means is None:
            break
        run = lloyd(rows, rows.admissible(means, centres), Stopping(_LLOYD_STEPS))
        if run.totals.cost < totals.cost:
            centres = run.centres
        if not run.totals.cost < totals.cost * (1 - _WORTHWHILE):
            break
    return centres


def _splits(
    block: Block, twin: Block, centres: Floats, totals: Totals, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The two means that each cluster could split into, and what that would gain."""
    labels, k = block.labels(centres, totals.cutoff), len(centres)
    homes = np.maximum(labels, 0)
    # The first cut is across the line to a row drawn by its squared distance.
    tickets = block.distances(centres) * block.weights * (labels >= 0) / rng.standard_exponential(block.n)
    drawn, order = np.zeros(k, np.intp), np.argsort(tickets)
    drawn[homes[order]] = order
    reach = 0.1 * np.nan_to_num(block.take(drawn) - totals.means)
    halves = np.concatenate([totals.means + reach, totals.means - reach])
    for _ in range(_SPLIT_STEPS):
        second = twin.distances_to(halves, homes + k) < twin.distances_to(halves, homes)
        sides: Labels = np.where(second & (labels >= 0), labels + k, labels)
        halves = twin.means(halves, sides)
    one, other = np.bincount(sides + 1, block.weights, 2 * k + 1)[1:].astype(np.float64).reshape(2, k)
    return halves, _harmonic(one, other) * squared_lengths(halves[:k] - halves[k:])


def _harmonic(one: Floats, other: Floats) -> Floats:
    """Times the squared distance between two means, this is what merging them costs."""
    factor: Floats = one * (other / np.maximum(one + other, 1e-300))
    return factor


def _merges(totals: Totals, block: Block) -> tuple[Indices, Floats]:
    """Each cluster's cheapest partner, and the cost of their merger."""
    partners, costs = [], []
    for first in range(0, len(totals.means), _CENTRES_AT_ONCE):
        span = slice(first, first + _CENTRES_AT_ONCE)
        some = DenseBlock(
            totals.means[span], None, BlockSettings(threads=block.settings.threads), checked=True
        )
        prices = some.all_distances(totals.means) ** 2 * _harmonic(totals.weights[span, None], totals.weights)
        np.fill_diagonal(prices[:, first:], np.inf)
        partners.append(prices.argmin(axis=1))
        costs.append(prices.min(axis=1))
    return np.concatenate(partners), np.concatenate(costs)


def _exchanged(totals: Totals, halves: Floats, gains: Floats, block: Block) -> Floats | None:
    """The means after every exchange of a merger for a split that pays, or None if none does."""
    partners, costs = _merges(totals, block)
    means, weights, k = totals.means.copy(), totals.weights, len(gains)
    splits = list(np.argsort(-gains, kind="stable"))
    used: set[int] = set()
    for freed in np.argsort(costs, kind="stable"):
        pair = {freed, keeper := partners[freed]}
        if pair & used:
            continue
        split = next((j for j in splits if j not in used and j not in pair), None)
        if split is None or gains[split] <= costs[freed]:
            break
        used |= {split, *pair}
        means[keeper] += (
            (means[freed] - means[keeper]) * weights[freed] / max(weights[freed] + weights[keeper], 1e-300)
        )
        means[split], means[freed] = halves[split], halves[split + k]
    return means if used else None
