"""The signs that a row sums up other rows: in its label, its place and its numbers. See `scoring.py`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from nearmean.table.assemble.draft import Draft
from nearmean.table.cells import blanks
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column, Mask
from nearmean.table.moments import Moments
from nearmean.table.select import hints, totals
from nearmean.table.select.scoring import ROW_WEIGHTS, Suspicion, strongest
from nearmean.table.select.signs import JUDGED_ROWS, SAMPLED_CELLS, sampled_rows
from nearmean.table.select.totals import EDGE
from nearmean.table.value import Matrix

_MOST_ROWS, _MOST_COLUMNS, _LABEL_COLUMNS = 20_000, 60, 3
_LONGEST_LABEL, _FEWEST_NAMES, _FEWEST_PARTS, _LONGEST_BLOCK = 80, 8, 3, 10
_PROOFS, _WORDS = (
    {"sum of all", "sum of neighbours", "exact mean", "second breakdown"},
    {"total word", "summary word"},
)

RowSigns = defaultdict[str, Mask]
"""For each sign, (rows,) which rows have it."""


def suspected_rows(draft: Draft, measurements: Sequence[Column]) -> Iterator[tuple[int, Suspicion, bool]]:
    """Each row with a sign against it, the case, and whether that rests on arithmetic alone.

    A long table is judged as a stream is, on a sample with its two ends and any row that is half of a column.
    """
    values, codes = draft.numbers(measurements := measurements[:_MOST_COLUMNS])
    rows, unseen = np.flatnonzero(blanks.measured_rows(values)), None
    if len(rows) < 4:
        return
    # Below these limits a stream's sample is the whole table, so both are judged alike.
    count, width = len(draft.block) + (draft.unseen.rows if draft.unseen else 0), len(draft.block.columns)
    if draft.is_partial or count > np.clip(SAMPLED_CELLS // width, JUDGED_ROWS, _MOST_ROWS):
        whole = totals.tallies(values)
        whole += draft.unseen.counts_and_sums(measurements, codes) if draft.unseen else 0
        peaks = np.flatnonzero(values >= np.where(whole[:, 1] > 0, 0.499 * whole[:, 1], np.inf)) // len(whole)
        rows = rows[np.isin(rows, np.r_[rows[:EDGE], rows[-EDGE:], sampled_rows(draft.places), peaks])]
        unseen = whole - totals.tallies(values[rows])
    in_front = draft.block.columns[: min(measurements[0].heading.position, _LABEL_COLUMNS)]
    if not in_front and len(measurements[0].word_rows()):  # a label typed over the first measurement
        in_front = [measurements[0]]
    labels = {column.name: column.take(rows) for column in draft.names + in_front}
    signs, marked = _signs(list(labels.values()), len(draft.names), values[rows], unseen)
    for at in np.flatnonzero(marked):
        own = {sign for sign, having in signs.items() if having[at]}
        yield int(rows[at]), strongest(own, ROW_WEIGHTS), bool(own & _PROOFS) and not own & _WORDS


def _signs(
    labels: Sequence[Column], naming: int, values: Matrix, unseen: Matrix | None
) -> tuple[RowSigns, Mask]:
    """The signs, and the rows that have more of them than their size.

    The first `naming` labels name the rows. If `values` (rows, columns) is a sample, `unseen` has the other
    rows' `tallies`; labels then count only at the two ends, and no subtotals are sought.
    """
    count, places, units = len(values), np.arange(len(values)), totals.rounding_units(values)
    signs, near_an_end = RowSigns(lambda: np.zeros(count, bool)), np.minimum(places, places[::-1]) < EDGE
    for at, column in enumerate(labels):
        for sign, having in _label_signs(column, is_name=at < naming).items():
            signs[sign] |= having & (near_an_end | (unseen is None))
    labelled, worded = (
        np.any([places < 0, *signs.values()], axis=0),
        signs["total word"] | signs["summary word"],
    )
    for end in (places, places[::-1]):
        block = end[:_LONGEST_BLOCK][np.logical_and.accumulate(labelled[end[:_LONGEST_BLOCK]])]
        signs["at the edge"][[end[0], *block]] = True
        signs["in a block"][block] = (len(block) > 1 and worded[block].any()) & ~signs["only country"][block]
    summed, parts = totals.subtotals(values, units) if unseen is None else (places < 0, 0)
    # Subtotals are a way of laying out a whole table. A lone match may be chance.
    is_layout = summed.sum() >= 2 and 3 * parts >= count
    signs["sum of neighbours"] = summed
    signs["labelled like subtotals"][
        _labelled_like(labels[0].texts(), summed) if is_layout and labels else []
    ] = True
    plain = ~(summed | signs["labelled like subtotals"] | (labelled & ~signs["odd label"]))
    tried = [0, count - 1, int(np.bincount(np.nan_to_num(np.abs(values)).argmax(axis=0)).argmax())]
    for row in set(tried):
        others = [values[rows] for rows in (plain & (places != row), places != row) if rows.sum() >= 3]
        sums = (totals.is_sum_of_all(values[row], rest, unseen, units, near_an_end[row]) for rest in others)
        signs["sum of all"][row] = any(sums)
        signs["exact mean"][row] = totals.is_mean_of(values[row], others[0], unseen, units)
    for end in (places, places[::-1]) if unseen is None else ():
        signs["second breakdown"][end[1 : 1 + totals.short_breakdown(values[end], units)]] = True
    marked = np.any(list(signs.values()), axis=0)
    if (untried := plain & ~np.isin(places, tried)).sum() >= 3:
        all_plain = Moments.of(values[plain & ~signs["sum of all"]])
        _add_sizes(signs, values, Moments.of(values[untried]), all_plain)
    if naming:
        signs["stranger"] = signs["middling"] & _strangers(labels[0])
    signs["subtotals throughout"] = is_layout & (
        summed | signs["labelled like subtotals"] | signs["towering"]
    )
    return signs, marked


def _label_signs(column: Column, *, is_name: bool) -> dict[str, Mask]:
    if column.typed is None and not np.isnan(column.numbers).any():
        return {}
    texts, codes = column.levels.texts, column.levels.codes
    # Each part of a key such as IDX,BIKE,EU28 is a label.
    is_key = len({text.count(",") for text in texts}) == 1
    short = [text if len(text) <= _LONGEST_LABEL else "" for text in texts]
    keys = [(at, key) for at, text in enumerate(short) for key in cells.folded(text).split(",", -is_key)]

    def matching(pattern: re.Pattern[str]) -> Mask:
        return np.isin(np.arange(len(texts)), [at for at, key in keys if pattern.fullmatch(key)])

    found = {"total word": matching(hints.TOTAL)}
    # In a column of kinds, 东部 or South Asia says where a row lies, and not what it is.
    if (tells_apart := 2 * len(texts) > len(codes)) or (is_name and len(texts) >= _FEWEST_NAMES):
        found |= {"summary word": matching(hints.SUMMARY), "statistic word": matching(hints.STATISTIC)}
        if len(texts) >= 2 * _FEWEST_NAMES and (countries := matching(hints.COUNTRY)).sum() == 1:
            found["only country"] = countries & np.isin(np.arange(len(texts)), codes[[0, -1]])
        for whole, part in hints.WHOLES.items():
            if (
                0 < 4 * (wholes := matching(whole)).sum() < len(texts)
                and matching(part).sum() >= _FEWEST_PARTS
            ):
                found["among its parts"] = wholes | found.get("among its parts", False)
        if "among its parts" in found and found["among its parts"].sum() >= _FEWEST_PARTS:
            found["one of several wholes"] = found["among its parts"]
    # A blank, a year or capitals among names, or a word among serial numbers.
    kinds = np.array(
        [1 if t[:4].isdecimal() else 2 + (t.isupper() and len(t) > 8) if t else 0 for t in texts]
    )
    worded = np.any(list(found.values()), axis=0)
    is_rare = np.bincount(kinds[codes])[kinds] <= np.clip(len(codes) / 4, 1, _LONGEST_BLOCK)
    found["odd label"] = is_rare & ~worded & tells_apart
    # Where most labels have such words, the rows are statistics themselves.
    return {sign: having[codes] for sign, having in found.items()} if worded[codes].mean() <= 0.5 else {}


def _strangers(names: Column) -> Mask:
    """(rows,) the first and the last row, if they have a plain name that is not in alphabetical order.

    A whole may then stand there under its own name. In Chinese it would have a word such as 省 or 全.
    """
    found, places = np.zeros(len(names.numbers), bool), np.arange(len(names.numbers))
    for row, end in ((0, places[:4]), (-1, places[-4:])):
        texts = [text.casefold() for text in names.take(end).texts()]
        is_plain = re.fullmatch(r"[^\d\u3040-\ud7af]+", texts[row]) is not None
        found[row] = is_plain and len(set(texts)) == 4 and texts[row] != sorted(texts)[row]
    return found


def _labelled_like(texts: Sequence[str], summed: Mask) -> list[int]:
    """The rows whose labels have the word that most subtotals have, and few other rows."""
    having: defaultdict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        for word in sorted({*text.split(), text[-2:]} - {""}):
            having[word].append(row)
    shared = [rows for rows in having.values() if 2 * summed[rows].sum() > max(2, summed.sum(), len(rows))]
    return max(shared, key=lambda rows: summed[rows].mean(), default=[])


def _add_sizes(signs: RowSigns, values: Matrix, usual: Moments, all_plain: Moments) -> None:
    """How each row stands to the range of the usual rows, and to the means of all that are no totals."""
    judged = ~np.isnan(values) & (usual.highs > usual.lows)

    def mostly(holds: Mask, share: float = 0.75) -> Mask:
        return np.asarray((holds & judged).sum(axis=1) >= np.maximum(share * judged.sum(axis=1), 1))

    # In a skewed column the SD is so large that nearly every row is within it.
    gaps, spread = np.abs(values - all_plain.means), np.minimum(usual.sds, usual.means - usual.lows)
    unproven = ~signs["sum of neighbours"]
    signs["possible"] = mostly(values >= usual.lows)  # as a sum or as a mean
    signs["towering"] = unproven & mostly(values > np.maximum(1.5 * usual.highs, 0), 0.25)
    signs["central"] = unproven & mostly(gaps <= 0.5 * spread) & ~signs["towering"]
    signs["middling"] = mostly(gaps <= 0.6 * spread)
    signs["at the mean"] = mostly(gaps <= 0.1 * spread)
    signs["out of range"] = mostly(values < usual.lows - np.abs(usual.lows) / 2) & (judged.sum(axis=1) > 1)
