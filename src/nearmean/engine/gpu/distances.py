"""The distance from every row to every centre, by products in float64 about a median centre."""

from collections.abc import Iterator

import torch
from torch import Tensor

from nearmean.engine.assign.distances import CANCELLED
from nearmean.engine.gpu.rows import DeviceRows, chunks, measured, pair_distances


def expanded_squares(points: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
    """The squared distances, and the sums of squared lengths that their rounding errors follow."""
    terms = points.square().sum(dim=1, keepdim=True) + others.square().sum(dim=1)
    return torch.addmm(terms, points, others.T, alpha=-2), terms


def all_squares(rows: DeviceRows, centres: Tensor) -> Iterator[tuple[slice, Tensor]]:
    """A span of rows at a time."""
    origin = centres[:: 1 + len(centres) // 32].sort(dim=0).values
    origin = origin[len(origin) // 2]
    shifted = centres - origin
    for span in chunks(len(rows.cells), len(centres) + rows.d):
        squares, terms = expanded_squares(measured(rows, span) - origin, shifted)
        i, j = (squares <= terms.mul_(CANCELLED).add_(1e-290)).nonzero().T.contiguous()
        if len(i):
            squares[i, j] = pair_distances(rows, i + span.start, centres, j)
        yield span, squares


def nearest_n(rows: DeviceRows, centres: Tensor, count: int) -> Iterator[tuple[slice, Tensor, Tensor]]:
    """Each row's nearest centres and their squared distances, from measuring again all that could be."""
    error_factor = 1 + (4 * rows.d + 32) * 2.0**-53 / CANCELLED
    for span, squares in all_squares(rows, centres):
        last = squares.topk(count, largest=False, sorted=False).values.amax(dim=1, keepdim=True)
        i, j = (squares <= last * error_factor).nonzero().T.contiguous()
        precise = pair_distances(rows, i + span.start, centres, j, precise=True)
        order = precise.argsort(stable=True)
        order = order[i[order].argsort(stable=True)]
        firsts = torch.searchsorted(i, torch.arange(len(squares), device=i.device))
        kept = order[firsts[:, None] + torch.arange(count, device=i.device)]
        yield span, j[kept], precise[kept]
