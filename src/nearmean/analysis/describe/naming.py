"""A name and a sentence for each cluster."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nearmean.analysis.describe.comparison import Comparison
from nearmean.analysis.describe.numerals import format_number, format_share
from nearmean.analysis.describe.rows import row_list
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Table
from nearmean.wording import Text, questions
from nearmean.wording import explaining as say

LEVEL_SHARE = 0.75
"""Clusters are tiers when their general level makes up this much of the differences between them."""
LEVEL_STEP = 0.25
"""... and each lies this many standard deviations below the last."""
MARKED = 0.4
"""A centre this many standard deviations from the mean sets its cluster apart."""
LONGEST_TRAIT = 32
CENTRAL = 0.25
"""A place is central within this share of the farthest centre's distance from the middle."""
TYPICAL_ROWS = 3


def name_clusters(profiles: Floats, sizes: Floats, table: Table, patterns: bool) -> list[Text]:
    """`patterns` says that level was scaled away, by shares or by cosine."""
    k, profiles = len(profiles), np.nan_to_num(profiles)
    if k == 1:
        return [say.ALL_ROWS()]
    if not patterns and not table.levels and _are_tiers(profiles, sizes):
        ranks = np.argsort(np.argsort(-profiles.mean(axis=1), kind="stable"))
        return [say.TIERS[k][rank]() if k in say.TIERS else say.TIER(number=rank + 1) for rank in ranks]
    short = _shortened(table.columns)
    traits = [_traits(profile, table) for profile in profiles]
    repeats = Counter(frozenset(found[:2]) for found in traits)
    high, low = (say.MORE, say.LESS) if patterns else (say.HIGH, say.LOW)

    def worded(column: int, is_high: bool) -> Text:
        name, level = table.meanings[column]
        if level is not None:
            return questions.LEVEL_TRAIT(column=_shortened([name])[0], level=_shortened([level])[0])
        return (high if is_high else low)(column=short[column])

    names = []
    for found in traits:
        shown = found[: 2 if repeats[frozenset(found[:2])] == 1 else 3]
        words = [worded(*trait) for trait in shown]
        names.append(say.TRAITS(traits=words) if words else say.AVERAGE())
    return names


def name_places(centres: Floats) -> list[Text]:
    """By the compass. Centres are in kilometres east, north and up from the middle of all places."""
    east, north, _ = centres.T
    points = np.round(np.arctan2(east, north) / (np.pi / 4)).astype(int) % len(say.COMPASS)
    away = np.linalg.norm(centres, axis=1)
    is_central = (away == away.min()) & (away <= CENTRAL * away.max())
    repeats = Counter(points[~is_central].tolist())
    names = []
    for point, kilometres, central in zip(points, away, is_central, strict=True):
        name = say.COMPASS[point]()
        if repeats[point] > 1:
            name = say.SO_FAR(direction=name, kilometres=format_number(kilometres, 2))
        names.append(say.CENTRAL() if central else name)
    return names


def place_sentence(rows: Text, latitude: float, longitude: float, radius: float) -> Text:
    return say.PLACE(rows=rows, latitude=latitude, longitude=longitude, radius=format_number(radius, 3))


def by_typical_rows(table: Table, members: Indices, rows: Text) -> tuple[Text, Text]:
    """A name and a sentence where the columns mean nothing to a reader, as those of an embedding."""
    if not len(members):
        return say.UNSEEN(), say.ONLY_SIZE(rows=rows)
    typical = row_list(table, members[:TYPICAL_ROWS], TYPICAL_ROWS)
    return say.LIKE(row=row_list(table, members[:1], 1)), say.BY_TYPICAL(rows=rows, typical=typical)


def size_in_words(size: int, share: float, weight: float | None) -> Text:
    if weight is not None:
        phrase = questions.ONE_WITH_WEIGHT if size == 1 else questions.WITH_WEIGHT
        return phrase(size=size, weight=format_number(weight), share=format_share(share))
    return (say.ONE_ROW if size == 1 else say.ROWS)(size=size, share=format_share(share))


def sentence(
    table: Table, compared: Comparison, label: int, profile: Floats, rows: Text, patterns: bool
) -> Text:
    means, overall = compared.centres[label], compared.overall
    trait = say.SHARE_OF if compared.in_percent else say.MEAN_OF

    def write(value: float) -> str:
        return format_share(value / 100) if compared.in_percent else format_number(value)

    def fact(column: int) -> Text:
        (name, level), own, usual = table.meanings[column], means[column], overall[column]
        if level is not None:
            return questions.LEVEL_SHARE(
                column=name, level=level, share=format_share(own), overall=format_share(usual)
            )
        return trait(column=name, value=write(own), overall=write(usual))

    measured = np.flatnonzero(compared.moments.counts[label] > 0)
    telling = np.setdiff1d(measured, _lesser_levels(means, table))
    facts = list(map(fact, telling[np.argsort(-np.abs(profile[telling]), kind="stable")[:2]]))
    above, below = (int(side[measured].sum()) for side in (means > overall, means < overall))
    told = say.BOTH(first=facts[0], second=facts[1]) if len(facts) == 2 else facts
    is_one_sided = len(means) > 2 and max(above, below) >= LEVEL_SHARE * len(means)
    if not is_one_sided or patterns or table.levels or len(compared.centres) == 1:
        return say.SENTENCE(rows=rows, facts=told)
    side = say.ABOVE if above >= below else say.BELOW
    count = max(above, below)
    how_many = say.EVERY_COLUMN if count == len(means) else say.MOST_COLUMNS
    return side(rows=rows, columns=how_many(count=count, columns=len(means)), facts=told)


def _are_tiers(profiles: Floats, sizes: Floats) -> bool:
    if profiles.shape[1] == 1:
        return True
    levels = profiles.mean(axis=1)
    mainly_level = sizes @ levels**2 >= LEVEL_SHARE * (sizes @ (profiles**2).mean(axis=1))
    return bool(mainly_level and np.diff(np.sort(levels)).min() >= LEVEL_STEP)


def _lesser_levels(figures: Floats, table: Table) -> list[int]:
    """The columns of all levels but each category's highest."""
    spans = (table.variables[name] for name in table.levels)
    return [column for span in spans for column in sorted(span, key=lambda column: -figures[column])[1:]]


def _traits(profile: Floats, table: Table) -> list[tuple[int, bool]]:
    """The marked columns, most marked first, and whether each is high."""
    profile = profile.copy()
    profile[_lesser_levels(profile, table)] = 0
    strongest = np.argsort(-np.abs(profile), kind="stable")[:3]
    return [
        (int(column), bool(profile[column] > 0)) for column in strongest if abs(profile[column]) >= MARKED
    ]


def _shortened(columns: Sequence[str]) -> list[str]:
    """Long names lose their middle, and take their column number if that leaves two alike."""
    half = LONGEST_TRAIT // 2
    short = [name if len(name) <= LONGEST_TRAIT else f"{name[:half]}…{name[-half:]}" for name in columns]
    repeats = Counter(short)
    return [name if repeats[name] == 1 else f"{name} [{number}]" for number, name in enumerate(short, 1)]
