"""Project rows on a few directions. BLAS would do, but the last bits of its results follow its thread
count."""

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.assign.screen import Screen, screen_for
from nearmean.engine.assign.tiles import CENTRE_BATCH, WIDTH, fill_tile, tile_scratch_for
from nearmean.engine.jit import kernel
from nearmean.engine.jit.memory import dots, load, store
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.rows import Rows, cell, present
from nearmean.engine.kernels.threads import run_spans


def project(rows: Rows, basis: Floats, threads: int) -> Floats:
    """In float32, up to a shift and a scale. A blank cell counts as a typical value."""
    screen = screen_for(rows, round_up(len(basis), CENTRE_BATCH))
    screen.lines[: len(basis), 1:] = basis
    screen.scale[0] = 1 / (_extent(rows, screen) or 1.0)
    directions = np.arange(len(screen.centres), dtype=np.int32)
    out = np.empty((rows.n, len(basis)), np.float32)

    def span(start: int, stop: int) -> None:
        scratch = tile_scratch_for(rows.d, CENTRE_BATCH)
        _project(
            rows,
            screen,
            np.arange(start, stop, dtype=np.int32),
            directions,
            scratch.tile,
            scratch.scores,
            out,
        )

    run_spans(span, rows.n, brute_force_work(rows.d, len(basis)), threads)
    return np.nan_to_num(out, copy=False)


@kernel
def _extent(rows: Rows, screen: Screen) -> float:
    extent = 0.0
    for i in range(0, rows.n, 1 + rows.n // 64):
        for t in range(rows.d):
            difference = abs(cell(rows, i, t) - screen.origin[t])
            extent = difference if difference > extent else extent
    return extent


@kernel
def _project(
    rows: Rows, screen: Screen, members: Labels, directions: Labels, tile: Floats, scores: Floats, out: Floats
) -> None:
    for first in range(0, len(members), WIDTH):
        fill_tile(rows, screen, members, first, tile)
        for t in range(rows.d):
            store(tile, t * WIDTH, present(load(tile, t * WIDTH, WIDTH)))
        for place in range(0, len(directions), CENTRE_BATCH):
            for offset, sums in enumerate(
                dots(tile, 0, screen.lines, directions, place, WIDTH, CENTRE_BATCH)
            ):
                store(scores, offset * WIDTH, sums)
            for lane, i in enumerate(members[first : first + WIDTH]):
                for offset in range(min(CENTRE_BATCH, out.shape[1] - place)):
                    out[i, place + offset] = scores[offset * WIDTH + lane]
