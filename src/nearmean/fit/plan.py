"""One value that decides a fit: its sample, starts, assigner, stopping rule and search.

Budgets count work, never seconds, so that results repeat.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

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

# From benchmarks/race.py, as the least at which a thorough fit still ends below every peer:
_SAMPLE_ROWS, _NARROW_SAMPLE_ROWS, _ROWS_PER_CLUSTER = 12_000, 30_000, 24
_CHEAP_SWEEP = 2e7
"""Below this work for a sweep, tol="auto" runs until no centre moves."""
_RELATIVE_GAIN = 1e-5

# From the instances under "Quality" in docs/performance.md:
_SMALL_POINTS = 512
_PASSES, _LEAST_WORK, _MOST_WORK, _SAMPLE_WORK = 450, 3e6, 4e8, 8e7
"""A chain's work, in brute-force passes over the points, and its limits in vector instructions."""
_THOROUGH = Manner(heat=0.04, patience=10.0, double=0.25, rivals=6)
_BRISK = Manner(heat=0.05, patience=2.5, double=0.0, rivals=14)
_EFFORTS = {"auto": 0.05, "fast": 0.01}
"""About what share of a thorough search each is."""

# From benchmarks/default_grid.py, so that no cell is slower than scikit-learn's default, or ends higher:
_FRUGAL_ROWS, _FRUGAL_ROWS_PER_CLUSTER = 7000, 40

_COUNTED_PIXELS = 300_000
_FRUGAL_GAIN, _PRELUDE_GAIN, _FAST_GAIN = 3e-4, 3e-3, 1e-3

# From benchmarks/embeddings.py:
_GROWN_COLUMNS, _GROWN_WORK, _THOROUGH_GROWN_CLUSTERS = 48, 200_000, 64
_GROWN_GAIN, _GROWN_ROWS_PER_CLUSTER = 1e-3, 512
_CROWDED = 6
"""With this many rows in a cluster for each column, Hartigan's moves have little edge over a long run."""

# From benchmarks/sizes.py:
_SIZED_SWEEPS, _SIZED_WORK = 2500, 3e9


@dataclass(frozen=True)
class Plan:
    frugal: bool
    """refine is "auto" or "fast", and there is a search."""
    sample: int | None
    """About how many rows seeding and search see. None is all."""
    seeding: str
    """One of the named starts, "given" or "called"."""
    runs: int
    assigner: str
    stopping: Stopping
    first_stopping: Stopping
    """For the run from each start."""
    search: Literal["none", "line", "after", "before"]
    """The exact solver for one column, or swaps after Lloyd's run, or swaps that give it a head start."""
    budget: Budget
    rough: bool
    """The swaps see a sample or a sketch, or have few passes, so their result is checked on the rows."""
    growth: Growth | None
    """For wide rows, the search that takes the place of seeding and swaps, if the rows allow it."""
    grown_sample: int | None
    grown_stopping: Stopping
    grown_relaxed: bool
    """Over-relaxed sweeps follow: the growth saw a sample, or its clusters are large and settle slowly."""


def plan_for(source: Source, settings: Settings) -> Plan:
    k, effort, refine = settings.k, search_effort(settings), settings.refine
    frugal = bool(effort) and isinstance(refine, str)
    sample = _frugal_sample(source, k, refine == "fast") if frugal else sample_size(source, k)
    n = min(source.census[1], sample or source.n)
    rough = bool(sample) or is_sketched(source.n, source.d) or 20 * _pass_work(n, source.d, k) > _MOST_WORK
    seeding = settings.init if isinstance(settings.init, str) else "given" if is_given(settings) else "called"
    runs = 1 if settings.n_init == "auto" or seeding == "given" else settings.n_init
    first = (rough or refine == "fast") and runs == 1 and isinstance(settings.init, str)
    search: Any = "none" if not effort else "line" if _is_line(source) else "before" if first else "after"
    stopping = first_stopping = _stopping(source, settings, frugal)
    if frugal and search != "before" and settings.tol == "auto":  # the search will change the result anyway
        first_stopping = replace(stopping, relative_gain=_PRELUDE_GAIN)
    elif frugal and refine == "fast":
        first_stopping = replace(stopping, max_iter=0)
    growth = _growth(source, settings) if effort and runs == 1 and seeding == "k-means++" else None
    grown_sample, is_crowded = growth and _grown_sample(source, k), source.n > _CROWDED * k * source.d
    return Plan(
        frugal,
        sample,
        seeding,
        runs,
        choose_assigner(source.n, source.d, k, source.settings.algorithm, settings.blanks),
        stopping,
        first_stopping,
        search,
        _frugal_budget(source, n, k, effort) if frugal else budget_for(source, n, k, effort, rough),
        rough,
        growth,
        grown_sample,
        _grown_stopping(stopping, settings, is_crowded) if growth else stopping,
        refine != "fast" and (is_crowded or bool(grown_sample)),
    )


def counts_colours(source: Source, settings: Settings) -> bool:
    """Whether an image is fitted as its distinct colours, weighted. That changes only the random draws."""
    s = settings
    is_plain = s.tol == "auto" and s.history == "none" and s.keep_labels and s.algorithm not in IMMEDIATE
    return is_plain and isinstance(s.refine, str) and not source.weighted and source.n >= _COUNTED_PIXELS


def is_given(settings: Settings) -> bool:
    return not isinstance(settings.init, str) and not callable(settings.init)


def search_effort(settings: Settings) -> float:
    if settings.k == 1:
        return 0.0
    if isinstance(settings.refine, str):
        return 0.0 if is_given(settings) or settings.n_init == 1 else _EFFORTS[settings.refine]
    return float(settings.refine)


def sample_size(source: Source, k: int) -> int | None:
    size = max(_SAMPLE_ROWS, _ROWS_PER_CLUSTER * k)
    if isinstance(source, Memory) and source.n <= size + _SAMPLE_ROWS:
        return None
    return max(size, min(_NARROW_SAMPLE_ROWS, source.n // 3)) if source.d <= 8 else size


def _frugal_sample(source: Source, k: int, is_fast: bool) -> int | None:
    """It grows slowly with the rows, from where it is still most of them."""
    least = min(100 * k * k + 1000, _FRUGAL_ROWS + _FRUGAL_ROWS_PER_CLUSTER * k) // (4 if is_fast else 1)
    size = max(int(least * min((source.n / least) ** 0.15, 2)), least)
    return (
        None if isinstance(source, Memory) and source.n <= (1.5 if is_fast or k < 8 else 3) * size else size
    )


def budget_for(source: Source, n: int, k: int, effort: float, rough: bool) -> Budget:
    """For n points. Generous where they are the data itself: a sample's fine detail is not worth as much."""
    chains, most = 8 if n <= _SMALL_POINTS else 4, _MOST_WORK
    if rough:  # about what a few sweeps over all rows cost
        chains, most = 2, max(_SAMPLE_WORK, source.n * brute_work(min(source.d, 256), k) / 16)
    work = min(max(_PASSES * _pass_work(n, _searched_columns(source, n), k), _LEAST_WORK), most)
    return Budget(chains, effort * (27 * k + 160), effort * work, _THOROUGH)


def _frugal_budget(source: Source, n: int, k: int, effort: float) -> Budget:
    """A share of what scikit-learn spends: on some dozens of sweeps, and on drawing each centre."""
    one_pass = _pass_work(n, _searched_columns(source, n), k)
    if effort < _EFFORTS["auto"]:
        return Budget(1, 2 * k, one_pass * 8 if k < 100 else 0, _BRISK)
    passes, for_centres = min(8 + k, 14 + 0.5 * k, 38), min(k * k * 1500, 45_000 * k)
    if n < source.census[1]:
        work = max(
            min(max(4 * n / source.n, 0.6), 1) * passes * one_pass,
            min(source.n * source.d * k / 4, _SAMPLE_WORK),
        )
        return Budget(2, 6 * k, work, _BRISK, work / 2)
    if n <= _SMALL_POINTS:  # enough to reach the optimum, mostly
        work = passes * one_pass + min(k**3 * 750, 600_000 + 15_000 * k) * min(16 / source.d, 1)
        return Budget(1 if work < 2e5 else 2, min(k * k * 2 + 4, 30 * k), work, _BRISK)
    work = passes * one_pass * min(max(n / 4000, 1) ** 0.6, 1.6, 27_000 / n) + for_centres
    return Budget(2, 3 * k + k * k / 10, work, _BRISK, max(work / 3, 1e6))


def _searched_columns(source: Source, n: int) -> int:
    return SKETCH_COLUMNS if is_sketched(n, source.d) else source.d


def _growth(source: Source, settings: Settings) -> Growth | None:
    k, refine = settings.k, settings.refine
    narrowest = _GROWN_COLUMNS if k < 100 else _GROWN_COLUMNS // 3
    if settings.trim or settings.blanks or settings.algorithm in IMMEDIATE or source.d < narrowest:
        return None
    if not (isinstance(source, Memory) and isinstance(source.block, SparseBlock)):
        suited = source.n * source.d * k >= _GROWN_WORK
        if not isinstance(refine, str):
            suited = is_sketched(source.n, source.d) and k >= _THOROUGH_GROWN_CLUSTERS
        if not (suited and BYTE_INSTRUCTION and source.d <= MOST_COLUMNS):
            return None
    if refine == "fast":
        return Growth(2, 2, 1, 0, (64,))
    if refine == "auto":  # a sweep costs as much for 2 clusters as for 64, where a peer's is cheaper
        if k >= 100:
            return Growth(1.5, 3, 2, 2 + (k >= 200), (64, 256))
        return Growth(2, 2, 2, 1, (64,) * (1 + min(source.n // 10_000, 4)))  # more rows take longer to settle
    return Growth(1.3, 4, 3, math.ceil(16 * refine), (128, 1024, 1024))


def _grown_sample(source: Source, k: int) -> int | None:
    """Rows in memory are all searched, unless an eighth of them are plenty."""
    if not isinstance(source, Memory):
        return sample_size(source, k)
    plenty = max(_SAMPLE_ROWS, _GROWN_ROWS_PER_CLUSTER * k)
    return plenty if source.n > 8 * plenty else None


def _grown_stopping(stopping: Stopping, settings: Settings, is_crowded: bool) -> Stopping:
    if settings.refine == "fast":
        return replace(stopping, max_iter=0)
    if is_crowded or not (stopping.relative_gain and settings.refine == "auto"):
        return stopping
    return replace(stopping, relative_gain=_GROWN_GAIN)


def _is_line(source: Source) -> bool:
    how = source.settings
    return isinstance(source, Memory) and source.d == 1 and not (how.trim or how.cosine or how.blanks)


def _stopping(source: Source, settings: Settings, frugal: bool) -> Stopping:
    if settings.tol != "auto":
        shift = settings.tol and settings.tol * source.mean_variance()
        return Stopping(settings.max_iter, shift=shift, min_gain=settings.min_gain)
    gain = _RELATIVE_GAIN
    if frugal:  # as scikit-learn's rule, this one is tighter for more columns
        gain = _FAST_GAIN if settings.refine == "fast" else _FRUGAL_GAIN / min(source.d, 10) ** 2
    cheap = source.n * brute_work(source.d, settings.k) < _CHEAP_SWEEP / (8 if frugal else 1)
    return Stopping(settings.max_iter, relative_gain=0.0 if cheap else gain, min_gain=settings.min_gain)


def _pass_work(n: int, d: int, k: int) -> float:
    """What it takes a chain to try every point against every centre."""
    return -(-n // LANES) * (k * (d + 6) + 400)


def sized_sweeps(settings: Settings, n: int, d: int, is_even: bool) -> float:
    """The sweeps that the search under size bounds may make, on n rows. Unequal weights make each dearer."""
    work = n * brute_work(d, settings.k) * (1 if is_even else 6)
    return search_effort(settings) * min(_SIZED_SWEEPS, _SIZED_WORK / work)
