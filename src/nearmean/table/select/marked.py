"""Find the rows whose labels say that they sum up other rows."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column, Mask
from nearmean.table.moments import Moments
from nearmean.table.select import hints
from nearmean.table.select.totals import EDGE, LONGEST_WITH_SUBTOTALS
from nearmean.table.value import Matrix, Rows

_LONGEST_LABEL = 80
_MOST_STATISTICS = 10
_FEWEST_REGIONS = 8
_FEWEST_MEMBERS = 4
_NEAR_THE_MEAN = 0.5
"""In SDs. An average may be weighted."""


def marked_totals(labels: Sequence[Column], count: int, *, sampled: bool) -> Mask:
    marked = np.zeros(count, bool)
    edge = np.unique(np.r_[:EDGE, -EDGE:0] % count)
    for column in labels:
        if sampled or count > LONGEST_WITH_SUBTOTALS:
            marked[_worded(column, edge, edge)] = True
            continue
        marked[_worded(column, np.arange(count), edge)] = True
        marked[_statistics(column)] = True
        marked[: _national_years(column)] = True
        marked[0] |= _has_code_of_the_whole(column)
    return marked


def marked_averages(labels: Sequence[Column], values: Matrix) -> Mask:
    """Rows such as "League Average", wherever they stand, if their numbers bear the label out."""
    marked = np.zeros(len(values), bool)
    for column in labels if len(values) <= LONGEST_WITH_SUBTOTALS else []:
        if column.typed is not None:
            worded = [bool(hints.SUMMARY.search(text.casefold())) for text in column.levels.texts]
            # Where several labels have the word, the rows are statistics themselves.
            if sum(worded) <= max(1, len(worded) / 8) and len(worded) >= _FEWEST_REGIONS:
                marked |= np.array(worded)[column.levels.codes]
    if not marked.any():
        return marked
    others, own = Moments.of(values[~marked]), values[marked]
    near = np.abs(own - others.means) <= _NEAR_THE_MEAN * others.sds
    summed = np.abs(own - others.means * others.counts) <= 0.02 * np.abs(own)
    marked[marked] = (near | summed).sum(axis=1) >= 0.75 * (~np.isnan(own)).sum(axis=1)
    return marked


def _worded(column: Column, searched: Rows, edge: Rows) -> list[int]:
    """A word that could be a name counts only at the table's edge."""
    rows = searched[column.take(searched).word_rows()]
    found = [row for texts in _key_parts(column.take(rows).texts()) for row in _summing(texts, rows, edge)]
    return found if 2 * len(found) <= len(column.numbers) else []


def _key_parts(texts: list[str]) -> list[list[str]]:
    """The labels, and each part of them where all are keys such as IDX,BIKE,EU28."""
    if len({text.count(",") for text in texts}) != 1 or "," not in texts[0]:
        return [texts]
    return [texts, *map(list, zip(*(text.split(",") for text in texts), strict=True))]


def _summing(texts: list[str], rows: Rows, edge: Rows) -> list[int]:
    repeats = Counter(texts)
    folded = {text: cells.folded(text) for text in repeats if len(text) <= _LONGEST_LABEL}
    coded = {text: key.partition(":")[0] for text, key in folded.items() if ":" in key}  # EU28:European Union

    def matching(hint: re.Pattern[str]) -> set[str]:
        return {text for text, key in [*folded.items(), *coded.items()] if hint.fullmatch(key)}

    sure, doubtful = matching(hints.TOTAL), matching(hints.MAYBE_TOTAL)
    # In a panel the whole comes again as often as its parts.
    often = sorted(repeats.values())
    is_panel = len(often) >= _FEWEST_REGIONS and often[len(often) // 2] >= 0.8 * often[-1]
    usual = often[-1] if is_panel else 1
    countries = matching(hints.GROUP_OF_COUNTRIES)
    # Groups count only as a few among their members. One bloc alone may be a trading partner.
    for groups, fewest in (matching(hints.PART_OF_CHINA), 1), (countries, 2):
        if len(repeats) > 4 * len(groups) >= 4 * fewest:
            sure |= groups
    if len(matching(hints.MEMBER)) >= _FEWEST_MEMBERS:
        sure |= countries | matching(hints.BLOC) - {"Eu"}  # europium, beside Be, Se and Pt
    if len(matching(hints.PROVINCE)) >= 3:
        sure |= matching(hints.CHINA)
    provinces = {text for text, key in folded.items() if key.endswith(("省", "自治区"))}
    cities = sum(key.endswith(("市", "州", "盟", "区", "县")) for key in folded.values())
    if provinces == set(texts[:1]) and cities >= max(_FEWEST_REGIONS, len(texts) - 1):
        sure |= provinces
    return [
        row
        for row, text in zip(rows.tolist(), texts, strict=True)
        if (text in sure and (repeats[text] <= usual or "计" in text or "total" in folded[text]))
        or (text in doubtful and row in edge and repeats[text] == 1)
    ]


def _statistics(column: Column) -> Rows:
    """Mean, SD, Max and the like in a block at the foot. One alone may be a name."""
    last = np.arange(len(column.numbers))[::-1][: min(_MOST_STATISTICS, len(column.numbers) // 2)]
    keys = [cells.folded(text) for text in column.take(last).texts()]
    known = [bool(hints.STATISTIC.fullmatch(key) or hints.MAYBE_TOTAL.fullmatch(key)) for key in keys]
    run = [*known, False].index(False)
    return last[: run if len(set(keys[:run])) == run >= 2 else 0]


def _national_years(column: Column) -> int:
    """How many rows a yearbook gives to the whole country, year by year, above its regions."""
    if column.typed is None:
        return 0
    texts = column.texts()
    years = next((row for row, text in enumerate(texts) if not re.fullmatch(r"(19|20)\d\d年?", text)), 0)
    if years < 2 or int(texts[years - 1][:4]) - int(texts[years - 2][:4]) != 1:
        return 0
    regions = texts[years:]
    named = len(set(regions)) >= _FEWEST_REGIONS and not any(text[:1].isdigit() for text in regions)
    return years if named else 0


def _has_code_of_the_whole(column: Column) -> bool:
    """Among area codes such as 0200000, the code of all zeros is the country's."""
    first = column.cell(0)
    zeros = isinstance(first, str) and re.fullmatch("0{5,}", first) is not None
    return zeros and len(column.numbers) > EDGE and bool((column.numbers[1:] >= 1000).all())
