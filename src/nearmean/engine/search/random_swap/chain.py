"""One chain of trials. A trial swaps a centre, lets the partition converge, and is then accepted or undone.

Unlike Fränti's, a swap is not uniform: it prefers to remove a centre that is of little use, and to put it
where points are far from theirs, as k-means++ does. A slightly worse result may be accepted early on, by
simulated annealing (Kirkpatrick, Gelatt and Vecchi 1983).
"""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.memory import OCTET, load, store
from nearmean.engine.jit.vector import maximum, minimum, total
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned
from nearmean.engine.search.random_swap.partition import (
    TiledPartition,
    initialise,
    move_costs,
    note_drift,
    partition_for,
    rebuild_clusters,
    set_centre,
    sse_of,
    sweep,
)
from nearmean.engine.seeding.plusplus import draw_point
from nearmean.engine.seeding.tiled import LANES, TiledPoints

_MOST_SWEEPS = 200
_MOST_FIRST_WORK = 2e8
"""For reaching the first local optimum, before any swap."""
_SAME_SSE = 1e-10
"""Two SSEs that differ by less than this share differ only by rounding."""


@record
class Annealing(NamedTuple):
    temperature: float
    """At first, a trial may raise the SSE by about this share of one cluster's. It cools to zero."""
    patience: float
    """A trial is abandoned once this many more sweeps as good as its last would not get it accepted."""
    double_share: float
    """The share of trials that swap two centres."""
    tournament_size: int
    """The centre to remove is the least useful of 1 to this many, drawn at random."""


@record
class Chain(NamedTuple):
    partition: TiledPartition
    """What a trial works on."""
    accepted: Floats
    """A copy of `partition.state` as last accepted. A rejected trial goes back to it."""
    best_labels: Labels
    """(points,) with the lowest SSE so far."""
    first_sse: Floats
    """(1,) at the first local optimum. A number that kernels change is an array of one."""
    accepted_sse: Floats
    """(1,) of `accepted`."""
    best_sse: Floats
    """(1,) of `best_labels`."""
    trials_made: Floats
    """(1,) -1 before the chain has started."""
    squares: Floats
    """(tiles × LANES,) each point's squared distance from its nearest centre, or `trim_cost` if that is
    less."""
    cumulative_sse: Floats
    """(tiles,) the weighted `squares`, summed up to each tile."""
    removal_costs: Floats
    """(k + 1,) how much the SSE would rise if each centre's points went to their second nearest."""
    is_surveyed: Floats
    """(1,) whether the three fields above are up to date."""
    lane_costs: Floats
    """(LANES,) scratch."""
    random_state: Indices


def chain_for(tiled: TiledPoints, labels: Labels, k: int, trim_cost: float, seed: int) -> Chain:
    partition, dtype = partition_for(tiled, k, trim_cost), tiled.tiles.dtype
    partition.labels[: len(labels)] = labels
    numbers = np.array([np.inf, np.inf, np.inf, -1, 0])
    return Chain(
        partition,
        accepted=aligned(len(partition.state), np.float64),
        best_labels=labels.copy(),
        first_sse=numbers[0:1],
        accepted_sse=numbers[1:2],
        best_sse=numbers[2:3],
        trials_made=numbers[3:4],
        squares=aligned(len(partition.labels), dtype),
        cumulative_sse=np.zeros(len(tiled.tiles)),
        removal_costs=np.zeros(k + 1),
        is_surveyed=numbers[4:5],
        lane_costs=aligned(LANES, dtype),
        random_state=np.array([seed], np.uint64),
    )


def follow(chain: Chain, leader: Chain) -> None:
    """Go on from another chain's partition ("go with the winners": Aldous and Vazirani 1994)."""
    chain.partition.state[:] = chain.accepted[:] = leader.accepted
    chain.best_labels[:], chain.best_sse[0] = leader.best_labels, leader.best_sse[0]
    chain.accepted_sse[0], chain.is_surveyed[0] = leader.accepted_sse[0], 0


@kernel
def run_trials(
    tiled: TiledPoints, annealing: Annealing, most_trials: float, most_work: float, pause: float, chain: Chain
) -> float:
    """Until the trials or the work run out, or the work reaches `pause`. Returns the budget's share spent."""
    partition, k = chain.partition, len(chain.partition.centres)
    if chain.trials_made[0] < 0:
        initialise(tiled, partition)
        chain.first_sse[0] = _converge(tiled, partition, np.inf, 0.0, min(most_work / 2, _MOST_FIRST_WORK))
        chain.trials_made[0] = 0
        _accept(tiled, chain)
    while True:
        spent: float = (
            max(chain.trials_made[0] / most_trials, partition.work[0] / most_work)
            if chain.best_sse[0] > 0
            else 1.0
        )
        if spent >= 1 or partition.work[0] >= pause or partition.interrupted[0]:
            return min(spent, 1.0)
        chain.trials_made[0] += 1
        if not chain.is_surveyed[0]:
            _survey(tiled, chain)
        # Metropolis' rule, drawn beforehand as the highest SSE to accept, so that a trial can stop early.
        current = chain.accepted_sse[0]
        temperature = annealing.temperature * current / k * (1 - spent) ** 2
        threshold = current - temperature * np.log(1 - _uniform(chain))
        for _ in range(2 if _uniform(chain) < annealing.double_share else 1):
            _swap(tiled, chain, annealing.tournament_size)
        sweep(tiled, partition, False)  # only a Lloyd sweep hands the swapped centre its new points
        sse = _converge(
            tiled, partition, threshold, annealing.patience, 1.25 * most_work
        )  # the last may overrun
        if sse < threshold and abs(sse - current) > _SAME_SSE * sse:
            _accept(tiled, chain)
        else:
            _undo(chain)


@part
def _swap(tiled: TiledPoints, chain: Chain, tournament_size: int) -> None:
    """Move one of the less useful centres to a point drawn by its squared distance."""
    partition, k = chain.partition, len(chain.partition.centres)
    j = int(_uniform(chain) * k)
    for _ in range(int(_uniform(chain) * tournament_size)):
        rival = int(_uniform(chain) * k)
        j = rival if chain.removal_costs[rival] < chain.removal_costs[j] else j
    # An infinite drift has the next sweep visit every tile near the old place, and near the new.
    note_drift(tiled, partition, j, np.inf, 0.0)
    point = draw_point(tiled, chain.squares, chain.cumulative_sse, _uniform(chain))
    set_centre(partition, j, tiled.points, point, 1.0)
    note_drift(tiled, partition, j, np.inf, 0.0)
    partition.is_changed[j] = 1


@part
def _converge(
    tiled: TiledPoints, partition: TiledPartition, threshold: float, patience: float, work_limit: float
) -> float:
    """Hartigan sweeps, until no point moves or `threshold` is out of reach. Returns the SSE."""
    sse = sse_of(partition)
    for _ in range(_MOST_SWEEPS):
        if not sweep(tiled, partition, True):
            break
        before, sse = sse, sse_of(partition)
        if sse - patience * (before - sse) > threshold or partition.work[0] > work_limit:
            break
    return sse


@part
def _accept(tiled: TiledPoints, chain: Chain) -> None:
    """Make the partition the one that trials start from."""
    partition = chain.partition
    sse = sse_of(partition)
    if sse < chain.best_sse[0] * (1 - _SAME_SSE):  # a new best must not be the work of rounding
        rebuild_clusters(tiled, partition)
        sse = sse_of(partition)
    if sse < chain.best_sse[0] * (1 - _SAME_SSE):
        chain.best_sse[0] = sse
        for i in range(len(chain.best_labels)):
            chain.best_labels[i] = partition.labels[i]
    _copy(partition.state, chain.accepted)
    chain.accepted_sse[0], chain.is_surveyed[0] = sse, 0


@inline
def _undo(chain: Chain) -> None:
    _copy(chain.accepted, chain.partition.state)
    chain.partition.peak_wcss[0] = 0


@part
def _survey(tiled: TiledPoints, chain: Chain) -> None:
    """Find how far each point is from its centre, and what it would cost to remove each centre."""
    partition = chain.partition
    for j in range(len(chain.removal_costs)):
        chain.removal_costs[j] = 0
    so_far = 0.0
    for tile in range(len(tiled.tiles)):
        if partition.interrupted[0]:
            return
        radius = 2.0 * partition.radii[tile]  # wider than a sweep's, to take in the second nearest centres
        own, other = move_costs(tiled, partition, tile, radius, False)
        # Points lie within ±1 in each of the d columns, so no square is above 4d.
        squares = minimum(minimum(own, other), min(radius * radius, 4.0 * tiled.tiles.shape[1]))
        weights = load(tiled.lane_weights, tile * LANES, LANES)
        store(chain.squares, tile * LANES, squares)
        so_far += total(squares * weights)
        chain.cumulative_sse[tile] = so_far
        # A guess at the second nearest centre's square, for a point that has none within the radius.
        guessed_second = max(4 * radius * radius, chain.accepted_sse[0] / len(tiled.points))
        store(chain.lane_costs, 0, maximum(minimum(other, guessed_second) - squares, 0.0) * weights)
        for lane in range(LANES):
            chain.removal_costs[np.uint32(partition.labels[tile * LANES + lane])] += chain.lane_costs[lane]
    chain.is_surveyed[0] = 1


@inline
def _uniform(chain: Chain) -> float:
    """From 0 to below 1, by SplitMix64 (Steele, Lea and Flood 2014)."""
    chain.random_state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = chain.random_state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inline
def _copy(origin: Floats, destination: Floats) -> None:
    for first in range(0, len(origin), OCTET):
        store(destination, first, load(origin, first, OCTET))
