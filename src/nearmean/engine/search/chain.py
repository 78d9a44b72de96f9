"""One chain of swaps: move a centre elsewhere, settle, and keep the result by annealing.

Random swap is from Fränti (2018), and annealing from Kirkpatrick, Gelatt and Vecchi (1983).
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import OCTET, load, store
from nearmean.engine.kernels.vector import maximum, minimum, total
from nearmean.engine.search.partition import (
    HALT,
    PEAK,
    WORK,
    Partition,
    appraise,
    begin,
    cost,
    disturb,
    partition_for,
    place,
    recount,
    sweep,
)
from nearmean.engine.seeding.spreading import draw_point
from nearmean.engine.seeding.tiled import LANES, TiledPoints

FIRST, HELD, BEST, TRIALS = range(4)

_MOST_SWEEPS, _FIRST_WORK = 200, 2e8
_SAME = 1e-10


@record
class Manner(NamedTuple):
    heat: float
    """At the start, a result worse by about this share of one cluster's error is accepted."""
    patience: float
    """A trial is given up once this many times its last gain would not be enough."""
    double: float
    """The share of trials that move two centres."""
    rivals: int
    """The centre to move is the least useful of up to this many."""


@record
class Chain(NamedTuple):
    partition: Partition
    held: Floats
    """The state of the partition that trials start from."""
    best: Labels
    figures: Floats
    """The cost when first settled, the cost held, the best cost, and the trials made."""
    gaps: Floats
    running: Floats
    """The weighted gaps, summed up to each tile. The last is negative while a survey is due. """
    uses: Floats
    """What it would cost to do without each centre."""
    spare: Floats
    random: Indices


def chain_for(tiled: TiledPoints, labels: Labels, k: int, cap: float, seed: int) -> Chain:
    partition, kind = partition_for(tiled, k, cap), tiled.tiles.dtype
    partition.labels[: len(labels)] = labels
    gaps, running = aligned(len(partition.labels), kind), np.zeros(len(tiled.tiles))
    figures, random = np.array([np.inf, np.inf, np.inf, -1]), np.array([seed], np.uint64)
    held = aligned(len(partition.state), np.float64)
    return Chain(
        partition,
        held,
        labels.copy(),
        figures,
        gaps,
        running,
        np.zeros(k + 1),
        aligned(LANES, kind),
        random,
    )


def follow(chain: Chain, leader: Chain) -> None:
    """Go on from where another chain stands (Aldous and Vazirani 1994)."""
    chain.partition.state[:] = chain.held[:] = leader.held
    chain.best[:], chain.figures[[HELD, BEST]] = leader.best, leader.figures[[HELD, BEST]]
    chain.partition.losses[:], chain.running[-1] = 0, -1


@inline
def _uniform(chain: Chain) -> float:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    chain.random[0] += np.uint64(0x9E3779B97F4A7C15)
    z = chain.random[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inline
def _copy(origin: Floats, destination: Floats) -> None:
    for first in range(0, len(origin), OCTET):
        store(destination, first, load(origin, first, OCTET))


@part
def _settle(
    tiled: TiledPoints, partition: Partition, goal: float, patience: float, work_limit: float
) -> float:
    now = cost(partition)
    for _ in range(_MOST_SWEEPS):
        if not sweep(tiled, partition, False):
            break
        before, now = now, cost(partition)
        if now - patience * (before - now) > goal or partition.terms[WORK] > work_limit:
            break
    return now


@part
def _hold(tiled: TiledPoints, chain: Chain) -> None:
    """Make the partition the one that trials start from."""
    partition = chain.partition
    chain.figures[HELD] = cost(partition)
    if chain.figures[HELD] < chain.figures[BEST] * (1 - _SAME):
        recount(tiled, partition)
        chain.figures[HELD] = cost(partition)
    if chain.figures[HELD] < chain.figures[BEST] * (1 - _SAME):
        chain.figures[BEST] = chain.figures[HELD]
        for i in range(len(chain.best)):
            chain.best[i] = partition.labels[i]
    _copy(partition.state, chain.held)
    chain.running[-1] = -1


@part
def _survey(tiled: TiledPoints, chain: Chain) -> None:
    """Find how far each point is from its centre, and how useful each centre is."""
    partition = chain.partition
    for j in range(len(chain.uses)):
        chain.uses[j] = 0
    so_far = 0.0
    for tile in range(len(tiled.tiles)):
        if partition.terms[HALT]:
            return
        radius = 2.0 * partition.radii[tile]
        own, other = appraise(tiled, partition, tile, radius, False)
        gaps = minimum(minimum(own, other), min(radius * radius, 4.0 * tiled.tiles.shape[1]))
        weights = load(tiled.lane_weights, tile * LANES, LANES)
        store(chain.gaps, tile * LANES, gaps)
        so_far += total(gaps * weights)
        chain.running[tile] = so_far
        # What a point would cost elsewhere if no other centre is near.
        beyond = max(4 * radius * radius, chain.figures[HELD] / len(tiled.points))
        store(chain.spare, 0, maximum(minimum(other, beyond) - gaps, 0.0) * weights)
        for lane in range(LANES):
            chain.uses[np.uint32(partition.labels[tile * LANES + lane])] += chain.spare[lane]


@part
def _swap(tiled: TiledPoints, chain: Chain, rivals: int) -> None:
    """Move one of the less useful centres to a point drawn by its squared distance."""
    partition, k = chain.partition, len(chain.partition.centres)
    j = int(_uniform(chain) * k)
    for _ in range(int(_uniform(chain) * rivals)):
        rival = int(_uniform(chain) * k)
        j = rival if chain.uses[rival] < chain.uses[j] else j
    disturb(tiled, partition, j, np.inf, 0.0)
    place(partition, j, tiled.points, draw_point(tiled, chain.gaps, chain.running, _uniform(chain)), 1.0)
    disturb(tiled, partition, j, np.inf, 0.0)
    partition.changed[j] = 1


@kernel
def advance(
    tiled: TiledPoints, manner: Manner, trials: float, work: float, pause: float, chain: Chain
) -> float:
    """Go on until a budget is spent or the work reaches `pause`. Gives the share of the budget spent."""
    partition, figures, k = chain.partition, chain.figures, len(chain.partition.centres)
    if figures[TRIALS] < 0:
        begin(tiled, partition)
        figures[FIRST], figures[TRIALS] = (
            _settle(tiled, partition, np.inf, 0.0, min(work / 2, _FIRST_WORK)),
            0,
        )
        _hold(tiled, chain)
    while True:
        progress: float = (
            max(figures[TRIALS] / trials, partition.terms[WORK] / work) if figures[BEST] > 0 else 1.0
        )
        if progress >= 1 or partition.terms[WORK] >= pause or partition.terms[HALT]:
            return min(progress, 1.0)
        figures[TRIALS] += 1
        if chain.running[-1] < 0:
            _survey(tiled, chain)
        heat = manner.heat * figures[HELD] / k * (1 - progress) ** 2
        goal = figures[HELD] - heat * np.log(1 - _uniform(chain))
        for _ in range(2 if _uniform(chain) < manner.double else 1):
            _swap(tiled, chain, manner.rivals)
        sweep(tiled, partition, True)
        result = _settle(tiled, partition, goal, manner.patience, 1.25 * work)
        if result < goal and abs(result - figures[HELD]) > _SAME * result:
            _hold(tiled, chain)
        else:
            _copy(chain.held, partition.state)
            partition.terms[PEAK] = 0
            for tile in range(len(partition.losses)):
                partition.losses[tile] = 0
