"""One value that decides a fit: its sample, starts, assigner, stopping rule and search.

Budgets count work, never seconds, so that results repeat.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

from nearmean.engine.assign.base import brute_work
from nearmean.engine.assign.choice import choose_assigner
from nearmean.engine.kernels.codes import MOST_COLUMNS
from nearmean.engine.kernels.cpu import BYTE_INSTRUCTION
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.search.chain import Manner
from nearmean.engine.search.growing import Growth
from nearmean.engine.search.swaps import Budget
from nearmean.engine.seeding.tiled import LANES
from nearmean.engine.seeding.working_set import SKETCH_COLUMNS, is_sketched
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.sparse import SparseBlock
from nearmean.fit.settings import IMMEDIATE, Settings

# From benchmarks/race.py, as the least at which a default fit still ends below every peer:
_SAMPLE_ROWS, _NARROW_SAMPLE_ROWS, _ROWS_PER_CLUSTER = 12_000, 30_000, 24
_CHEAP_SWEEP = 2e7
"""Below this work for a sweep, tol="auto" runs until no centre moves."""
_RELATIVE_GAIN = 1e-5

# From the instances under "Quality" in docs/performance.md:
_SMALL_POINTS = 512
_PASSES, _LEAST_WORK, _MOST_WORK, _SAMPLE_WORK = 450, 3e6, 4e8, 8e7
"""A chain's work, in brute-force passes over the points, and its limits in vector instructions."""
_THOROUGH = Manner(heat=0.04, patience=10.0, double=0.25, rivals=6)
_FRUGAL, _FAST = 0.05, 0.01

# From benchmarks/embeddings.py:
_GROWN_COLUMNS, _GROWN_CELLS, _THOROUGH_GROWN_CLUSTERS = 48, 100_000, 64
_GROWN_GAIN, _GROWN_ROWS_PER_CLUSTER = 1e-3, 512

# From benchmarks/sizes.py:
_SIZED_SWEEPS, _SIZED_WORK = 2500, 5e9


@dataclass(frozen=True)
class Plan:
    sample: int | None
    """About how many rows seeding and search see. None is all."""
    seeding: str
    """One of the named starts, "given" or "called"."""
    runs: int
    assigner: str
    stopping: Stopping
    search: Literal["none", "line", "after", "before"]
    """The exact solver for one column, or swaps after Lloyd's run, or swaps that give it a head start."""
    budget: Budget
    rough: bool
    """The swaps see a sample or a sketch, or have few passes, so their result is checked on the rows."""
    growth: Growth | None
    """For wide rows, the search that takes the place of seeding and swaps, if the rows allow it."""
    grown_sample: int | None
    grown_stopping: Stopping


def plan_for(source: Source, settings: Settings) -> Plan:
    k, effort, sample = settings.k, search_effort(settings), sample_size(source, settings.k)
    n = min(source.census[1], sample or source.n)
    rough = bool(sample) or is_sketched(source.n, source.d) or 20 * _pass_work(n, source.d, k) > _MOST_WORK
    seeding = settings.init if isinstance(settings.init, str) else "given" if is_given(settings) else "called"
    runs = 1 if settings.n_init == "auto" or seeding == "given" else settings.n_init
    first = rough and runs == 1 and isinstance(settings.init, str)
    stopping = _stopping(source, settings)
    return Plan(
        sample,
        seeding,
        runs,
        choose_assigner(source.n, source.d, k, source.settings.algorithm, settings.blanks),
        stopping,
        "none" if not effort else "line" if _is_line(source) else "before" if first else "after",
        budget_for(source, n, k, effort, rough),
        rough,
        _growth(source, settings) if effort and runs == 1 and seeding == "k-means++" else None,
        _grown_sample(source, k, sample),
        _grown_stopping(stopping, settings),
    )


def is_given(settings: Settings) -> bool:
    return not isinstance(settings.init, str) and not callable(settings.init)


def search_effort(settings: Settings) -> float:
    if settings.k == 1:
        return 0.0
    if isinstance(settings.refine, str):
        return (
            0.0
            if is_given(settings) or settings.n_init == 1
            else _FRUGAL
            if settings.refine == "auto"
            else _FAST
        )
    return float(settings.refine)


def sample_size(source: Source, k: int) -> int | None:
    size = max(_SAMPLE_ROWS, _ROWS_PER_CLUSTER * k)
    if isinstance(source, Memory) and source.n <= size + _SAMPLE_ROWS:
        return None
    return max(size, min(_NARROW_SAMPLE_ROWS, source.n // 3)) if source.d <= 8 else size


def budget_for(source: Source, n: int, k: int, effort: float, rough: bool) -> Budget:
    """For n points. Generous where they are the data itself: a sample's fine detail is not worth as much."""
    chains, most = 8 if n <= _SMALL_POINTS else 4, _MOST_WORK
    if rough:  # about what a few sweeps over all rows cost
        chains, most = 2, max(_SAMPLE_WORK, source.n * brute_work(min(source.d, 256), k) / 16)
    d = SKETCH_COLUMNS if is_sketched(n, source.d) else source.d
    work = min(max(_PASSES * _pass_work(n, d, k), _LEAST_WORK), most)
    return Budget(chains, effort * (27 * k + 160), effort * work, _THOROUGH)


def _growth(source: Source, settings: Settings) -> Growth | None:
    k, refine = settings.k, settings.refine
    if settings.trim or settings.blanks or settings.algorithm in IMMEDIATE or source.d < _GROWN_COLUMNS:
        return None
    if not (isinstance(source, Memory) and isinstance(source.block, SparseBlock)):
        suited = source.n * source.d >= _GROWN_CELLS
        if not isinstance(refine, str):
            suited = is_sketched(source.n, source.d) and k >= _THOROUGH_GROWN_CLUSTERS
        if not (suited and BYTE_INSTRUCTION and source.d <= MOST_COLUMNS):
            return None
    if refine == "fast":
        return Growth(2, 2, 1, 0, (64,))
    if refine == "auto":
        return Growth(1.5, 3, 2, 3, (64, 256))
    return Growth(1.3, 4, 3, math.ceil(16 * refine), (128, 1024, 1024))


def _grown_sample(source: Source, k: int, sample: int | None) -> int | None:
    """Rows in memory are all searched, unless an eighth of them are plenty."""
    if not isinstance(source, Memory):
        return sample
    plenty = max(_SAMPLE_ROWS, _GROWN_ROWS_PER_CLUSTER * k)
    return plenty if source.n > 8 * plenty else None


def _grown_stopping(stopping: Stopping, settings: Settings) -> Stopping:
    if settings.refine == "fast":
        return replace(stopping, max_iter=0)
    loosened = stopping.relative_gain and settings.refine == "auto"
    return replace(stopping, relative_gain=_GROWN_GAIN) if loosened else stopping


def _is_line(source: Source) -> bool:
    how = source.settings
    return isinstance(source, Memory) and source.d == 1 and not (how.trim or how.cosine or how.blanks)


def _stopping(source: Source, settings: Settings) -> Stopping:
    stopping = Stopping(settings.max_iter, min_gain=settings.min_gain)
    if settings.tol != "auto":
        return replace(stopping, shift=settings.tol and settings.tol * source.mean_variance())
    cheap = source.n * brute_work(source.d, settings.k) < _CHEAP_SWEEP
    return stopping if cheap else replace(stopping, relative_gain=_RELATIVE_GAIN)


def _pass_work(n: int, d: int, k: int) -> float:
    """What it takes a chain to try every point against every centre."""
    return -(-n // LANES) * (k * (d + 6) + 400)


def sized_sweeps(settings: Settings, n: int, d: int) -> float:
    """The sweeps that the search under size bounds may make, on n rows."""
    return search_effort(settings) * min(_SIZED_SWEEPS, _SIZED_WORK / (n * brute_work(d, settings.k)))
