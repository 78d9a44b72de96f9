"""How many rows each search sees, and how much work it may do. Never seconds, so that results repeat."""

import math

from nearmean.engine.assign.base import brute_work
from nearmean.engine.search.chain import Manner
from nearmean.engine.search.growing import Growth
from nearmean.engine.search.swaps import Budget
from nearmean.engine.seeding.tiled import LANES
from nearmean.engine.seeding.working_set import SKETCH_COLUMNS, is_sketched
from nearmean.engine.sources.base import Source

# From benchmarks/race.py, as the least at which a thorough fit still ends below every peer:
_SAMPLE_ROWS, _NARROW_SAMPLE_ROWS, _ROWS_PER_CLUSTER = 12_000, 30_000, 24

# From the instances under "Quality" in docs/performance.md:
_SMALL_POINTS = 512
_PASSES, _LEAST_WORK, _MOST_WORK, _SAMPLE_WORK = 450, 3e6, 4e8, 8e7
"""A chain's work, in brute-force passes over the points, and its limits in vector instructions."""
_THOROUGH = Manner(heat=0.04, patience=10.0, double=0.25, rivals=6)
_BRISK = Manner(heat=0.05, patience=2.5, double=0.0, rivals=14)

# From benchmarks/embeddings.py:
_GROWN_ROWS_PER_CLUSTER = 512
MANY_CLUSTERS = 100

# From benchmarks/sizes.py:
_SIZED_SWEEPS, _SIZED_WORK, _UNEVEN_COST = 2500, 3e9, 6


def _pass_work(n: int, d: int, k: int) -> float:
    """What it takes a chain to try every point against every centre."""
    return -(-n // LANES) * (k * (d + 6) + 400)


def _searched_pass(source: Source, n: int, k: int) -> float:
    return _pass_work(n, SKETCH_COLUMNS if is_sketched(n, source.d) else source.d, k)


def has_few_passes(source: Source, n: int, k: int) -> bool:
    return 20 * _pass_work(n, source.d, k) > _MOST_WORK


def sample_size(source: Source, k: int) -> int | None:
    size = max(_SAMPLE_ROWS, _ROWS_PER_CLUSTER * k)
    if source.held and source.n <= size + _SAMPLE_ROWS:
        return None
    return max(size, min(_NARROW_SAMPLE_ROWS, source.n // 3)) if source.d <= 8 else size


def thorough_budget(source: Source, n: int, k: int, effort: float, rough: bool) -> Budget:
    """For n points. Generous where they are the data itself: a sample's fine detail is not worth as much."""
    chains, most = 8 if n <= _SMALL_POINTS else 4, _MOST_WORK
    if rough:  # about what a few sweeps over all rows cost
        chains, most = 2, max(_SAMPLE_WORK, source.n * brute_work(min(source.d, 256), k) / 16)
    work = min(max(_PASSES * _searched_pass(source, n, k), _LEAST_WORK), most)
    return Budget(chains, effort * (27 * k + 160), effort * work, _THOROUGH)


def frugal_sample_size(source: Source, k: int, is_fast: bool) -> int | None:
    """It grows slowly with the rows. From benchmarks/default_grid.py."""
    least = min(1000 + 100 * k * k, 7000 + 40 * k) // (4 if is_fast else 1)
    size = max(int(least * min((source.n / least) ** 0.15, 2)), least)
    taken_whole = (1.5 if is_fast or k < 8 else 3) * size
    return None if source.held and source.n <= taken_whole else size


def frugal_budget(source: Source, n: int, k: int) -> Budget:
    """A share of what scikit-learn spends on its sweeps, which grow in number with k and with the rows, and
    on drawing each centre. From benchmarks/default_grid.py, and the instances under "Quality"."""
    for_sweeps = min(8 + k, 14 + 0.5 * k, 38) * _searched_pass(source, n, k)
    if n < source.census[1]:
        for_sample = for_sweeps * min(max(4 * n / source.n, 0.6), 1)
        work = max(for_sample, min(source.n * source.d * k / 4, _SAMPLE_WORK))
        return Budget(2, 6 * k, work, _BRISK, pause=work / 2)
    if n <= _SMALL_POINTS:  # mostly enough to reach the optimum
        work = for_sweeps + min(k**3 * 750, 600_000 + 15_000 * k) * min(16 / source.d, 1)
        return Budget(1 if work < 2e5 else 2, min(k * k * 2 + 4, 30 * k), work, _BRISK)
    work = for_sweeps * min(max(n / 4000, 1) ** 0.6, 1.6, 27_000 / n) + min(k * k * 1500, 45_000 * k)
    return Budget(2, 3 * k + k * k / 10, work, _BRISK, pause=max(work / 3, 1e6))


def fast_budget(source: Source, n: int, k: int) -> Budget:
    """A few swaps matter little among many clusters."""
    return Budget(1, 2 * k, 8 * _searched_pass(source, n, k) if k < MANY_CLUSTERS else 0, _BRISK)


def grown_sample_size(source: Source, k: int) -> int | None:
    """Rows in memory are all searched, unless an eighth of them are plenty."""
    plenty = max(_SAMPLE_ROWS, _GROWN_ROWS_PER_CLUSTER * k)
    if not source.held:
        return max(sample_size(source, k) or 0, min(plenty, source.spare_rows))
    return plenty if source.n > 8 * plenty else None


def growth_for(n: int, k: int, refine: float | str) -> Growth:
    """From benchmarks/embeddings.py. A sweep costs as much for 2 clusters as for 64, unlike a peer's."""
    if refine == "fast":
        return Growth(factor=2, steps=2, sweeps=1, breaths=0, reaches=(64,))
    if not isinstance(refine, str):
        return Growth(
            factor=1.3, steps=4, sweeps=3, breaths=math.ceil(16 * refine), reaches=(128, 1024, 1024)
        )
    if k >= MANY_CLUSTERS:
        return Growth(factor=1.5, steps=3, sweeps=2, breaths=2 if k < 200 else 3, reaches=(64, 256))
    rounds = 1 + min(n // 10_000, 4)  # more rows take longer to settle
    return Growth(factor=2, steps=2, sweeps=2, breaths=1, reaches=(64,) * rounds)


def sized_sweeps(n: int, d: int, k: int, is_even: bool) -> float:
    """Those of a thorough search under size bounds. Unequal weights make each dearer."""
    return min(_SIZED_SWEEPS, _SIZED_WORK / (n * brute_work(d, k) * (1 if is_even else _UNEVEN_COST)))
