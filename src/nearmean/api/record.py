"""The JSON that `--json` prints, in pieces so that a million rows are never held as text."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from nearmean.analysis import Analysis, Cluster
from nearmean.analysis.doubts import Question, questions_on
from nearmean.analysis.evidence.classes import KnownClasses
from nearmean.analysis.evidence.effects import Effects, most_important_first
from nearmean.analysis.grouped import Grouped
from nearmean.analysis.model.saved import Assignment
from nearmean.api.summary import TYPICAL_ROWS
from nearmean.version import __version__
from nearmean.wording import InputError, Language, large

ROWS_AT_ONCE = 20_000
DIAGNOSED_ROWS = 200_000
"""Above this, rows come without silhouette and stability, which would take longer than the fit."""
STREAMED_ROWS = 2_000_000
"""Above this, a table that was streamed lists no rows."""
MOVED_ROWS = 100
"""So many of the rows that change sides are named."""

RowCells = tuple[list[str] | None, dict[str, Any]]
"""The names of some rows, and an array of their values for each key."""


def analysis_json(analysis: Analysis, trace: bool) -> Iterator[str]:
    language, fit = analysis.language, analysis.fit
    head: dict[str, Any] = {
        "doubts": _doubts([analysis], language),
        "k": analysis.k,
        "sse": analysis.sse,
        "explained": analysis.explained,
        "n_rows": analysis.n_rows,
        "scale": analysis.options.scale,
        "metric": analysis.options.metric,
        "iterations": fit.n_iter,
        "stop": fit.stop,
        "stages": [asdict(stage) for stage in fit.stages],
        "search": fit.search and asdict(fit.search),
        "columns": [asdict(column) for column in analysis.columns],
        "clusters": [
            {
                "number": cluster.number,
                "name": cluster.name.render(language),
                "size": cluster.size,
                "centre": cluster.centre,
                "sd": cluster.sd,
                "typical": None if cluster.typical is None else analysis.row_label(cluster.typical),
                "description": cluster.sentence.render(language),
                "rule": rule and asdict(rule),
                "jaccard": analysis.diagnostics.jaccards[cluster.number - 1],
            }
            | _particulars(analysis, cluster)
            for cluster, rule in zip(analysis.clusters, analysis.evidence.rules, strict=True)
        ],
        "decisions": [text.render(language) for text in analysis.decisions],
        "notes": [text.render(language) for text in analysis.notes],
        **_evidence(analysis),
        **_preparation_and_profile(analysis),
        "command": analysis.command,
        "version": __version__,
    }
    if analysis.label:
        head["label"] = _label(analysis.label)
    if choice := analysis.choice:
        head["choice"] = {
            "k": choice.k,
            "runner_up": choice.runner_up,
            "structure": choice.structure,
            "reason": analysis.worded(choice.reason).render(language),
            "by_gap": choice.by_gap,
            "sample": choice.sample,
            "curve": [{"k": k, "sse": sse} for k, sse in choice.errors.items()],
            "scores": [asdict(score) for score in choice.scores],
        }
    if analysis.table.is_sample and analysis.n_rows > STREAMED_ROWS:
        head["notes"].append(large.ROWS_NOT_LISTED(limit=STREAMED_ROWS).render(language))
    if trace and analysis.table.is_sample:
        raise InputError(large.NEEDS_MEMORY(what="--trace"))
    if trace:
        head["history"] = [
            {"kind": step.kind, "centres": step.centres, "sse": step.sse, "distance_sum": step.distance_sum}
            for step in analysis.steps()
        ]
    if analysis.table.is_sample:
        chunks = analysis.labelled() if analysis.n_rows <= STREAMED_ROWS else ()
        return _with_rows(head, ((one.names, {"cluster": ns, "distance": ds}) for one, ns, ds in chunks))
    cells = {"cluster": analysis.numbers, "distance": analysis.distances, "outlier": analysis.outliers}
    if len(analysis.numbers) <= DIAGNOSED_ROWS:
        found = analysis.diagnostics
        head["reference_rows"] = found.sample
        cells |= {"silhouette": found.silhouette, "second": found.second, "stability": found.stability}
    return _with_rows(head, [(analysis.row_names, cells)])


def grouped_json(grouped: Grouped, trace: bool) -> Iterator[str]:
    head = {
        "doubts": _doubts(grouped.groups.values(), grouped.language),
        "by": grouped.column,
        "findings": [text.render(grouped.language) for text in grouped.findings],
        "changes": [{"name": name, "clusters": path} for name, path in grouped.changes.items()],
        "command": grouped.first.command,
        "version": __version__,
    }
    pieces: list[Iterable[str]] = [[_dumps(head).removesuffix("}") + ', "groups": {']]
    for position, (value, each) in enumerate(grouped.groups.items()):
        pieces += [[f"{', ' if position else ''}{_dumps(value)}: "], analysis_json(each, trace)]
    return chain(*pieces, ["}}"])


def _doubts(analyses: Iterable[Analysis], language: Language) -> list[dict[str, Any]]:
    def entry(question: Question) -> dict[str, Any]:
        doubt = question.doubt
        rows = {"row": doubt.row or ",".join(map(str, doubt.lines)), "lines": list(doubt.lines)}
        return {
            **({"column": doubt.column} if doubt.column else rows),
            "done": "kept" if doubt.is_kept else "left out",
            "suspected": doubt.suspected,
            "decisive": question.is_decisive,
            "option": question.text.option,
            "text": question.text.render(language),
        }

    return list(map(entry, questions_on(analyses)))


def _particulars(analysis: Analysis, cluster: Cluster) -> dict[str, Any]:
    """What only places, vectors, weights and categories have."""
    found: dict[str, Any] = {
        "radius": cluster.radius,
        "weight": cluster.weight,
        "levels": cluster.levels or None,
    }
    if analysis.table.vector_column is not None:
        found["typical_rows"] = list(map(analysis.row_label, cluster.members[:TYPICAL_ROWS].tolist()))
    return {key: value for key, value in found.items() if value is not None}


def _label(known: KnownClasses) -> dict[str, Any]:
    return {
        "column": known.classes.name,
        "accuracy": known.accuracy,
        "ari": known.ari,
        "classes": list(known.classes.levels),
        "table": [row[2:] for row in known.crossed().rows],
        "matches": known.matched_names,
        "disagreeing": list(map(known.table.row_label, known.disagreeing.tolist())),
    }


def _preparation_and_profile(analysis: Analysis) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if (survey := analysis.table.survey) and survey.scores:
        found["scores"] = [
            {"name": one.name, "items": one.items, "alpha": one.alpha} for one in survey.scores
        ]
    if spectrum := analysis.spectrum:
        found["components"] = {
            "eigenvalues": spectrum.eigenvalues,
            "loadings": spectrum.loadings,
            "kmo": spectrum.adequacy and spectrum.adequacy.kmo,
            "bartlett_p": spectrum.adequacy and spectrum.adequacy.p,
        }
    if analysis.profile:
        keys = ("column", "test", "statistic", "p", "effect")
        found["profile"] = [{key: getattr(one, key) for key in keys} for one in analysis.profile]
    return found


def _evidence(analysis: Analysis) -> dict[str, Any]:
    evidence, columns, proof = analysis.evidence, analysis.table.columns, analysis.proof
    effects, shares = Effects.of(analysis.comparison.moments), evidence.importance
    findings = evidence.on_importance + evidence.on_firmness + evidence.on_movers + analysis.on_proof
    return {
        "differences": [
            {"column": name, "f": f, "p": p, "eta_squared": size}
            for name, f, p, size in zip(columns, effects.f, effects.p, effects.eta_squared, strict=True)
            if evidence.has_columns
        ],
        "importance": []
        if shares is None
        else [{"column": evidence.variables[at], "share": shares[at]} for at in most_important_first(shares)],
        "sensitivity": [
            {
                "change": each.change,
                "column": each.column,
                "value": each.value,
                "ari": each.ari,
                "moved": len(each.moved),
                "moved_rows": list(map(analysis.row_label, each.moved[:MOVED_ROWS])),
                "choice": each.verdict and each.verdict._asdict(),
            }
            for each in analysis.sensitivity
        ],
        "firmness": evidence.judgement and evidence.judgement.firmness,
        "sensitivity_rows": evidence.sample,
        "proof": proof and asdict(proof) | {"optimal": proof.is_optimal},
        "findings": [analysis.worded(text).render(analysis.language) for text in findings],
    }


def assignment_json(found: Assignment) -> Iterator[str]:
    clusters = list(enumerate(zip(found.cluster_names, found.sizes, strict=True)))[1:]
    head = {
        "k": len(clusters),
        "clusters": [{"number": number, "name": name, "size": size} for number, (name, size) in clusters],
        "decisions": [text.render(found.language) for text in found.table.decisions],
    }
    cells = {"cluster": found.numbers, "distance": found.distances, "far": found.far}
    return _with_rows(head, [(found.table.names, cells)])


def _with_rows(head: dict[str, Any], blocks: Iterable[RowCells]) -> Iterator[str]:
    yield _dumps(_plain(head)).removesuffix("}") + ', "rows": ['
    for position, rows in enumerate(piece for block in blocks for piece in _rows(*block)):
        yield (", " if position else "") + rows
    yield "]}"


def _rows(names: list[str] | None, cells: dict[str, Any]) -> Iterator[str]:
    """Written a column at a time, which spares a dict for each row."""
    row = "{" + ", ".join(f'"{key}": %s' for key in ("name", *cells)) + "}"
    for first in range(0, len(cells["cluster"]), ROWS_AT_ONCE):
        block = slice(first, first + ROWS_AT_ONCE)
        columns = [_dumps(_plain(column[block]))[1:-1].split(", ") for column in cells.values()]
        quoted = map(encode_basestring, names[block]) if names else ["null"] * len(columns[0])
        yield ", ".join(map(row.__mod__, zip(quoted, *columns, strict=True)))


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _plain(value: Any) -> Any:
    """As Python's own types, with null for a number that is not defined."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if np.isfinite(value).all() else _plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value
