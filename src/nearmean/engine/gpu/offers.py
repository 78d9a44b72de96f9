"""For each row, the cluster where it would cost least, by the `move_costs` of `split_merge/hartigan.py`."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from nearmean.engine.gpu.halves import Halves, Tiling, hold, keyed, scores_of
from nearmean.engine.gpu.rows import Lanes, own_rows


def best_offers(
    rows: Halves, weights: Tensor | None, labels: Tensor, centres: Halves, terms: Tensor, tiling: Tiling
) -> Tensor:
    """`terms` has each cluster's mass, and a factor and an offset that give its costs on the sphere."""
    (n, width), out = rows.cells.shape, torch.empty_like(labels)
    _offer[(triton.cdiv(n, tiling.rows),)](
        rows, weights, labels, centres, terms, out, n, terms.shape[1], width, **tiling.arguments(width)
    )
    return out


@triton.jit(do_not_specialize=["n", "k"])
def _offer(
    rows: Lanes,
    weights: Lanes,
    labels: Lanes,
    centres: Lanes,
    terms: Lanes,
    out: Lanes,
    n: Lanes,
    k: Lanes,
    width: Lanes,
    ROWS: tl.constexpr,
    CENTRES: tl.constexpr,
    COLUMNS: tl.constexpr,
    HELD: tl.constexpr,
) -> None:
    places = own_rows(ROWS)
    i = tl.minimum(places, n - 1)
    held, squares, home = hold(rows, i, width, COLUMNS, HELD), tl.load(rows.squares + i), tl.load(labels + i)
    weight = tl.full((ROWS,), 1, tl.float32)
    if weights is not None:
        weight = tl.load(weights + i).to(tl.float32)
    home_mass = tl.load(terms + home, home >= 0, 0)
    can_leave = home_mass > weight * 1.001
    home_factor = tl.where(can_leave, home_mass / (home_mass - weight), 0) * tl.load(
        terms + k + home, home >= 0, 0
    )
    best = tl.full((ROWS,), float("inf"), tl.float32)
    best_first = tl.zeros((ROWS,), tl.int32)
    for first in range(0, k, CENTRES):
        j = first + tl.arange(0, CENTRES)
        scores = scores_of(held, squares, centres, j, width, HELD)
        mass, factor = tl.load(terms + j, j < k, 1e30), tl.load(terms + k + j, j < k, 1)
        if weights is None:
            factors = (factor * mass / (mass + 1))[None, :]
        else:
            factors = (factor * mass)[None, :] / (mass[None, :] + weight[:, None])
        factors = tl.where(j[None, :] == home[:, None], home_factor[:, None], factors)
        prices = scores * factors + tl.load(terms + 2 * k + j, j < k, 0)[None, :]
        least = tl.min(keyed(prices).to(tl.float32, bitcast=True), 1)
        best_first = tl.where(least < best, first, best_first)
        best = tl.minimum(best, least)
    target = best_first + (best.to(tl.int32, bitcast=True) & CENTRES - 1)
    tl.store(out + places, tl.where(can_leave, target, home), places < n)
