"""How a partition holds when a column is dropped, the scaling or k changes, or outliers are kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nearmean.analysis.choose.support import Structure
from nearmean.analysis.evidence.agreement import adjusted_rand, changing_sides, cross_table, jaccards
from nearmean.engine.kernels.arrays import Floats, Indices

MOST_DROPPED = 20
Change = Literal["drop", "scale", "k", "outliers"]


class Verdict(NamedTuple):
    k: int
    structure: Structure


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
    jaccards: Floats = field(repr=False)
    """For each cluster, its overlap with the new one that is most like it."""
    verdict: Verdict | None
    """What would be recommended instead, where k was chosen again."""


Refit = Callable[[Alteration], tuple[Indices, Verdict | None] | None]
"""Gives new labels, or None where the alteration cannot be made, as with logarithms of negative cells."""


def alterations(
    droppable: Sequence[str], scales: Sequence[str], k: int, outliers: str | None
) -> Iterator[Alteration]:
    """`droppable` has the most important column first."""
    yield from (Alteration("drop", column) for column in droppable[:MOST_DROPPED])
    yield from (Alteration("scale", value=scale) for scale in scales)
    if outliers:
        yield Alteration("outliers", value=outliers)
    yield from (Alteration("k", value=other) for other in (k - 1, k + 1) if other > 1)


def vary(
    alteration: Alteration, refit: Refit, rows: Indices, labels: Indices, repeats: Floats
) -> Variation | None:
    """`refit` labels the table's `rows`, whose present `labels` these are."""
    if (found := refit(alteration)) is None:
        return None
    new, verdict = found
    counts = cross_table(labels, new, repeats)
    moved = rows[changing_sides(labels, new, counts)]
    return Variation(
        **vars(alteration), ari=adjusted_rand(counts), moved=moved, jaccards=jaccards(counts), verdict=verdict
    )
