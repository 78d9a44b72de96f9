"""What a step changed: where the rows of each earlier cluster went."""

from pathlib import Path

import numpy as np

from nearmean.analysis import Analysis
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.evidence.agreement import changing_sides, cross_table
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
        shape=_shape(analysis),
        en=spoken(analysis.headline, "en"),
        zh=spoken(analysis.headline, "zh"),
    )


def since(partition: Path, analysis: Analysis) -> list[str]:
    with np.load(partition) as before:
        texts = [say.BEFORE(headline=str(before[analysis.language]))]
        if before["shape"] == _shape(analysis):
            _, old_rows, rows = np.intersect1d(before["lines"], analysis.table.lines, return_indices=True)
            texts += _moves(analysis, rows, before["labels"][old_rows])
    return [spoken(text, analysis.language) for text in texts]


def _shape(analysis: Analysis) -> str:
    """What must be the same for a line to be the same row."""
    reading = analysis.asked.reading
    return repr((analysis.table.sheet or reading.sheet, reading.pivot, reading.transpose))


def _moves(analysis: Analysis, rows: np.ndarray, old: np.ndarray) -> list[Text]:
    new = analysis.labels[rows]
    if not ((old >= 0) & (new >= 0)).any():
        return []
    counts = cross_table(old, new)
    met = counts > 0
    whole = met & (met.sum(axis=0) == 1) & (met.sum(axis=1, keepdims=True) == 1)
    if (whole == met).all():
        return [say.SAME_COMPANIONS()]
    texts = []
    for label in np.flatnonzero((met & ~whole).any(axis=1))[:_MOST_CLUSTERS]:
        parts = [say.PART(number=to + 1, rows=int(counts[label, to])) for to in np.flatnonzero(met[label])]
        texts.append(say.WENT(number=label + 1, parts=some(parts, _MOST_CLUSTERS)))
    kept = [
        (say.SAME_NUMBER if was == number else say.RENUMBERED)(number=number, old=was)
        for was, number in np.argwhere(whole) + 1
    ]
    if kept:
        texts.append(say.KEPT(clusters=some(kept, _MOST_CLUSTERS)))
    if len(movers := rows[changing_sides(old, new, counts)]):
        texts.append(say.MOVERS(rows=row_list(analysis.table, movers, _MOST_NAMED)))
    return texts
