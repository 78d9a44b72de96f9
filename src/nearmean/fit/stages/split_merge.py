"""Grow the clusters by splits, and improve them by splits and merges, on the working rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from nearmean.engine.search.split_merge.lloyd import LloydPartition
from nearmean.engine.search.split_merge.partition import Partition
from nearmean.engine.search.split_merge.search import SplitMergeBudget, grow, split_and_merge
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.sparse import SparseBlock
from nearmean.fit.history import report_search
from nearmean.fit.result import Stage
from nearmean.fit.stages.base import FitState, PlannedStage, Unsuited


@dataclass
class Grow(PlannedStage):
    """Takes the place of seeding and swaps. Unsuited to rows that rounding would blur."""

    budget: SplitMergeBudget

    def run(self, state: FitState) -> Iterator[Stage]:
        settings, block = state.settings, state.working.block
        partition = _quick_partition(block, state.rng)
        if not grow(
            partition, settings.k, self.budget, state.rng, lambda done: report_search(settings, done / 2)
        ):
            raise Unsuited
        improved = _improve(partition, self.budget, state, reported=0.5)
        if not partition.admit_rows(math.inf):
            raise Unsuited
        name = "random partition" if isinstance(block, SparseBlock) else "grow"
        yield Stage(name, block.n, {"seed": settings.seed})
        if improved.iterations:
            yield improved
        labels, partition = partition.row_labels(), cast(Partition, None)  # its copy of the rows can go
        first = np.nan_to_num(block.take(np.flatnonzero(block.weights)[:1])).repeat(settings.k, axis=0)
        state.centres = state.source.admissible(block.means(first, labels), first)


@dataclass
class SplitMerge(PlannedStage):
    """From the present centres."""

    budget: SplitMergeBudget

    def run(self, state: FitState) -> Iterator[Stage]:
        partition = LloydPartition(state.working.on_host.rows)
        partition.restore(state.centres, state.settings.k)
        yield _improve(partition, self.budget, state, reported=0.0)
        state.centres = partition.centres


def _improve(partition: Partition, budget: SplitMergeBudget, state: FitState, reported: float) -> Stage:
    def report(done: float) -> None:
        report_search(state.settings, reported + (1 - reported) * done)

    rounds, gain = split_and_merge(partition, budget, state.rng, report)
    outcome = {"gain": gain}
    return Stage("split-merge", state.working.block.n, {"sweeps": budget.sweeps}, rounds, outcome=outcome)


def _quick_partition(block: Block, rng: np.random.Generator) -> Partition:
    """Each is loaded only if needed, for a quick start-up."""
    if block.settings.device:
        from nearmean.engine.gpu.partition import DevicePartition

        return DevicePartition(cast(Any, block))
    from nearmean.engine.search.split_merge.dense import DensePartition
    from nearmean.engine.search.split_merge.sparse import SparsePartition

    return (
        SparsePartition(block)
        if isinstance(block, SparseBlock)
        else DensePartition(cast(DenseBlock, block), rng)
    )
