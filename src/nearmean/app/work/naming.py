"""The user's names belong to sets of rows, so a cluster that keeps its rows keeps its name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b

from nearmean.analysis import Analysis
from nearmean.analysis.describe.renaming import cluster_names
from nearmean.api import GroupedResult, Result
from nearmean.app.work.changes import shape_of
from nearmean.wording import Language

Found = Result | GroupedResult


def analyses_of(found: Found) -> list[Analysis]:
    return list(found.groups.values()) if isinstance(found, GroupedResult) else [found]


def fingerprints(analyses: Sequence[Analysis]) -> list[list[str]]:
    """For each number that all the analyses have, one for each: under --by, a name holds in every group."""

    def fingerprint(analysis: Analysis, label: int) -> str:
        lines = analysis.table.lines[analysis.labels == label].astype("int64")
        return blake2b(shape_of(analysis).encode() + lines.tobytes(), digest_size=8).hexdigest()

    labels = range(min(each.k for each in analyses))
    return [[fingerprint(each, label) for each in analyses] for label in labels]


def named(found: Found, names: Mapping[str, str], language: Language | None) -> Found:
    """The same fit, as --cluster-names and --lang would have given it."""
    own = enumerate(fingerprints(analyses_of(found)) if names else [], 1)
    given = ((number, next(filter(None, map(names.get, rows)), None)) for number, rows in own)
    entries = tuple(_entry(number, name) for number, name in given if name)

    def renamed(analysis: Analysis) -> Analysis:
        asked = replace(analysis.asked, cluster_names=entries, lang=language)
        return replace(analysis, asked=asked, given_names=cluster_names(entries, analysis.k))

    if isinstance(found, GroupedResult):
        return replace(found, groups={value: renamed(each) for value, each in found.groups.items()})
    return Result.of(renamed(found))


def _entry(number: int, name: str) -> str:
    """An entry with a second = sign would be cut at its commas."""
    return f"{number}={name.replace('=', '＝') if re.search('[,，、]', name) else name}"
