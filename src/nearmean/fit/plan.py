"""One value that decides a fit: its sample, starts, assigner, stopping rule and search."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from nearmean.engine.assign.base import brute_work
from nearmean.engine.assign.choice import choose_assigner
from nearmean.engine.kernels.codes import MOST_COLUMNS
from nearmean.engine.kernels.cpu import BYTE_INSTRUCTION
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.search.growing import Growth
from nearmean.engine.search.swaps import Budget
from nearmean.engine.seeding.working_set import is_sketched
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.sparse import SparseBlock
from nearmean.fit.budgets import (
    MANY_CLUSTERS,
    fast_budget,
    frugal_budget,
    frugal_sample_size,
    grown_sample_size,
    growth_for,
    has_few_passes,
    sample_size,
    thorough_budget,
)
from nearmean.fit.settings import IMMEDIATE, Settings

_EFFORTS = {"auto": 0.05, "fast": 0.01}
"""About what share of a thorough search each is."""

# From benchmarks/race.py and benchmarks/default_grid.py:
_CHEAP_SWEEP = 2e7
"""Below this work for a sweep, tol="auto" runs until no centre moves."""
_RELATIVE_GAIN, _FRUGAL_GAIN, _PRELUDE_GAIN, _FAST_GAIN = 1e-5, 3e-4, 3e-3, 1e-3
_COUNTED_PIXELS = 300_000
_CROWDED_ROWS, _CROWDED_COLUMNS = 6, 128
"""With this many rows in a cluster for each of so few columns, growth has little edge over a long run."""

# From benchmarks/embeddings.py:
_GROWN_COLUMNS, _GROWN_WORK, _THOROUGH_GROWN_CLUSTERS, _GROWN_GAIN = 48, 200_000, 64, 1e-3


_GPU_GROWN_CLUSTERS = 256
"""From here the GPU's growth ends as low as the swaps on narrow rows, and sooner: see benchmarks/gpu.py."""


@dataclass(frozen=True)
class GrowthPlan:
    growth: Growth
    sample: int | None
    relaxed: bool
    """Over-relaxed sweeps follow: the growth saw a sample, or its clusters are crowded and settle slowly."""
    stopping: Stopping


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
    grown: GrowthPlan | None
    """For wide rows, the search that takes the place of seeding and swaps, if the rows allow it."""


def plan_for(source: Source, settings: Settings) -> Plan:
    k, effort, is_fast = settings.k, search_effort(settings), settings.refine == "fast"
    frugal = bool(effort) and isinstance(settings.refine, str)
    sample = frugal_sample_size(source, k, is_fast) if frugal else sample_size(source, k)
    n = min(source.census[1], sample or source.n)
    rough = bool(sample) or is_sketched(source.n, source.d) or has_few_passes(source, n, k)
    seeding = settings.init if isinstance(settings.init, str) else "given" if is_given(settings) else "called"
    runs = 1 if settings.n_init == "auto" or seeding == "given" else settings.n_init
    first = (rough or is_fast) and runs == 1 and isinstance(settings.init, str)
    search: Any = "none" if not effort else "line" if _is_line(source) else "before" if first else "after"

    stopping = first_stopping = _stopping(source, settings, frugal)
    if frugal and search != "before" and settings.tol == "auto":  # the search will change the result anyway
        first_stopping = replace(stopping, relative_gain=_PRELUDE_GAIN)
    elif frugal and is_fast:
        first_stopping = replace(stopping, max_iter=0)
    if frugal:
        budget = (fast_budget if is_fast else frugal_budget)(source, n, k)
    else:
        budget = thorough_budget(source, n, k, effort, rough)
    is_grown = effort and runs == 1 and seeding == "k-means++" and _suits_growth(source, settings)
    grown = _growth_plan(source, settings, stopping) if is_grown else None
    how = source.settings
    assigner = "gpu" if how.device else choose_assigner(source.n, source.d, k, how.algorithm, how.blanks)
    return Plan(
        frugal, sample, seeding, runs, assigner, stopping, first_stopping, search, budget, rough, grown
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


def _suits_growth(source: Source, settings: Settings) -> bool:
    n, d, k = source.n, source.d, settings.k
    narrowest = _GROWN_COLUMNS if k < MANY_CLUSTERS else _GROWN_COLUMNS // 3
    if source.settings.device and k >= _GPU_GROWN_CLUSTERS:
        narrowest = 2
    if settings.trim or settings.blanks or settings.algorithm in IMMEDIATE or d < narrowest:
        return False
    if isinstance(source, Memory) and isinstance(source.block, SparseBlock):
        return True
    if not source.settings.device and (not BYTE_INSTRUCTION or d > MOST_COLUMNS):
        return False
    if isinstance(settings.refine, str):
        return n * d * k >= _GROWN_WORK
    return is_sketched(n, d) and k >= _THOROUGH_GROWN_CLUSTERS


def _growth_plan(source: Source, settings: Settings, stopping: Stopping) -> GrowthPlan:
    growth = growth_for(source.n, settings.k, settings.refine)
    sample = grown_sample_size(source, settings.k)
    if settings.refine == "fast":
        return GrowthPlan(growth, sample, False, replace(stopping, max_iter=0))
    is_crowded = source.d <= _CROWDED_COLUMNS and source.n > _CROWDED_ROWS * settings.k * source.d
    if settings.refine == "auto" and stopping.relative_gain and not is_crowded:
        stopping = replace(stopping, relative_gain=_GROWN_GAIN / 10 if sample else _GROWN_GAIN)
    return GrowthPlan(growth, sample, is_crowded or bool(sample), stopping)


def _is_line(source: Source) -> bool:
    how = source.settings
    return bool(source.held) and source.d == 1 and not (how.trim or how.cosine or how.blanks)


def _stopping(source: Source, settings: Settings, frugal: bool) -> Stopping:
    if settings.tol != "auto":
        shift = settings.tol and settings.tol * source.mean_variance()
        return Stopping(settings.max_iter, shift=shift, min_gain=settings.min_gain)
    gain = _RELATIVE_GAIN
    if frugal:  # as scikit-learn's rule, this one is tighter for more columns
        gain = _FAST_GAIN if settings.refine == "fast" else _FRUGAL_GAIN / min(source.d, 10) ** 2
    cheap = source.n * brute_work(source.d, settings.k) < _CHEAP_SWEEP / (8 if frugal else 1)
    return Stopping(settings.max_iter, relative_gain=0.0 if cheap else gain, min_gain=settings.min_gain)
