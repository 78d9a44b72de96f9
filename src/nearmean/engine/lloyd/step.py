"""What the driver does in one iteration."""

from typing import Any, NamedTuple

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.update import next_centres
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.totals import Totals


class Iteration(NamedTuple):
    number: int
    centres: Floats
    """(k, d) to which the rows were assigned."""
    totals: Totals
    moved: Floats
    """(k, d) the centres after the update."""


class Step:
    """Lloyd's own: each row goes to its nearest centre, and each centre to its rows' mean."""

    def sweep(self, source: Source, centres: Floats) -> Totals:
        return source.measure(centres)

    def move(self, source: Source, centres: Floats, totals: Totals) -> Floats:
        return next_centres(source, centres, totals)

    def resume(self, source: Source, last: Iteration) -> Floats:
        """Where the next sweep begins."""
        return last.moved

    def members(self, source: Source, last: Iteration) -> Any:
        """The clusters that the last sweep gave the rows."""
        return source.labels(last.centres, last.totals.cutoff)


LLOYD = Step()
