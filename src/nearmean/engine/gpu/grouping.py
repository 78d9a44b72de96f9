"""Sums over groups of rows in a fixed order, with no atomics: sort the rows, sum pieces, and add those up."""

from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from nearmean.engine.gpu.rows import DeviceRows, Lanes, read, tile_for

_PIECES, _LEAST_STEPS = 4096, 8
_TILE_CELLS = 512


class Grouping(NamedTuple):
    order: Tensor
    """The rows, group by group."""
    edges: Tensor


class GroupSums(NamedTuple):
    """Weighted, and about each group's anchor."""

    sums: Tensor
    squares: Tensor
    weights: Tensor


def grouping_of(labels: Tensor, groups: int) -> Grouping:
    """Label -1 is in no group."""
    kind = torch.int8 if groups < 2**7 else torch.int16 if groups < 2**15 else torch.int32  # a pass a byte
    ordered, order = labels.to(kind).sort(stable=True)
    return Grouping(
        order, torch.searchsorted(ordered, torch.arange(groups + 1, dtype=kind, device=labels.device))
    )


def group_sums(rows: DeviceRows, weights: Tensor | None, grouping: Grouping, anchors: Tensor) -> GroupSums:
    """With more groups than anchors, the anchors repeat."""
    count, groups, d = len(grouping.order), len(grouping.edges) - 1, rows.d
    height, width = tile_for(d, _TILE_CELLS)
    bands = triton.cdiv(d, width)
    piece = height * max(_LEAST_STEPS, triton.cdiv(count * bands, _PIECES * height))
    # The order is cut at each edge and each multiple of `piece`, so that a large group is shared out.
    slots, numbers = count // piece + groups, torch.arange(groups + 1, device=anchors.device)
    firsts = grouping.edges // piece + numbers
    owners = torch.searchsorted(firsts, torch.arange(slots, device=anchors.device), right=True) - 1
    pieces, totals = anchors.new_empty((slots, d + bands + 1)), anchors.new_empty((groups, d + bands + 1))
    _sum_pieces[(slots, bands)](
        rows,
        weights,
        grouping,
        anchors,
        owners,
        pieces,
        groups,
        len(anchors),
        piece,
        height,
        width,
        num_warps=2,
    )
    height, width = tile_for(totals.shape[1], _TILE_CELLS)
    _add_pieces[(groups, triton.cdiv(totals.shape[1], width))](
        pieces, firsts, totals, totals.shape[1], height, width
    )
    return GroupSums(totals[:, :d], totals[:, d:-1].sum(dim=1), totals[:, -1])


@triton.jit(do_not_specialize=["groups", "anchor_count", "piece"])
def _sum_pieces(
    rows: Lanes,
    weights: Lanes,
    grouping: Lanes,
    anchors: Lanes,
    owners: Lanes,
    pieces: Lanes,
    groups: Lanes,
    anchor_count: Lanes,
    piece: Lanes,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> None:
    """A slot gets its sums, the squares of each band of columns, and its weight."""
    slot, band, bands = tl.program_id(0).to(tl.int64), tl.program_id(1), tl.num_programs(1)
    group = tl.load(owners + slot)
    if (group < 0) | (group >= groups):
        return
    start = tl.maximum((slot - group) * piece, tl.load(grouping.edges + group))
    stop = tl.minimum((slot - group + 1) * piece, tl.load(grouping.edges + group + 1))
    t = band * COLUMNS + tl.arange(0, COLUMNS)
    anchor = tl.load(anchors + group % anchor_count * rows.d + t, t < rows.d, 0)
    sums = tl.zeros((ROWS, COLUMNS), tl.float64)
    squares = tl.zeros((ROWS, COLUMNS), tl.float64)
    mass = tl.zeros((ROWS, 1), tl.float64)
    for first in tl.range(start, stop, ROWS, num_stages=3):
        places = first + tl.arange(0, ROWS)[:, None]
        i = tl.load(grouping.order + places, places < stop, 0)
        inside = (places < stop) & (t[None, :] < rows.d)
        gaps = tl.where(inside, read(rows, i, t[None, :], inside) - anchor[None, :], 0)
        weighted = gaps
        if weights is not None:
            weight = tl.load(weights + i, places < stop, 0)
            weighted, mass = gaps * weight, mass + weight
        sums += weighted
        squares = tl.fma(weighted, gaps, squares)
    out = pieces + slot * (rows.d + bands + 1)
    tl.store(out + t, tl.sum(sums, 0), t < rows.d)
    tl.store(out + rows.d + band, tl.sum(tl.sum(squares, 0)))
    if weights is None:
        tl.store(out + rows.d + bands, (stop - start).to(tl.float64), band == 0)
    else:
        tl.store(out + rows.d + bands, tl.sum(mass), band == 0)


@triton.jit(do_not_specialize=["width"])
def _add_pieces(
    pieces: Lanes, firsts: Lanes, totals: Lanes, width: Lanes, ROWS: tl.constexpr, COLUMNS: tl.constexpr
) -> None:
    group, t = tl.program_id(0).to(tl.int64), tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)
    stop = tl.load(firsts + group + 1)
    sums = tl.zeros((ROWS, COLUMNS), tl.float64)
    for first in range(tl.load(firsts + group), stop, ROWS):
        slots = first + tl.arange(0, ROWS)[:, None]
        sums += tl.load(pieces + slots * width + t[None, :], (slots < stop) & (t[None, :] < width), 0)
    tl.store(totals + group * width + t, tl.sum(sums, 0), t < width)
