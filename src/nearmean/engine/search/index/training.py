"""Move the centres so that each point probes the lists of its neighbours first.

The centres are trained as a classifier, whose targets for a point are the lists that hold its neighbours, as
in Neural LSH (Dong et al. 2020). Here the same centres also fill the lists, so the targets follow them.

A list's predicted share of the neighbours is a softmax of the squared distance, times the square of its
size. So a list must hold more neighbours to stay long, and one that does not is pushed back until it is
short. Only sums, products and roots are used, since the last bits of `exp` and `pow` vary with the CPU.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from nearmean.engine.jit import kernel
from nearmean.engine.jit.memory import OCTET, load, load_octet, store
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, round_up, squared_lengths
from nearmean.engine.kernels.rows import Rows, octet, rows_of
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.index.points import Points, nearest

# Chosen on MiniLM's sentence vectors, and on the token tables of GPT-2 and of multilingual MiniLM.
_EPOCHS = 3
_BATCH_ROWS_PER_LIST, _LEAST_BATCH = 2, 256
_RIVALS = 10
"""The softmax is over so many nearest centres."""
_TEMPERATURE, _FIRST_STEP = 0.4, 0.2
"""In units of the usual gap between a point's nearest and tenth nearest centre: a square, and its root."""
_MEMORY = 0.9
"""The decay of the running mean of a centre's squared gradient, by whose root its steps are divided."""


def trained(
    centres: Floats,
    points: Points,
    neighbours: Labels,
    admissible: Callable[[Floats, Floats], Floats],
    threads: int,
) -> Floats:
    """(k, d) the centres after a few epochs of gradient descent, with a step that falls to zero."""
    (k, d), n, m = centres.shape, len(points), neighbours.shape[1]
    batch = min(max(_BATCH_ROWS_PER_LIST * k, _LEAST_BATCH), n)
    squares = nearest(points.cells[:1000], centres, 10, threads)[1]
    if not (gap := float(np.median(squares[:, -1] - squares[:, 0]))):
        return centres
    lists = nearest(points.cells, centres, 1, threads)[0][:, 0]
    sizes = np.bincount(lists, points.copies, k) + 1
    gradients, mean_squares, decayed = np.empty((k, round_up(d, OCTET))), np.zeros(k), 1.0
    firsts = list(range(0, n - batch + 1, batch)) * _EPOCHS
    for done, first in enumerate(firsts):
        span = slice(first, first + batch)
        rivals, squares = nearest(points.cells[span], centres, _RIVALS, threads)
        np.subtract.at(sizes, lists[span], points.copies[span])
        np.add.at(sizes, rivals[:, 0], points.copies[span])
        lists[span] = rivals[:, 0]
        predicted = _shares((squares - squares[:, :1]) / (_TEMPERATURE * gap), sizes[rivals])
        pulled = np.hstack([lists[neighbours[span]], rivals])
        pulls = np.hstack([np.full((batch, m), 1 / m), -predicted])
        job = partial(_sum_pulls, rows_of(points.cells[span]), centres, pulled, pulls, gradients)
        run_spans(job, k, 8 * d * pulls.size / k, threads)
        mean_squares, decayed = _MEMORY * mean_squares + squared_lengths(gradients), _MEMORY * decayed
        lengths = np.sqrt(mean_squares * (1 - _MEMORY) / (1 - decayed))
        step = _FIRST_STEP * np.sqrt(gap) * (1 - done / len(firsts))
        gradients *= (step / np.where(lengths > 0, lengths, np.inf))[:, None]
        centres = admissible(centres + gradients[:, :d], centres)
    return centres


def _shares(excesses: Floats, sizes: Indices) -> Floats:
    """(n, rivals) in proportion to size² × (1 + excess / 8)^-8, which is near to exp(-excess)."""
    shares: Floats = 1 / (1 + excesses / 8)
    for _ in range(3):
        shares *= shares
    shares *= sizes * sizes
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


@kernel
def _sum_pulls(
    rows: Rows, centres: Floats, pulled: Labels, pulls: Floats, gradients: Floats, start: int, stop: int
) -> None:
    """For these centres, the sum of pull × (row - centre). Row i pulls the centres `pulled[i]`."""
    d, width = rows.d, gradients.shape[1]
    for j in range(start, stop):
        for t in range(width):
            gradients[j, t] = 0.0
    for i in range(rows.n):
        for place in range(pulled.shape[1]):
            j, pull = pulled[i, place], pulls[i, place]
            if start <= j < stop:
                for t in range(0, d, OCTET):
                    difference = octet(rows, i, t) - load_octet(centres, j * d + t, d - t)
                    store(gradients, j * width + t, load(gradients, j * width + t, OCTET) + difference * pull)
