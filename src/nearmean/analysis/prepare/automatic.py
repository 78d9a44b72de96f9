"""The scaling that the options ask for, with what they leave to "auto" decided from the table."""

import numpy as np

from nearmean.analysis.options import Options
from nearmean.analysis.prepare.gross import Fences, find_fences
from nearmean.analysis.prepare.places import named_latitude
from nearmean.analysis.prepare.scaling import BY_PATTERN, Scaling, make_scaling
from nearmean.analysis.prepare.skew import logarithms_show_groups_best
from nearmean.table import Table
from nearmean.wording import InputError, refusals


def scaling_for(table: Table, options: Options) -> tuple[Table, Scaling]:
    """The table comes back with other means in its blanks, if gross outliers had a part in them."""
    kind = _usual_kind(table, options) if options.scale == "auto" else options.scale
    if kind == "km" and options.metric == "cosine":
        raise InputError(refusals.PLACES_BY_DIRECTION())
    bare = table.refilled(None) if table.blanks.rule == "mean" and table.blank_cells else table
    fences = _fences(bare, options, kind)
    if fences and bare is not table:
        means = make_scaling("none", bare, fences=fences).kept_moments(bare).means
        table = table.refilled(np.where(np.isnan(means), table.moments.means, means))
    scaling = make_scaling(kind, table, options.trim_share, fences)
    # A start is chosen with the rows' own units in mind.
    is_open = options.scale == "auto" and kind == "z" and not options.has_start and not table.levels
    if is_open and logarithms_show_groups_best(table, scaling, options.seed):
        return table, make_scaling("log", table, options.trim_share, fences)
    return table, scaling


def _usual_kind(table: Table, options: Options) -> str:
    if options.metric == "cosine" or _has_one_unit(table):
        return "none"
    column, moments = named_latitude(table.columns), table.moments
    # By the means, since one mistyped place is no reason to measure in degrees.
    is_on_earth = column is not None and abs(moments.means[column]) <= 90 and abs(moments.means).max() <= 360
    return "km" if is_on_earth else "z"


def _fences(table: Table, options: Options, kind: str) -> Fences | None:
    """None where a row's size is scaled away, or k is so large that far rows may well stand alone."""
    is_by_pattern = kind in BY_PATTERN or options.metric == "cosine"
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
