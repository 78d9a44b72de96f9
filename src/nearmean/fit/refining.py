"""Run the search that suits the rows, before Lloyd's run or after it."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from nearmean.engine.kernels.arrays import Floats, squared_lengths
from nearmean.engine.lloyd.driver import Run, lloyd
from nearmean.engine.lloyd.relaxed import RelaxedStep
from nearmean.engine.lloyd.step import LLOYD, Step
from nearmean.engine.lloyd.stopping import Stopping
from nearmean.engine.search.division import Division
from nearmean.engine.search.growing import Growth, grow
from nearmean.engine.search.regroup import regroup
from nearmean.engine.search.swaps import search_swaps
from nearmean.engine.seeding.sample import draw_evenly
from nearmean.engine.seeding.working_set import WorkingSet
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.memory import Memory
from nearmean.engine.sources.sparse import SparseBlock
from nearmean.engine.sources.totals import Totals
from nearmean.engine.sources.trimming import cutoff_of
from nearmean.fit.history import matched, tell, teller
from nearmean.fit.opening import working_sets
from nearmean.fit.plan import Plan
from nearmean.fit.result import Search
from nearmean.fit.settings import Settings

_ROUNDS = 4
"""The trimming price and the blanks' fill follow the centres, so a search that gains is run again."""
_WIDENING = 12
_MISSED = 0.5
"""A sample has missed something if a cluster's error exceeds its forecast by this share of the mean error."""
_THIN = 0.04
"""Or if a cluster has under this share of the mean count of rows."""


def _division_of(block: Block) -> Division:
    """Each is loaded only if needed, for a quick start-up."""
    if block.settings.device:
        from nearmean.engine.gpu.division import DeviceDivision

        return DeviceDivision(cast(Any, block))
    from nearmean.engine.search.coded import CodedDivision
    from nearmean.engine.search.sparse import SparseDivision

    return SparseDivision(block) if isinstance(block, SparseBlock) else CodedDivision(cast(DenseBlock, block))


def grown(
    source: Source, block: Block, settings: Settings, growth: Growth, rng: np.random.Generator
) -> tuple[Floats, float] | None:
    """Centres from a block of the source's rows, and the share of the error that the search saved.

    None if these rows need the swaps.
    """
    division = _division_of(block)
    found = grow(
        division, settings.k, growth, rng, lambda share: tell(settings, "search", int(100 * share), 100)
    )
    del division
    if found is None:
        return None
    first = block.take(np.flatnonzero(block.weights)[:1]).repeat(settings.k, axis=0)
    return source.admissible(block.means(first, found[0]), first), found[1]


def head_start(
    source: Source, working: WorkingSet, centres: Floats, settings: Settings, plan: Plan
) -> tuple[Floats, Search]:
    """On large data the search comes first, on the sample, and over-relaxed sweeps carry it to all rows."""
    gain, search = 0.0, Search(0.0, 0, 0, False, None)
    for _ in range(0 if not plan.budget.work else 2 if source.settings.trim else 1):
        centres, search = swapped(working, centres, settings, plan)
        gain += search.gain
    if plan.frugal and plan.budget.work and working.block.n < source.n:
        centres = _carried(source, working, centres, settings, plan)
    run = relaxed(source, centres, settings, plan.stopping)
    sample = working.block.n if working.block.n < source.n else None
    return run.centres, with_gain(replace(search, sample=sample), gain, run)


def _carried(source: Source, working: WorkingSet, centres: Floats, settings: Settings, plan: Plan) -> Floats:
    """From an even sample to all rows, by way of a larger one, on which sweeps are cheap."""
    sample = working.rows
    counts = np.bincount(sample.block.nearest(centres), minlength=settings.k)
    if settings.trim or counts.min() >= _THIN * counts.mean():
        if isinstance(source, Memory) and source.n > 2 * _WIDENING * sample.n:
            sample = Memory(draw_evenly(source, source.n // _WIDENING, working.rng)[0])
            centres = relaxed(sample, centres, settings, plan.stopping).centres
        expected, found = (_errors(rows.measure(centres), centres) for rows in (sample, source))
        if (
            settings.trim
            or (found - expected * (1 + 6 / np.sqrt(counts + 1))).max() <= _MISSED * expected.mean()
        ):
            return centres
    # Too few far rows were drawn. The search goes on in a sample that favours them, or starts again there.
    working = working_sets(source).drawn(source, working.block.n, working.rng, centres).on_host
    starts = centres, working.seed("k-means++", settings.k)
    return swapped(working, min(starts, key=lambda each: working.rows.measure(each).cost), settings, plan)[0]


def _errors(totals: Totals, centres: Floats) -> Floats:
    errors: Floats = totals.within + ((totals.means - centres) ** 2 * totals.mass).sum(axis=1)
    return errors


def relaxed(source: Source, centres: Floats, settings: Settings, until: Stopping) -> Run:
    stopping = Stopping(settings.max_iter, relative_gain=until.relative_gain)
    return lloyd(source, centres, stopping, teller(settings, "search"), RelaxedStep())


def with_gain(search: Search, share: float, run: Run) -> Search:
    """For a search that came first, and saved this share of the error."""
    return replace(search, gain=share * run.totals.cost / (1 - min(share, 0.999)))


def refine(
    source: Source, working: WorkingSet, run: Run, settings: Settings, plan: Plan, step: Step
) -> tuple[Run, Search]:
    """The better of the run and what the search makes of it."""
    best = run
    for _ in range(_ROUNDS if source.settings.trim or source.settings.blanks else 1):
        solved = _solved(source, best) if plan.search == "line" else None
        centres, search = solved or swapped(working, best.centres, settings, plan)
        if centres is best.centres and best.stop == "converged":
            break
        polished = lloyd(
            source,
            centres if plan.frugal else matched(centres, run.centres),
            replace(plan.stopping, min_gain=None),
            teller(settings, "search"),
            RelaxedStep() if plan.frugal and step is LLOYD else step,
        )
        if not polished.totals.cost < best.totals.cost * (1 - 1e-11):
            break
        best = polished
    return best._replace(n_iter=run.n_iter, stop=run.stop), replace(
        search, gain=run.totals.cost - best.totals.cost
    )


def _solved(source: Source, run: Run) -> tuple[Floats, Search] | None:
    from nearmean.engine.search.column import optimal_centres  # loaded only if needed, for a quick start-up

    block = source.held
    assert block
    centres = optimal_centres(
        block.take(np.arange(block.n))[:, 0], block.given_weights, len(run.centres), run.totals.cost
    )
    if centres is None:
        return None
    return source.admissible(centres[:, None].copy(), run.centres), Search(0.0, 1, 1, True, None)


def swapped(working: WorkingSet, centres: Floats, settings: Settings, plan: Plan) -> tuple[Floats, Search]:
    """The gain is a share of the error."""
    if settings.blanks:
        working.fill_blanks_from(centres)
    tiled, tile_order = working.tiling
    labels, cap = working.block.nearest(centres)[tile_order.rows], np.inf
    if settings.trim:
        gaps = working.block.distances(centres)[tile_order.rows]
        trimmed = gaps > cutoff_of(gaps, tiled.weights, settings.trim)
        means = np.zeros((settings.k, tiled.points.shape[1]))
        np.add.at(means, labels[~trimmed], tiled.points[~trimmed])
        means /= np.maximum(np.bincount(labels[~trimmed], minlength=settings.k), 1)[:, None]
        cap = cutoff_of(squared_lengths(tiled.points - means[labels]), tiled.weights, settings.trim)
        labels[trimmed] = settings.k

    def report(share: float) -> None:
        tell(settings, "search", int(100 * share), 100)

    found = search_swaps(
        tiled, labels, settings.k, cap, plan.budget, working.rng, working.block.settings.threads, report
    )
    if not (plan.rough or settings.trim or settings.blanks) and np.array_equal(found.labels, labels):
        return centres, Search(0.0, plan.budget.chains, found.agreed, False, None)
    searched, gain = working.centres_of(found.labels, centres), found.gain
    if plan.rough:  # the tiles may have misjudged the rows
        before = working.rows.measure(centres).cost
        after = working.rows.measure(searched).cost
        searched = searched if after <= before else centres
        if working.sketched:
            searched = regroup(working.rows, searched, working.rng)
            gain += 1 - working.rows.measure(searched).cost / min(before, after) if before and after else 0
    return searched, Search(gain, plan.budget.chains, found.agreed, False, None)
