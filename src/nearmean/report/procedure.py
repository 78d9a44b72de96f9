"""What this run really did: as the boxes of a flowchart, and as prose with formulas."""

from dataclasses import dataclass
from typing import Literal

from nearmean.analysis import Analysis, format_number
from nearmean.report.formula import Formula, fenced, fraction, row, squared, total, under
from nearmean.wording import Text, questions
from nearmean.wording.report import procedure as say

_STANDARDISED_Y = row(", \u2003 z_ij =", fraction("y_ij − μ_j", "s_j"))
_LOWEST, _HIGHEST = (row(under(word, "i"), "x_ij") for word in ("min", "max"))
_SCALINGS = {
    "none": row("z_ij = x_ij"),
    "z": row("z_ij =", fraction("x_ij − μ_j", "s_j")),
    "minmax": row("z_ij =", fraction(row("x_ij −", _LOWEST), row(_HIGHEST, "−", _LOWEST))),
    "robust": row("z_ij =", fraction("x_ij − M_j", "Q_j")),
    "log": row("y_ij = ln", fenced("x_ij + a_j"), _STANDARDISED_Y),
    "share": row("y_ij =", fraction("x_ij", total("l = 1", "p", "x_il")), _STANDARDISED_Y),
    "clr": row("z_ij = ln x_ij −", fraction("1", "p"), total("l = 1", "p", "ln x_il")),
    "km": row("z_i = R", fenced("cos φ_i cos λ_i , cos φ_i sin λ_i , sin φ_i")),
}
_SQUARED_DISTANCE = row(squared("d"), fenced("z_i , c_g"))
_DISTANCES = {
    "euclidean": row(_SQUARED_DISTANCE, "=", total("j = 1", "p", squared(fenced("z_ij − c_gj")))),
    "km": row(_SQUARED_DISTANCE, "=", squared(fenced("z_i − c_g", "‖", "‖"))),
    "cosine": row(_SQUARED_DISTANCE, "= 2", fenced("1 − cos θ_ig")),
}
_OBJECTIVE = row("SSE =", total("g = 1", "k", total("i ∈ C_g", "", _SQUARED_DISTANCE)))
_SUM_OF_MEMBERS = total("i ∈ C_g", "", "z_i")
_CENTRES = {
    "euclidean": row("c_g =", fraction("1", "n_g"), _SUM_OF_MEMBERS),
    "cosine": row("c_g =", fraction(_SUM_OF_MEMBERS, fenced(_SUM_OF_MEMBERS, "‖", "‖"))),
}
_SILHOUETTE = row("S_i =", fraction("B_i − A_i", row("max", fenced("A_i , B_i"))))


@dataclass(frozen=True)
class FlowStep:
    """A box. The "test" leads back to the "loop" until it holds."""

    text: Text
    shape: Literal["end", "step", "loop", "test"] = "step"


def flow_steps(analysis: Analysis) -> list[FlowStep]:
    sse = format_number(analysis.sse)
    return [
        FlowStep(say.INPUT(rows=analysis.n_rows, columns=len(analysis.table.variables)), "end"),
        *map(FlowStep, _preparation(analysis)),
        *_iteration(analysis),
        *map(FlowStep, _improvement(analysis)),
        FlowStep(say.RESULT(k=analysis.k, sse=sse, iterations=analysis.fit.n_iter), "end"),
    ]


def derivation(analysis: Analysis) -> list[tuple[list[Text], Formula | None]]:
    """Paragraphs, with the formula that ends each. Those that have one hold no text of the user's."""
    options, table, scale = analysis.options, analysis.table, analysis.scaling.kind
    notation = say.NOTATION(rows=analysis.n_rows, columns=len(table.columns))
    blanks = [say.FILLED[table.blanks.rule]()] if _had_blanks(analysis) else []
    gross = [say.GROSS()] if analysis.gross_cells else []
    zeros = [say.ZEROS_REPLACED()] if scale == "clr" and (table.moments.lows == 0).any() else []
    swaps = [say.SWAPS()] if analysis.fit.search and not analysis.fit.search.proven else []
    trimming = [say.TRIMMED(percent=100 * options.trim_share)] if options.trim else []
    iteration = say.ITERATION.get(options.algorithm, say.ITERATION["lloyd"])
    iteration = questions.ITERATION_SIZED if options.size else iteration
    weighed = [] if table.weights is None else [questions.WEIGHED_SUMS()]
    scaled = say.ALREADY_STANDARD if table.standardised and scale == "none" else say.SCALED[scale]
    steps: list[tuple[list[Text], Formula | None]] = [
        ([notation, *weighed, *blanks, *gross, *zeros, scaled()], _SCALINGS[scale]),
        ([say.DISTANCE[options.metric]()], _DISTANCES["km" if scale == "km" else options.metric]),
        ([say.OBJECTIVE(k=analysis.k)], _OBJECTIVE),
        ([*trimming, iteration()], _CENTRES[options.metric]),
        # The first sentence names the scaling and the metric, which the formulas have already given.
        ([*swaps, *analysis.method[1:]], None),
    ]
    return [*steps, ([say.SILHOUETTE_USED(), say.SILHOUETTE()], _SILHOUETTE)] if analysis.k > 1 else steps


def _had_blanks(analysis: Analysis) -> bool:
    return analysis.table.blank_cells > 0 or analysis.table.blanks.rule == "drop"


def _preparation(analysis: Analysis) -> list[Text]:
    options, search, steps = analysis.options, analysis.fit.search, []
    if _had_blanks(analysis):
        steps.append(say.BLANKS[analysis.table.blanks.rule]())
    if analysis.gross_cells:
        steps.append(say.SET_ASIDE())
    if analysis.scaling.kind != "none":
        steps.append(say.SCALE[analysis.scaling.kind]())
    if options.metric == "cosine":
        steps.append(say.UNIT_LENGTH())
    if choice := analysis.choice:
        steps.append(say.K_CHOSEN(low=choice.scores[0].k, high=choice.scores[-1].k, k=analysis.k))
    else:
        steps.append(say.K_GIVEN(k=analysis.k))
    steps.append(say.SEEDING[options.init](seed=options.seed))
    if search and search.sample:
        steps.append(
            say.SEARCH_SAMPLE(rows=search.sample) if search.sample < analysis.n_rows else say.SEARCH()
        )
    return steps


def _iteration(analysis: Analysis) -> list[FlowStep]:
    options = analysis.options
    row_by_row = options.algorithm in say.MOVE_ROWS
    assign = say.MOVE_ROWS[options.algorithm] if row_by_row else say.ASSIGN[options.metric]
    return [
        FlowStep(questions.ASSIGN_SIZED() if options.size else assign(), "loop"),
        *([FlowStep(say.TRIM(percent=100 * options.trim_share))] if options.trim else []),
        FlowStep(say.MOVE_AT_ONCE() if row_by_row else say.MOVE_CENTRES()),
        FlowStep(say.STOP[analysis.fit.stop](min_gain=options.min_gain, max_iter=options.max_iter), "test"),
    ]


def _improvement(analysis: Analysis) -> list[Text]:
    options, search, steps = analysis.options, analysis.fit.search, []
    if options.n_init not in ("auto", 1) and options.init != "given":
        steps.append(say.BEST_OF(runs=options.n_init))
    if search and not search.sample:
        steps.append(say.EXACT() if search.proven else say.SEARCH())
    return steps
