"""How many rows each search sees, and how much work it may do. Never seconds, so that results repeat."""

import math

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.jit.bytes import CENTRE_SPAN
from nearmean.engine.search.random_swap.chain import Annealing
from nearmean.engine.search.random_swap.search import SwapBudget
from nearmean.engine.search.split_merge.search import SplitMergeBudget
from nearmean.engine.seeding.tiled import LANES
from nearmean.engine.seeding.working_set import is_wide
from nearmean.engine.sources.base import Source

Refine = float | str
"""The setting: "fast", "auto", or a multiple of the thorough search."""
MANY_CLUSTERS = 100

# Random swap. The constants were set on the instances under "Quality" in docs/performance.md.

_BRISK = Annealing(temperature=0.05, patience=2.5, double_share=0.0, tournament_size=14)
_PATIENT = Annealing(temperature=0.04, patience=10.0, double_share=0.25, tournament_size=6)
_FAST_PASSES, _AUTO_PASSES, _THOROUGH_PASSES = 8, 35, 450
"""A chain's work, in brute-force passes over its points."""
_CLUSTER_WORK = 5e4
"""Under "auto" it has this besides for each cluster. It matters on small tables, where a pass costs
little."""
_LEAST_WORK, _MOST_WORK, _SAMPLE_WORK = 3e6, 4e8, 8e7
"""The thorough search's limits for a chain; the last on a sample, whose fine detail is worth less."""
_CHAIN_WORK, _MOST_CHAINS = 2.5e7, 256
"""A chain with less work loses more by its first descent than it gains by its trials."""


def swap_budget(source: Source, n: int, k: int, refine: Refine, is_approximate: bool) -> SwapBudget:
    """For n working rows. Work is in vector instructions, each of about LANES multiply-adds."""
    one_pass = _pass_work(n, source.d, k)
    if refine == "fast":  # a few swaps matter little among many clusters
        return SwapBudget(1, 2 * k, _FAST_PASSES * one_pass if k < MANY_CLUSTERS else 0, _BRISK)
    if isinstance(refine, str):
        work = _auto_work(source, n, k, one_pass)
        if work < 2e5:
            return SwapBudget(1, 20 * k, work, _BRISK, follow_every=_LEAST_WORK / 3)
        return _shared(SwapBudget(2, 20 * k, work, _BRISK, follow_every=max(work, _LEAST_WORK) / 3))
    chains, most = 8 if n <= 512 else 4, _MOST_WORK
    if is_approximate:  # or about what one sweep over all rows costs
        chains, most = 2, max(_SAMPLE_WORK, source.n * brute_force_work(min(source.d, 256), k) / LANES)
    work = min(max(_THOROUGH_PASSES * one_pass, _LEAST_WORK), most)
    copies = max(int(math.sqrt(refine)), 1)  # more effort buys more chains as well as longer ones
    budget = SwapBudget(copies * chains, refine / copies * (27 * k + 160), refine / copies * work, _PATIENT)
    return _shared(budget) if is_approximate else budget


def _shared(budget: SwapBudget) -> SwapBudget:
    """The same work in as many chains as it can feed, for any number of threads. They follow the best one
    often, so that little is done twice."""
    if (parts := min(int(budget.work // _CHAIN_WORK), _MOST_CHAINS // budget.chains)) < 2:
        return budget
    work = budget.work / parts
    return SwapBudget(parts * budget.chains, budget.trials / parts, work, budget.annealing, work / 12)


def _auto_work(source: Source, n: int, k: int, one_pass: float) -> float:
    """Fewer clusters have fewer local optima, and fewer rows converge sooner, so both get less."""
    work = _AUTO_PASSES * min(math.sqrt(k / 50), 1) * one_pass
    if n < source.weight_and_count[1]:  # a sample gets less, unless sweeps over all rows will dwarf it anyway
        return max(0.7 * work, min(source.n * source.d * k / 4, _SAMPLE_WORK))
    work *= min(math.sqrt((_NARROW_COLUMNS + 6) / (source.d + 6)), 1)  # in more columns, fewer trials succeed
    return work * min(max(math.sqrt(n / 4000), 1), 1.3) + _CLUSTER_WORK * k * min(k / 10, 1) ** 2


def has_few_passes(n: int, d: int, k: int) -> bool:
    """Whether even the thorough search could barely converge on all rows."""
    return 20 * _pass_work(n, d, k) > _MOST_WORK


def swaps_see_all_rows(source: Source, k: int) -> bool:
    n, d = source.n, source.d
    return not (swap_sample_size(source, k, 1) or is_wide(n, d) or has_few_passes(n, d, k))


def _pass_work(n: int, d: int, k: int) -> float:
    """The vector instructions that a chain takes to try every point against every centre."""
    return -(-n // LANES) * (k * (d + 6) + 400)


# Samples: the smallest whose SSE still beats the other libraries' in benchmarks/race.py and default_grid.py.

_THOROUGH_ROWS, _THOROUGH_NARROW_ROWS, _THOROUGH_CLUSTER_ROWS = 12_000, 30_000, 24
_AUTO_ROWS, _AUTO_CLUSTER_ROWS = 7000, 40
_GROWTH_CLUSTER_ROWS = 512


def swap_sample_size(source: Source, k: int, refine: Refine) -> int | None:
    """None where the rows are in memory, and a sample would save little."""
    if not isinstance(refine, str):
        size = max(_THOROUGH_ROWS, _THOROUGH_CLUSTER_ROWS * k)
        if source.held and source.n <= size + _THOROUGH_ROWS:
            return None
        return max(size, min(_THOROUGH_NARROW_ROWS, source.n // 3)) if source.d <= 8 else size
    least = min(1000 + 40 * k * k, _AUTO_ROWS + _AUTO_CLUSTER_ROWS * k) // (4 if refine == "fast" else 1)
    size = max(int(least * min((source.n / least) ** 0.15, 2)), least)  # grows slowly with n, up to double
    taken_whole = (1.5 if refine == "fast" or k < 10 else 3) * size
    return None if source.held and source.n <= taken_whole else size


def growth_sample_size(source: Source, k: int) -> int | None:
    """Rows in memory all take part, unless an eighth of them are plenty."""
    plenty = max(_THOROUGH_ROWS, _GROWTH_CLUSTER_ROWS * k)
    if not source.held:
        return max(swap_sample_size(source, k, 1) or 0, min(plenty, source.spare_rows))
    return plenty if source.n > 8 * plenty else None


# Split and merge, from benchmarks/embeddings.py.

_EFFORTS = (0.01, 0.05, 0.2, 1.0)
_LOG_EFFORTS = np.log(_EFFORTS)
_SPLIT_MERGE_CURVE = {
    "split_steps": (2, 2, 2, 3),
    "sweeps": (1, 2, 2, 3),
    "rounds": (0, 2, 5, 12),
    "spans": (1, 1, 1, 2),
    "final_sweeps": (1, 2, 4, 8),
    "final_spans": (1, 3, 4, 6),
    "cluster_rows": (64, 128, 256, 1024),
    "sampled_until": (512, 2048, 4096, 8192),
    "least_splits": (1 / 2, 1 / 4, 1 / 6, 1 / 8),
}
"""The budget at each of these efforts. Between them it is interpolated, and past 1 the rounds multiply.
A span is the 64 clusters that a row is scored against at once."""
_LEAST_SAMPLED_CLUSTERS = 48
_CROWDED, _MOST_CROWDING, _CROWDED_ROWS = 2, 8, 3e6
"""The last limits the extra sweeps of a large input, each of which averages over more rows."""
_NARROW_COLUMNS = 16
"""In so few, a row's best cluster is nearly always among the first span of its own cluster's neighbours."""
_LEAST_NARROW_SWEEPS = 3
"""There a final sweep costs a tenth of growth, and the second and third together save 1 to 2%."""


def effort_of(refine: Refine) -> float:
    """As a multiple of the thorough search."""
    return {"fast": _EFFORTS[0], "auto": _EFFORTS[1]}[refine] if isinstance(refine, str) else float(refine)


def regrouping_budget(k: int, refine: Refine) -> SplitMergeBudget:
    """For wide rows that were not grown. Their sweeps are Lloyd's, over all clusters."""
    rounds = 2 if isinstance(refine, str) else math.ceil(4 * refine)
    if refine == "fast":
        rounds = 1 if k < MANY_CLUSTERS else 0
    return SplitMergeBudget(4, sweeps=2, rounds=rounds, neighbours=k, final_sweeps=2, final_neighbours=k)


def growth_budget(n: int, d: int, k: int, effort: float) -> SplitMergeBudget:
    at = {
        name: float(np.interp(math.log(effort), _LOG_EFFORTS, values))
        for name, values in _SPLIT_MERGE_CURVE.items()
    }
    rows = at["cluster_rows"] * max(k, _LEAST_SAMPLED_CLUSTERS)
    # The more rows a cluster has for each column, the longer its mean takes to converge.
    # Among few clusters the exact iterations that follow are cheaper, as their bounds skip most rows.
    crowding = max(min(n / (k * d) / _CROWDED, _MOST_CROWDING, k / 8, max(_CROWDED_ROWS / n, 2)), 1)
    final_sweeps = round(1 + (at["final_sweeps"] - 1) * (2 * crowding - 1))
    return SplitMergeBudget(
        split_steps=round(at["split_steps"]),
        sweeps=round(at["sweeps"]),
        rounds=math.ceil(round(at["rounds"] * max(effort, 1)) * min(k / 64, 1)),  # few clusters, few optima
        neighbours=CENTRE_SPAN * round(at["spans"] if d > _NARROW_COLUMNS else 1),
        final_sweeps=final_sweeps if d > _NARROW_COLUMNS else max(final_sweeps, _LEAST_NARROW_SWEEPS),
        final_neighbours=CENTRE_SPAN * round(at["final_spans"] if d > _NARROW_COLUMNS else 1),
        least_splits=at["least_splits"],
        rows=rows if n > 1.5 * rows else n,
        sampled_until=min(k, at["sampled_until"]),
    )


# Size bounds, from benchmarks/sizes.py.

_SIZED_SWEEPS, _SIZED_WORK, _UNEQUAL_WEIGHTS_COST = 2500, 3e9, 6


def sized_sweeps(n: int, d: int, k: int, has_equal_weights: bool) -> float:
    """For the thorough search."""
    sweep = n * brute_force_work(d, k) * (1 if has_equal_weights else _UNEQUAL_WEIGHTS_COST)
    return min(_SIZED_SWEEPS, _SIZED_WORK / sweep)
