"""What each column is: a measurement, or something that must not be clustered."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, cast

import numpy as np

from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column
from nearmean.table.cells.levels import as_levels, levels_of
from nearmean.table.select import hints, surveys
from nearmean.table.select.scoring import COLUMN_WEIGHTS, Suspicion, strongest
from nearmean.table.select.signs import Neighbours, column_signs, is_whole, sampled, sampled_rows
from nearmean.table.value import Category, Rows
from nearmean.wording.report import CLUSTER_COLUMN, DISTANCE_COLUMN

Role = Literal[
    "measurement", "id", "date", "category", "text", "vectors", "nested", "constant", "sparse", "empty",
    "result", "rank", "bookkeeping", "weight", "flag", "sum", "mixed",
]  # fmt: skip
KEY_ROLES = ("id", "date", "category", "text")

MOST_LEVELS = 50
_EXPORTED = {(CLUSTER_COLUMN.en, DISTANCE_COLUMN.en), (CLUSTER_COLUMN.zh, DISTANCE_COLUMN.zh)}
_VOID_IF_COMMON = ("padded", "crowded", "rank word", "own ranks", "years", "long number", "code word")
"""Where most columns have one of these signs, it is how the table was printed or what it measures."""


def judge(columns: Sequence[Column], places: Rows) -> list[Role]:
    return list(weigh(columns, places, places)[0].values())


def weigh(
    columns: Sequence[Column], places: Rows, lines: Rows
) -> tuple[dict[str, Role], dict[str, Suspicion]]:
    """Each column's role, and the case against each column of numbers whose role the file leaves open.

    `places` (rows,) counts the rows through the file, so that a stream is judged on the same rows.
    `lines` (rows,) also counts those that --where passed over.
    """
    numeric = [column for column in columns if holds_numbers(column)]
    stated = {column.name: _stated_role(column) for column in numeric} | _earlier_results(numeric)
    roles = {one.name: stated[one.name] if one.name in stated else _word_role(one) for one in columns}
    rows = sampled_rows(places)
    sample = [column if len(rows) == len(places) else column.take(rows) for column in columns]
    neighbours = Neighbours(sample, {column.name for column in numeric})
    signs = {
        column.name: column_signs(few, lines[rows], neighbours)
        | ({"padded"} if column.has_codes() else set())
        for column, few in zip(columns, sample, strict=True)
        if roles[column.name] is None
    }
    counts = Counter(sign for own in signs.values() for sign in own)
    void = {sign for sign in _VOID_IF_COMMON if counts[sign] > max(2, len(signs) / 2)}
    surveys.add_signs(sample, signs)
    suspicions = {name: strongest(own - void, COLUMN_WEIGHTS) for name, own in signs.items()}
    for name, found in suspicions.items():
        roles[name] = cast("Role", found.role) if found.decides else "measurement"
    return cast("dict[str, Role]", roles), suspicions


def _stated_role(column: Column) -> Role | None:
    """What the file itself says that a column of numbers is."""
    heading = column.heading
    if heading.measured:
        return "measurement"
    if re.fullmatch(r"QCL_\d+", heading.name):  # SPSS's name for a saved cluster or distance
        return "result"
    return "category" if heading.categorical else "id" if heading.index or heading.corner else None


def _earlier_results(numeric: Sequence[Column]) -> dict[str, Role]:
    """The cluster and the distance that an export adds to each row."""
    found: dict[str, Role] = {}
    for cluster, distance in zip(numeric[-2::-2], numeric[::-2], strict=False):
        names = tuple(re.sub(r"[\W\d_]+$", "", column.name) for column in (cluster, distance))
        if names not in _EXPORTED or not is_whole(cluster.numbers) or is_whole(distance.numbers):
            break
        found |= {cluster.name: "result", distance.name: "result"}
    return found


def holds_numbers(column: Column) -> bool:
    """A few stray words, or one that stands for "not measured", do not make a column text."""
    if column.typed is None or np.isnan(column.numbers).all():
        return not np.isnan(column.numbers).all()
    column = sampled(column)
    words = column.take(column.word_rows()).texts()
    numbers = int((~np.isnan(column.numbers)).sum())
    if len({word for word in words if re.fullmatch(r"[A-Za-z]+\d+", word)}) >= 3:  # 5631, C5632: codes
        return False
    if sum(map(cells.is_listing, words)) >= 2 and np.isin(column.numbers, range(1, 30)).sum() == numbers:
        return False  # most ticked one option, and some several
    if len(words) <= max(1, numbers // (10 if any(word[:1].isdigit() for word in words) else 3)):
        return len(words) <= numbers
    kinds = {word for word in words if not word.startswith(("<", "＜"))}
    # "3+" and "12A" are values of their own, where "absent" is a missing one.
    return len(words) <= numbers and len(kinds) <= 3 and not any(word[:1].isdigit() for word in kinds)


def _word_role(column: Column) -> Role:
    if column.heading.nested:
        return "vectors" if column.heading.length else "nested"
    sample = sampled(column)
    words = sample.take(sample.word_rows()).as_typed()
    if not words:
        return "text" if len(column.word_rows()) else "empty"
    if sum(map(cells.is_date, words)) >= 0.8 * len(words):
        return "date"
    texts = list(filter(None, sample.texts()))
    # A word that comes once among numbers may be a name typed in the wrong column, and must not be printed.
    if 2 * len(words) <= len(texts) and any(
        n == 1 and not re.search(r"\d", str(word)) for word, n in Counter(words).items()
    ):
        return "mixed"
    levels = len(set(texts))
    if levels == 1 and len(texts) == len(sample.numbers) > 1:
        return "constant"
    return "category" if levels <= min(MOST_LEVELS, len(texts) / 2) else "text"


def words_per_cell(column: Column) -> float:
    """A Chinese word is taken to have three characters, so that long names stay short of a sentence."""
    text = " ".join(texts := sampled(column).texts())
    return (len(re.findall(r"[^\W\d\u4e00-\u9fff]+", text)) + len(hints.CHINESE.findall(text)) / 3) / len(
        texts
    )


def likeliest_vectors(columns: Sequence[Column]) -> list[Column]:
    """One column or none: the longest, but embeddings before token numbers."""

    def merit(column: Column) -> tuple[bool, int]:
        return not is_whole(np.concatenate(sampled(column).vectors)), column.heading.length

    return [max(columns, key=merit)] if len(columns) > 1 else list(columns)


def as_category(column: Column) -> Category | None:
    """None if there are too many kinds to tabulate, or only one."""
    levels = levels_of(column) if len(column.levels) <= 4 * MOST_LEVELS else ()
    return as_levels(column, levels) if len(levels) > 1 else None
