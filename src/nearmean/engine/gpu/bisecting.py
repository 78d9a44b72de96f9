"""The cuts of `split_merge/bisecting.py`, for all clusters at once."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from nearmean.engine.gpu.grouping import Grouping, group_sums, grouping_of
from nearmean.engine.gpu.rows import DeviceRows, Lanes, device_rows, own_rows, read, tile_for

_BINS, _SPAN = 32, 4.0
"""The bins cover this many standard deviations on each side. Rows beyond fall in the last."""


def bisect(
    rows: DeviceRows, weights: Tensor | None, labels: Tensor, means: Tensor, steps: int, seed: int
) -> tuple[Tensor, Tensor]:
    """What cutting each cluster would gain at least, and whether each row is beyond the cut."""
    k, grouping, homes = len(means), grouping_of(labels, len(means)), labels.clamp(0)
    along = means.new_empty(len(labels)).normal_(generator=torch.Generator(means.device).manual_seed(seed))
    for _ in range(steps):
        directions = group_sums(rows, along if weights is None else along * weights, grouping, means).sums
        along = _projected(
            rows, homes, means, directions / directions.norm(dim=1, keepdim=True).clamp(1e-300)
        )

    def moments(groups: Grouping) -> tuple[Tensor, Tensor, Tensor]:
        return group_sums(device_rows(along[:, None]), weights, groups, means.new_zeros((1, 1)))

    _, squares, mass = moments(grouping)
    widths = (2 * _SPAN / _BINS * (squares / mass).sqrt()).clamp(1e-300)
    bins = (along / widths[homes] + _BINS / 2).clamp_(0, _BINS - 1).int()
    sums, _, masses = moments(grouping_of(torch.where(labels < 0, labels, labels * _BINS + bins), k * _BINS))
    moment, below = (each.reshape(k, _BINS).cumsum(dim=1) for each in (sums, masses))
    above = below[:, -1:] - below
    gains = moment.square() * mass[:, None] / (below * above)
    gains, cuts = torch.where((below > 0) & (above > 1e-9 * below), gains, 0).max(dim=1)
    return gains, bins > cuts[homes]


def _projected(rows: DeviceRows, labels: Tensor, means: Tensor, directions: Tensor) -> Tensor:
    out, (height, width) = means.new_empty(len(labels)), tile_for(rows.d)
    offsets = (means * directions).sum(dim=1)
    _project[(triton.cdiv(len(out), height),)](
        rows, labels, directions.float(), offsets, out, len(out), height, width
    )
    return out


@triton.jit(do_not_specialize=["n"])
def _project(
    rows: Lanes,
    labels: Lanes,
    directions: Lanes,
    offsets: Lanes,
    out: Lanes,
    n: Lanes,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> None:
    places = own_rows(ROWS)
    i = tl.minimum(places, n - 1)
    j = tl.load(labels + i).to(tl.int64)
    products = tl.zeros((ROWS, COLUMNS), tl.float32)
    for first in range(0, rows.d, COLUMNS):
        t = first + tl.arange(0, COLUMNS)[None, :]
        direction = tl.load(directions + j[:, None] * rows.d + t, t < rows.d, 0)
        products += read(rows, i[:, None], t, t < rows.d).to(tl.float32) * direction
    tl.store(out + places, tl.sum(products, 1) - tl.load(offsets + j), places < n)
