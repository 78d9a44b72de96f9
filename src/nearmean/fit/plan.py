"""Data and settings in, a list of stages out. Nothing here depends on the CPU: only the kernels do.

A fit takes one of three courses:

    _seeded_course   where iterations are cheap: seed, iterate, search, polish
    _search_first    where they are not: sample, seed, search, check the sample, iterate on all rows
    _grown_course    where `_suits_growth`: grow by splits, split and merge, iterate; or falls back

The search is by swaps, but for wide rows by splits and merges, and for one column by dynamic programming.
"""

import math
from dataclasses import replace

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.kernels.codes import MOST_COLUMNS
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.seeding.working_set import is_wide
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.colours import is_image, palette_of
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.sparse import SparseBlock
from nearmean.engine.sources.stream import Stream
from nearmean.fit import effort
from nearmean.fit.checks import check_for_balance
from nearmean.fit.effort import MANY_CLUSTERS
from nearmean.fit.opening import open_source
from nearmean.fit.settings import IMMEDIATE, Settings
from nearmean.fit.stages.base import Attempt, BestOf, Plan, WhileImproving
from nearmean.fit.stages.exact import SolveColumn
from nearmean.fit.stages.lloyd import OVER_RELAXED, CheckSettled, Iterate, Polish, Relax
from nearmean.fit.stages.reduce import DistinctColours, UsedColumns
from nearmean.fit.stages.running_means import RunningMeans
from nearmean.fit.stages.sample import CheckSampleErrors, CheckSampleSizes, Sample
from nearmean.fit.stages.seed import GivenStart, Reseed, Seed
from nearmean.fit.stages.split_merge import Grow, SplitMerge
from nearmean.fit.stages.swap import Swap

_FIRST_BATCH_EFFORT = 0.1

# tol="auto" stops once the moving clusters gain no more than such a share of their SSE. See
# benchmarks/race.py.
_THOROUGH_GAIN, _AUTO_GAIN, _FAST_GAIN = 1e-5, 3e-4, 1e-3
_BEFORE_SEARCH_GAIN, _AFTER_GROWTH_GAIN = 1.5e-2, 2e-3
_CHEAP_SWEEP = 2e7
"""Below this many multiply-adds for a sweep, it runs until no centre moves."""

# Where growth overtakes the swaps. See benchmarks/embeddings.py, and benchmarks/gpu.py for the last.
_GROWN_COLUMNS, _GROWN_WORK, _GPU_GROWN_CLUSTERS = 48, 200_000, 256
_LEAST_GROWN_COLUMNS, _LEAST_GROWN_CLUSTERS, _DEAR_SWAPS = 6, 32, 1e7
"""Narrower rows are grown only where a pass of the swaps takes so many multiply-adds. On small tables with
heavy tails the swaps end up to 1.5% lower."""
_DEAR_ROW = 5000
"""Under "fast", iterations on a sample beat growth until one row takes so many multiply-adds."""

_COUNTED_PIXELS = 300_000
_MIDDLE_SAMPLE_DIVISOR = 12
"""Before iterating on all rows, a search's centres are iterated on a twelfth of them."""
_SEARCH_ROUNDS = 4
"""The trimming cut-off and the blanks' fill follow the centres, so a search that gains is run again."""


def plan_for(source: Source, settings: Settings) -> Plan:
    block = source.held
    if settings.balance is not None:
        return _balanced_course(source, settings, settings.balance)
    if settings.is_sized:
        from nearmean.fit.stages.sizes import BoundSizes, check_size_bounds  # only now, for a quick start-up

        check_size_bounds(source, settings)
        return [*_course(source, settings), BoundSizes(_stopping(source, settings), search_effort(settings))]
    if isinstance(block, SparseBlock) and isinstance(settings.init, str):
        compact, used = block.compacted()
        if 2 * compact.d <= block.d:
            tol = settings.tol if settings.tol == "auto" else settings.tol * compact.d / block.d
            rows = Memory(compact)
            return [UsedColumns(rows, used), *_course(rows, replace(settings, tol=tol))]
    if isinstance(block, DenseBlock) and is_image(block.X) and _counts_colours(source, settings):
        palette = palette_of(block.X, source.settings.threads)
        if len(palette.counts) >= settings.k:
            colours = open_source(palette.colours, palette.counts, source.settings)
            return [DistinctColours(colours, palette), *_course(colours, settings)]
    return _course(source, settings)


def plan_first_batch(rows: Source, settings: Settings) -> Plan:
    """The start of mini-batch k-means: the best of the starts on some rows, and a short search there."""
    plan: Plan = [_start(settings)]
    if _runs(settings) > 1:
        plan = [BestOf(_runs(settings), [*plan, Iterate("lloyd", Stopping(max_iter=0))])]
    if not search_effort(settings):
        return plan
    plan += _search(rows, rows.weight_and_count[1], replace(settings, refine=_FIRST_BATCH_EFFORT), True)
    budget = effort.growth_budget(rows.n, rows.d, settings.k, search_effort(settings))
    return [Attempt([Grow(budget)], plan)] if _suits_growth(rows, settings) else plan


def is_given(settings: Settings) -> bool:
    return not isinstance(settings.init, str) and not callable(settings.init)


def search_effort(settings: Settings) -> float:
    """As a multiple of the thorough search."""
    if settings.k == 1:
        return 0.0
    is_plain = isinstance(settings.refine, str) and (is_given(settings) or settings.n_init == 1)
    return 0.0 if is_plain else effort.effort_of(settings.refine)


def _course(source: Source, settings: Settings) -> Plan:
    stopping = _stopping(source, settings)
    seeded = _seeded_course(source, settings, stopping)
    if search_effort(settings) and _suits_growth(source, settings):
        return [Attempt(_grown_course(source, settings, stopping), seeded)]
    return seeded


def _balanced_course(source: Source, settings: Settings, balance: float) -> Plan:
    """Iterations without prices would be wasted, so a start is followed by those with prices."""
    from nearmean.fit.stages.balance import Balance, balancing_sample_size, balancing_sweeps  # for start-up

    check_for_balance(source, settings.k)
    size = balancing_sample_size(source, settings.k)
    plan: Plan = [_start(settings)] if _runs(settings) == 1 else _best_of(settings, Stopping(max_iter=0))
    if search_effort(settings):
        n = min(source.weight_and_count[1], size or source.n)
        plan += _search(source, n, replace(settings, refine="fast"), True)
        if _suits_growth(source, settings):
            plan = [
                Attempt([Grow(effort.growth_budget(n, source.d, settings.k, search_effort(settings)))], plan)
            ]
    return [*([Sample(size, "even")] if size else []), *plan, Balance(balance, balancing_sweeps(settings))]


def _grown_course(source: Source, settings: Settings, stopping: Stopping) -> Plan:
    k, wanted, usual = settings.k, search_effort(settings), effort.effort_of("auto")
    size, is_streamed = effort.growth_sample_size(source, k), _takes_running_means(source)
    # Beside a stream's passes, the search of its sample costs little.
    budget = effort.growth_budget(
        size or source.n, source.d, k, max(wanted, usual) if is_streamed else wanted
    )
    plan: Plan = [Sample(size, "sensitivity"), Grow(budget)] if size else [Grow(budget)]
    plan += [RunningMeans.for_effort(settings.refine)] if is_streamed else []
    assign = Iterate("lloyd", stopping._replace(max_iter=0))
    is_quick = settings.refine == "fast" and not settings.blanks  # growth only guesses at the blanks
    if is_quick or (is_streamed and settings.refine == settings.tol == "auto"):
        return [*plan, assign]
    if stopping.relative_gain:
        gain = _AFTER_GROWTH_GAIN * math.sqrt(min(usual / wanted, 1)) * min(k / 64, 1) ** 2
        stopping = stopping._replace(relative_gain=gain / 10 if size else gain)
    last: Plan = [Relax(stopping), Iterate("lloyd", stopping)] if size else [Iterate("lloyd", stopping)]
    plan += [Attempt([CheckSettled(stopping), assign], last)] if stopping.relative_gain else last
    if wanted > usual and effort.swaps_see_all_rows(source, k):  # there they find what splits cannot
        swaps = Swap(effort.swap_budget(source, source.n, k, wanted - usual, False), False)
        plan += [
            swaps,
            Polish("lloyd", _stopping(source, settings)._replace(min_gain=None), keeps_numbers=False),
        ]
    return plan


def _takes_running_means(source: Source) -> bool:
    return isinstance(source, Stream) and not (source.settings.trim or source.settings.blanks)


def _seeded_course(source: Source, settings: Settings, stopping: Stopping) -> Plan:
    searches, is_named = bool(search_effort(settings)), isinstance(settings.init, str)
    if not (searches or is_named):
        return _best_of(settings, stopping)
    size = effort.swap_sample_size(source, settings.k, settings.refine if searches else 1)
    n = min(source.weight_and_count[1], size or source.n)
    is_approximate = (
        bool(size) or is_wide(source.n, source.d) or effort.has_few_passes(n, source.d, settings.k)
    )
    is_column = _is_column(source)
    if (
        searches
        and is_named
        and _runs(settings) == 1
        and not is_column
        and (is_approximate or settings.refine == "fast")
    ):
        return _search_first(source, settings, stopping, size, _search(source, n, settings, is_approximate))
    plan: Plan = [Sample(size, "sensitivity")] if size else []
    if not searches:
        return plan + _best_of(settings, stopping)

    first_stopping, method = stopping, _method(settings)
    if _is_preset(settings) and settings.tol == "auto":  # the search will change this run's result anyway
        first_stopping = stopping._replace(relative_gain=_BEFORE_SEARCH_GAIN)
    elif settings.refine == "fast":
        first_stopping = stopping._replace(max_iter=0)
    search = _search(source, n, settings, is_approximate)
    search = [Attempt([SolveColumn()], search)] if is_column else search
    method = OVER_RELAXED if _is_preset(settings) and method == "lloyd" else method
    search.append(Polish(method, stopping._replace(min_gain=None), keeps_numbers=not _is_preset(settings)))
    rounds: Plan = [WhileImproving(_SEARCH_ROUNDS, search)] if settings.trim or settings.blanks else search
    return plan + _best_of(settings, first_stopping) + rounds


def _search_first(
    source: Source, settings: Settings, stopping: Stopping, size: int | None, search: Plan
) -> Plan:
    """Where iterations are dear, the search comes before them, and gives them their start."""
    is_even = _is_preset(settings)
    plan: Plan = [Sample(size, "even" if is_even else "sensitivity")] if size else []
    plan += [_start(settings), *search * (2 if settings.trim else 1)]
    if settings.refine == "fast" and _takes_running_means(source):
        return [*plan, RunningMeans.for_effort("fast"), Iterate("lloyd", stopping._replace(max_iter=0))]
    if size and is_even and search:
        larger: Plan = []
        if isinstance(source, Memory) and source.n > 2 * _MIDDLE_SAMPLE_DIVISOR * size:
            larger = [Sample(source.n // _MIDDLE_SAMPLE_DIVISOR, "even"), Relax(stopping, on_sample=True)]
        # An even sample may miss far rows. That does no harm if they would be trimmed.
        again: Plan = [Sample(size, "far from centres"), Reseed(), *search]
        plan += (
            larger if settings.trim else [Attempt([CheckSampleSizes(), *larger, CheckSampleErrors()], again)]
        )
    last_stopping = stopping._replace(max_iter=0) if settings.refine == "fast" else stopping
    return [*plan, Relax(stopping), Iterate(_method(settings), last_stopping)]


def _search(source: Source, n: int, settings: Settings, is_approximate: bool) -> Plan:
    """The search for n working rows. It `is_approximate` if they are a sample, or too many to converge on."""
    if is_wide(n, source.d):
        rounds = effort.regrouping_budget(settings.k, settings.refine)
        return [SplitMerge(rounds)] if rounds.rounds else []
    swaps = effort.swap_budget(source, n, settings.k, settings.refine, is_approximate)
    return [Swap(swaps, is_approximate)] if swaps.work else []


def _best_of(settings: Settings, stopping: Stopping) -> Plan:
    run: Plan = [_start(settings), Iterate(_method(settings), stopping)]
    return run if _runs(settings) == 1 else [BestOf(_runs(settings), run)]


def _start(settings: Settings) -> Seed | GivenStart:
    return Seed(settings.init) if isinstance(settings.init, str) else GivenStart(settings.init)


def _runs(settings: Settings) -> int:
    return 1 if settings.n_init == "auto" or is_given(settings) else settings.n_init


def _method(settings: Settings) -> str:
    """The update rule. "elkan" and "kdtree" are Lloyd's, and only choose the assigner."""
    return settings.algorithm if settings.algorithm in IMMEDIATE else "lloyd"


def _is_preset(settings: Settings) -> bool:
    """Whether there is a search, by refine="auto" or "fast"."""
    return isinstance(settings.refine, str) and bool(search_effort(settings))


def _is_column(source: Source) -> bool:
    how = source.settings
    return bool(source.held) and source.d == 1 and not (how.trim or how.cosine or how.blanks)


def _counts_colours(source: Source, settings: Settings) -> bool:
    """Whether to fit an image's distinct colours: only where that changes nothing but the random draws."""
    s = settings
    is_plain = s.tol == "auto" and s.history == "none" and s.keep_labels and s.algorithm not in IMMEDIATE
    return is_plain and isinstance(s.refine, str) and not source.weighted and source.n >= _COUNTED_PIXELS


def _suits_growth(source: Source, settings: Settings) -> bool:
    n, d, k, on_gpu = source.n, source.d, settings.k, source.settings.device
    dear = max(_DEAR_SWAPS / n, _DEAR_ROW if settings.refine == "fast" else 0)
    is_dear_to_swap = d >= _LEAST_GROWN_COLUMNS and k >= _LEAST_GROWN_CLUSTERS and k * (d + 6) >= dear
    if k < MANY_CLUSTERS and effort.growth_sample_size(source, k):
        is_dear_to_swap = False  # the swaps see a smaller sample, which is drawn sooner
    if not (d >= _GROWN_COLUMNS or is_dear_to_swap or (on_gpu and d > 1 and k >= _GPU_GROWN_CLUSTERS)):
        return False
    is_default_start = (
        isinstance(settings.init, str) and settings.init == "k-means++" and _runs(settings) == 1
    )
    if not is_default_start or settings.algorithm in IMMEDIATE:
        return False
    if (is_sparse := isinstance(source.held, SparseBlock)) or on_gpu:
        if settings.trim or settings.blanks:
            return False
        if is_sparse:
            return True
    if d > MOST_COLUMNS and not on_gpu:
        return False
    return n * d * k >= _GROWN_WORK


def _stopping(source: Source, settings: Settings) -> Stopping:
    if settings.tol != "auto":
        shift = settings.tol and settings.tol * source.mean_variance()
        return Stopping(settings.max_iter, shift=shift, min_gain=settings.min_gain)
    gain, cheap_sweep = _THOROUGH_GAIN, _CHEAP_SWEEP
    if _is_preset(settings):  # as scikit-learn's rule is, this one is tighter for more columns
        gain = _FAST_GAIN if settings.refine == "fast" else _AUTO_GAIN / min(source.d, 10) ** 2
        cheap_sweep /= 8
    is_cheap = source.n * brute_force_work(source.d, settings.k) < cheap_sweep
    return Stopping(settings.max_iter, relative_gain=0.0 if is_cheap else gain, min_gain=settings.min_gain)
