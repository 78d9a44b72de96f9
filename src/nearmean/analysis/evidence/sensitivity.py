"""How a partition holds when a column is dropped, the scaling or k changes, or outliers are kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from nearmean.analysis.choose.support import Structure
from nearmean.analysis.evidence.agreement import adjusted_rand, changing_sides, cross_table
from nearmean.engine.kernels.arrays import Floats, Indices

MOST_DROPPED = 5
Change = Literal["drop", "scale", "k", "outliers"]


class Verdict(NamedTuple):
    k: int
    structure: Structure


Chooser = Callable[[], Verdict | None]


@dataclass(frozen=True, eq=False)
class Alteration:
    """One thing done otherwise."""

    change: Change
    column: str | None = None
    """The one that is dropped."""
    value: str | int | None = None
    """The other scaling, the other k, or whether outliers are "kept" or "removed"."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Variation(Alteration):
    """An alteration, and what comes of it."""

    ari: float
    moved: Indices = field(repr=False)
    """The rows that change sides."""
    choose_again: Chooser = field(repr=False)

    @cached_property
    def verdict(self) -> Verdict | None:
        """What would be recommended instead, where k is chosen again."""
        return self.choose_again()


Refit = Callable[[Alteration], tuple[Indices, Chooser] | None]
"""Gives new labels, or None where the alteration cannot be made, as with logarithms of negative cells."""


def alterations(
    droppable: Sequence[str], scales: Sequence[str], outliers: str | None
) -> Iterator[Alteration]:
    """`droppable` has the most important column first. All keep k."""
    yield from (Alteration("drop", column) for column in droppable[:MOST_DROPPED])
    yield from (Alteration("scale", value=scale) for scale in scales)
    if outliers:
        yield Alteration("outliers", value=outliers)


def vary(
    alteration: Alteration, refit: Refit, rows: Indices, labels: Indices, repeats: Floats
) -> Variation | None:
    """`refit` labels the table's `rows`, whose present `labels` these are."""
    if (found := refit(alteration)) is None:
        return None
    new, choose_again = found
    counts = cross_table(labels, new, repeats)
    moved = rows[changing_sides(labels, new, counts)]
    return Variation(**vars(alteration), ari=adjusted_rand(counts), moved=moved, choose_again=choose_again)
