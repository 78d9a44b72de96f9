"""The scaling that the options ask for, or else the one that is usual for such a table."""

import numpy as np

from nearmean.analysis.options import Options
from nearmean.analysis.prepare.gross import Fences, find_fences
from nearmean.analysis.prepare.places import named_latitude
from nearmean.analysis.prepare.scaling import WHITENED, WITHOUT_LEVEL, Scaling, make_scaling
from nearmean.analysis.prepare.whitening import MOST_COLUMNS
from nearmean.table import Table
from nearmean.wording import InputError, choosing, questions, refusals


def scaling_for(table: Table, options: Options, lone: Fences | None) -> tuple[Table, Scaling]:
    """Before any whitening. The rows beyond `lone` are set aside, as gross outliers are. The table comes back
    with other means in its blanks, if such rows had a part in them."""
    kind = (
        _usual_kind(table, options) if options.scale == "auto" else WHITENED.get(options.scale, options.scale)
    )
    if options.scale in WHITENED:
        _check_within(table, options)
    if kind == "km" and options.metric == "cosine":
        raise InputError(refusals.PLACES_BY_DIRECTION())
    bare = table.refilled(None) if table.blanks.rule == "mean" and table.blank_cells else table
    fences = _fences(bare, options, kind)
    fences = fences.joined(lone) if fences and lone else fences or lone
    if fences and bare is not table:
        means = make_scaling("none", bare, fences=fences).kept_moments(bare).means
        table = table.refilled(np.where(np.isnan(means), table.moments.means, means))
    return table, make_scaling(kind, table, options.trim_share, fences, options.pca)


def _check_within(table: Table, options: Options) -> None:
    scale = f"--scale {options.scale}"
    if options.metric == "cosine":
        raise InputError(
            questions.NOT_TOGETHER(first=scale, second="--metric cosine", why=choosing.OWN_DISTANCE())
        )
    if len(table.columns) > MOST_COLUMNS:
        raise InputError(choosing.TOO_WIDE(scale=scale, most=MOST_COLUMNS, count=len(table.columns)))


def _usual_kind(table: Table, options: Options) -> str:
    if options.metric == "cosine" or _has_one_unit(table):
        return "none"
    if options.pca:
        return "z"
    column, moments = named_latitude(table.columns), table.moments
    # By the means, since one mistyped place is no reason to measure in degrees.
    is_on_earth = column is not None and abs(moments.means[column]) <= 90 and abs(moments.means).max() <= 360
    return "km" if is_on_earth else "z"


def _fences(table: Table, options: Options, kind: str) -> Fences | None:
    """None where a row's size is scaled away, or k is so large that far rows may well stand alone."""
    is_by_pattern = kind in WITHOUT_LEVEL or options.metric == "cosine"
    is_fine_cut = isinstance(options.k, int) and 2 * options.k > table.n_rows
    if options.trim != "auto" or is_by_pattern or is_fine_cut or _has_one_unit(table):
        return None
    if kind != "km":
        return find_fences(table, judged=table.is_number)
    # A longitude just across the date line only looks far.
    lows, highs = table.moments.lows, table.moments.highs
    return find_fences(table, judged=np.asarray((highs - lows < 270) | (highs > 360) | (lows < -180)))


def _has_one_unit(table: Table) -> bool:
    return table.vector_column is not None or table.standardised
