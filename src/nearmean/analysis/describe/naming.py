"""A name and a sentence for each cluster."""

import re
from collections import Counter
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from nearmean.analysis.describe.comparison import Comparison, correlations, is_mostly_present
from nearmean.analysis.describe.labels import Label, cut
from nearmean.analysis.describe.numerals import format_number, format_numbers, format_share
from nearmean.analysis.describe.rows import row_list
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.table import Table
from nearmean.wording import Phrase, Text, questions
from nearmean.wording import explaining as say
from nearmean.wording.analysis import surveys

LEVEL_SHARE = 0.75
"""Clusters are tiers when their general level makes up this much of the differences between them."""
LEVEL_STEP = 0.25
"""... and each lies this many standard deviations below the last."""
MARKED = 0.4
"""A centre this many standard deviations from the other rows sets its cluster apart."""
SAME_TRAIT = 0.6
"""The correlation from which two columns are one trait."""
EVEN = 0.5
"""No column stands out where the median offset from the mean is this share of the largest."""
CENTRAL = 0.25
"""A place is central within this share of the farthest centre's distance from the middle."""
TYPICAL_ROWS = 3
_COUNTED = re.compile(r"(?:hours|days|weeks|months|years) ", re.IGNORECASE)
"""English has "many days since" where it has "high rent"."""
_ROUNDING = 1e-6
"""A mean above this share of the overall one is not printed as 0."""


def name_clusters(
    profiles: Floats,
    sizes: Floats,
    table: Table,
    labels: dict[str, Label],
    patterns: bool,
    by_curve: list[Text] | None = None,
) -> list[Text]:
    """By how each of the (k, d) `profiles` differs from the others. `patterns` says that level was scaled
    away, by shares or by cosine. Names `by_curve` serve unless the clusters are tiers."""
    k, is_known, profiles = len(profiles), ~np.isnan(profiles), np.nan_to_num(profiles)
    if k == 1:
        return [say.ALL_ROWS()]
    has_level, levels = not patterns and not table.levels, surveys if table.survey else say
    if has_level and _are_tiers(profiles, sizes):
        ranks = np.argsort(np.argsort(-profiles.mean(axis=1), kind="stable"))
        return [
            levels.TIERS[k][rank]() if k in levels.TIERS else levels.TIER(number=rank + 1) for rank in ranks
        ]
    if by_curve:
        return by_curve
    high, low = (say.MORE, say.LESS) if patterns else (say.HIGH, say.LOW)

    def worded(column: int, is_high: bool, phrases: tuple[Phrase, Phrase] = (low, high)) -> Text:
        name, level = table.meanings[column]
        if level is not None and is_high:
            return questions.LEVEL_TRAIT(column=labels[name].short, level=cut(level))
        if phrases == (say.LOW, say.HIGH) and _COUNTED.match(name):
            phrases = say.FEW, say.MANY
        return phrases[is_high](column=labels[table.columns[column]].short)

    traits = [_traits(profiles, is_known[label], sizes, label, table) for label in range(k)]
    names = []
    for label, found in enumerate(traits):
        words = [worded(*trait) for trait in found] or [say.MIDDLING()]
        if namesakes := [other for other in range(k) if other != label and {*traits[other]} == {*found}]:
            beyond = profiles[label] - profiles[namesakes].mean(axis=0)
            column = int(np.abs(beyond).argmax())
            words = [word for word, trait in zip_longest(words, found) if not trait or trait[0] != column]
            words.append(worded(column, bool(beyond[column] > 0), (say.LOWER, say.HIGHER)))
        side = _throughout(profiles, label) if has_level else 0
        throughout = levels.HIGH_THROUGHOUT if side > 0 else levels.LOW_THROUGHOUT
        names.append(throughout() if side else say.TRAITS(traits=words))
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
    table: Table,
    compared: Comparison,
    label: int,
    profiles: Floats,
    sizes: Floats,
    rows: Text,
    patterns: bool,
) -> Text:
    """It quotes the columns that name the cluster, and failing those, the farthest from the overall mean."""
    means, overall, profile = compared.centres[label], compared.overall, profiles[label]
    trait = say.SHARE_OF if compared.in_percent else say.MEAN_OF

    def write(values: list[float]) -> list[str]:
        return (
            [format_share(each / 100) for each in values] if compared.in_percent else format_numbers(values)
        )

    def fact(column: int) -> Text:
        (name, level), own, usual = table.meanings[column], means[column], overall[column]
        if level is not None:
            return questions.LEVEL_SHARE(
                column=name, level=level, share=format_share(own), overall=format_share(usual)
            )
        # With the decimals that the table of centres has.
        value, all_rows, *_ = write([own, usual, *compared.centres[:, column]])
        if own and not value.strip("-0.") and abs(own) > _ROUNDING * abs(usual):
            value = format_number(own, 1)
        return trait(column=name, value=value, overall=all_rows)

    is_known = is_mostly_present(compared) & ~np.isnan(profiles)
    telling = np.setdiff1d(np.flatnonzero(is_mostly_present(compared)[label]), _lesser_levels(means, table))
    farthest = telling[np.argsort(-np.abs(profile[telling]), kind="stable")[:2]].tolist()
    traits = (
        _traits(np.where(is_known, profiles, 0), is_known[label], sizes, label, table)
        if len(sizes) > 1
        else []
    )
    facts = list(map(fact, list(dict.fromkeys([*(column for column, _ in traits), *farthest]))[:2]))
    above, below = (int(side.sum()) for side in (means > overall, means < overall))
    told = say.BOTH(first=facts[0], second=facts[1]) if len(facts) == 2 else facts
    is_one_sided = len(means) > 2 and max(above, below) >= LEVEL_SHARE * len(means)
    is_marked = np.abs(np.nan_to_num(profile)).max() >= MARKED * (1 - sizes[label] / sizes.sum())
    if not (is_one_sided and is_marked) or patterns or table.levels or len(compared.centres) == 1:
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


def _traits(
    profiles: Floats, is_known: NDArray[np.bool_], sizes: Floats, label: int, table: Table
) -> list[tuple[int, bool]]:
    """The two columns in which a cluster differs most from the other rows, and whether it is high in each.

    A large cluster makes the overall mean, so it lies near that mean however far it is from the rest.
    """
    others, weights = np.delete(profiles, label, axis=0), np.delete(sizes, label)
    contrast = profiles[label] - weights @ others / (weights.sum() or 1)
    contrast[_lesser_levels(contrast, table)] = contrast[~is_known] = 0
    is_marked = np.abs(contrast) >= MARKED
    if not is_marked.any():
        is_marked = (profiles[label] > others.max(axis=0)) | (profiles[label] < others.min(axis=0))
    strongest = np.argsort(-np.abs(contrast * is_marked), kind="stable")
    strongest = strongest[(is_marked & (contrast != 0))[strongest]]
    # A second column that nearly repeats the first would say one thing twice.
    adds = np.abs(correlations(table, strongest[:1], strongest[1:])).ravel() < SAME_TRAIT
    chosen = [*strongest[:1], *strongest[1:][np.argsort(~adds, kind="stable")][:1]]
    return [(int(at), bool(contrast[at] > 0)) for at in chosen]


def _throughout(profiles: Floats, label: int) -> int:
    """1 for a cluster that is above the mean and about the highest in all columns, if none stands out.
    -1 for the like below."""
    own = profiles[label]
    if len(own) < 3 or np.median(np.abs(own)) < EVEN * np.abs(own).max():
        return 0
    side = int(np.sign(own[0]))
    is_farthest = side * own > (side * profiles).max(axis=0) - LEVEL_STEP
    return side if (is_farthest & (side * own > 0)).all() else 0
