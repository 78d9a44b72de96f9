"""Correct the prices on all rows of a source, in one pass that brings back only the rows near a border."""

from functools import partial

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.kernels.rows import lifted
from nearmean.engine.sizes.candidates import NEAREST, CandidateLists, joined
from nearmean.engine.sizes.paths import Bounds
from nearmean.engine.sizes.prices import Market, loads_of
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.dense import DenseBlock

_THINNED_SHARE = 0.2
"""Of the rows brought back, this share stands for those far from a border, in case prices move far."""


def corrected_prices(
    source: Source,
    centres: Floats,
    prices: Floats,
    former: Floats | None,
    mean_margins: Floats,
    bounds: Bounds,
    unit: float,
    count: int,
) -> Floats:
    """From about `count` rows. The bounds count in `unit`, a typical row's weight.

    If the prices are far off, so are the candidates that they give. Better `former` ones, as priced centres,
    add theirs.
    """
    job = partial(
        _border_of, centres, prices, lifted(centres, prices), former, mean_margins, count / source.n
    )
    loads, parts = np.zeros(len(centres)), []
    for block_loads, part in source.each(job):
        loads += block_loads
        parts.append(part)
    clusters, costs, weights = (np.concatenate(fields) for fields in zip(*parts, strict=True))
    del parts
    # No price can part identical rows, so they move as one.
    _, firsts, twins = np.unique(costs[:, 0] + 1j * costs[:, 1], return_index=True, return_inverse=True)
    candidates = CandidateLists(clusters[firsts], costs[firsts], np.bincount(twins, weights) / unit)
    market = Market(candidates, prices, bounds, source.settings.threads, loads / unit)
    market.solve()
    return market.prices


def _border_of(
    centres: Floats,
    prices: Floats,
    priced_centres: Floats,
    former: Floats | None,
    mean_margins: Floats,
    share: float,
    block: Block,
) -> tuple[Floats, CandidateLists]:
    """The block's loads, and the candidates of this share of its rows."""
    assert isinstance(block, DenseBlock)
    k, weights, near, loads = len(centres), np.array(block.weights), block, None
    if share < 0.5:
        two, squares = block.nearest_n(priced_centres, 2)
        loads, margins = loads_of(two[:, 0].copy(), weights, k), squares[:, 1] - squares[:, 0]
        margins /= np.maximum(mean_margins[two[:, 0]], 1e-300)  # clusters differ in scale
        is_listed = margins <= np.quantile(margins, share * (1 - _THINNED_SHARE))
        stride = int(1 / (share * _THINNED_SHARE))
        far = np.flatnonzero(~is_listed)[block.first % stride :: stride]
        is_listed[far] = True
        weights[far] *= stride
        if not len(listed := np.flatnonzero(is_listed & (weights > 0))):
            listed = np.arange(1)
        near, weights = DenseBlock(block.cells(listed), None, block.settings), weights[listed]
    nearest, squares = near.nearest_n(priced_centres, count := min(NEAREST, k))
    loads = loads_of(nearest[:, 0].copy(), weights, k) if loads is None else loads
    others = nearest[:, :1] if former is None else near.nearest_n(former, count)[0]
    clusters = joined(nearest, others, k, block.first)
    more = (near.distances_to(centres, column.copy()) for column in clusters.T[count:])
    return loads, CandidateLists(
        clusters, np.column_stack([squares - (prices - prices.min())[nearest], *more]), weights
    )
