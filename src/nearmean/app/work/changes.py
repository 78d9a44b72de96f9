"""What a step changed: where the rows of each earlier cluster went."""

from pathlib import Path

import numpy as np

from nearmean.analysis import Analysis
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.evidence.agreement import changing_sides, cross_table
from nearmean.engine.kernels.arrays import Indices
from nearmean.report.plain import spoken
from nearmean.wording import Text
from nearmean.wording import app as say
from nearmean.wording.reading import some

_MOST_NAMED, _MOST_CLUSTERS = 10, 12


def keep(analysis: Analysis, folder: Path) -> None:
    """Rows are known by their place in the file, so a later step may have fewer or more of them."""
    np.savez(
        folder / "partition.npz",
        lines=analysis.table.lines,
        labels=analysis.labels,
        shape=shape_of(analysis),
        en=spoken(analysis.headline, "en"),
        zh=spoken(analysis.headline, "zh"),
    )


def since(partition: Path, analysis: Analysis) -> list[str]:
    with np.load(partition) as before:
        texts = [say.BEFORE(headline=str(before[analysis.language]))]
        if before["shape"] == shape_of(analysis):
            lines, labels = before["lines"], before["labels"]
            _, old_rows, rows = np.intersect1d(lines, analysis.table.lines, return_indices=True)
            old = np.full(len(analysis.labels), -1)
            old[rows] = labels[old_rows]
            gone = np.delete(labels, old_rows)
            # Two samples of a stream differ in their rows, though the table does not.
            texts += _moves(analysis, old, gone[:0] if analysis.table.is_sample else gone[gone >= 0])
    return [spoken(text, analysis.language) for text in texts]


def shape_of(analysis: Analysis) -> str:
    """What must be the same for a line to be the same row."""
    reading = analysis.asked.reading
    return repr(
        (analysis.table.sheet or reading.sheet, analysis.table.recipe.per, reading.pivot, reading.transpose)
    )


def _moves(analysis: Analysis, old: Indices, gone: Indices) -> list[Text]:
    """`old` (rows,) has each present row's earlier label or -1, and `gone` those of the rows now absent."""
    new, table = analysis.labels, analysis.table
    if not ((old >= 0) & (new >= 0)).any():
        return []
    counts = cross_table(old, new, shape=(max(old.max(), gone.max(initial=0)) + 1, analysis.k))
    aside, joined = np.flatnonzero((old >= 0) & (new < 0)), np.flatnonzero((old < 0) & (new >= 0))
    joined = joined[:0] if table.is_sample else joined
    left = np.bincount(np.concatenate([old[aside], gone]), minlength=len(counts))
    met = counts > 0
    whole = met & (met.sum(axis=0) == 1) & (met.sum(axis=1, keepdims=True) == 1)
    whole &= (left == 0)[:, None] & (np.bincount(new[joined], minlength=analysis.k) == 0)
    if (whole == met).all() and not left.any() and not len(joined):
        return [say.SAME_COMPANIONS()]
    named = (say.MOVERS, changing_sides(old, new, counts)), (say.SET_ASIDE, aside), (say.JOINED, joined)
    texts = [phrase(rows=row_list(table, rows, _MOST_NAMED)) for phrase, rows in named if len(rows)]
    for label in np.flatnonzero(~whole.any(axis=1))[:_MOST_CLUSTERS]:
        parts = [say.PART(number=to + 1, rows=int(counts[label, to])) for to in np.flatnonzero(met[label])]
        parts += [say.PART_LEFT(rows=int(left[label]))] if left[label] else []
        texts.append(say.WENT(number=label + 1, parts=some(parts, _MOST_CLUSTERS)))
    kept = [
        (say.SAME_NUMBER if was == number else say.RENUMBERED)(number=number, old=was)
        for was, number in np.argwhere(whole) + 1
    ]
    if kept:
        texts.append(say.KEPT(clusters=some(kept, _MOST_CLUSTERS)))
    return texts
