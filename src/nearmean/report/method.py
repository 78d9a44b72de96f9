"""The one narrator of how a result was made: in sentences, as a flowchart, and as prose with formulas.

All that it says of the fit comes from the stages that ran, never from the options.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nearmean.analysis import Analysis, format_number
from nearmean.analysis.describe.numerals import format_exactly, format_share
from nearmean.analysis.describe.rows import row_list
from nearmean.analysis.preparation import on_components
from nearmean.analysis.prepare.sizes import Sizes
from nearmean.analysis.prepare.starts import find_rows
from nearmean.fit.result import SEARCHES, Stage
from nearmean.report.formula import Formula, fenced, fraction, row, squared, total, under
from nearmean.table.recipe import Recipe
from nearmean.wording import Text, questions, remarks, shaping
from nearmean.wording.analysis import components
from nearmean.wording.report import procedure as say
from nearmean.wording.report import stages as tell

_RUNS = ("lloyd", "macqueen", "hartigan", "assign")
_NAMED_STARTS = 12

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
    "shape": row("z_ij =", fraction("x_ij − μ_i", "s_i")),
    "km": row("z_i = R", fenced("cos φ_i cos λ_i , cos φ_i sin λ_i , sin φ_i")),
}
_SIGNED_LOG = row(
    "y_ij = sgn", fenced("x_ij"), "ln", fenced(row("1 +", fraction(fenced("x_ij", "|", "|"), "g_j")))
)
_WHITENING = row("z_i ← A z_i , \u2003", squared("A"), "W = I")
_PROJECTION = row("z_i ←", total("l = 1", "m", row(fenced("z_i · v_l"), "v_l")))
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


@dataclass(frozen=True)
class FlowStep:
    """A box. The "test" leads back to the "loop" until it holds."""

    text: Text
    shape: Literal["end", "step", "loop", "test"] = "step"


def method(analysis: Analysis) -> list[Text]:
    """A few sentences, for the terminal and the workbook."""
    kind = analysis.scaling.name
    scale = shaping.STANDARDISED if analysis.table.standardised and kind == "none" else remarks.SCALES[kind]
    space = remarks.SPACE(scale=scale(), metric=remarks.METRICS[analysis.space.metric]())
    steps = [say.STEP_TAKEN(step=step) for step in _recipe_steps(analysis.table.recipe)]
    is_filled = analysis.spectrum and analysis.table.blank_cells and analysis.table.blanks.rule == "skip"
    before = [*steps, *([components.AT_MEAN()] if is_filled else [])]
    told = [*before, space, *_on_scaling(analysis), *narration(analysis), *_on_sizes(analysis)]
    return list(map(analysis.worded, told))


def flow_steps(analysis: Analysis) -> list[FlowStep]:
    sse = format_number(analysis.sse)
    return [
        FlowStep(say.INPUT(rows=analysis.n_rows, columns=len(analysis.table.variables)), "end"),
        *map(FlowStep, _preparation(analysis)),
        *(box for stage in _told_stages(analysis) for box in _boxes(analysis, stage)),
        FlowStep(say.RESULT(k=analysis.k, sse=sse), "end"),
    ]


def derivation(analysis: Analysis) -> list[tuple[list[Text], Formula | None]]:
    """Paragraphs, with the formula that ends each. Those that have one hold no text of the user's."""
    options, table, scale = analysis.options, analysis.table, analysis.scaling.kind
    notation = say.NOTATION(rows=analysis.n_rows, columns=len(table.columns))
    whitening, lows = analysis.scaling.whitening, analysis.groups.cells.pooled().lows
    filled = say.COMPLETED if whitening and table.blanks.rule == "skip" else say.FILLED[table.blanks.rule]
    if (spectrum := analysis.spectrum) and table.blanks.rule == "skip":
        filled = components.AT_MEAN
    blanks = [filled()] if _had_blanks(analysis) else []
    gross = [
        say.LONE() if is_lone else say.GROSS()
        for is_lone in sorted({cell.is_lone for cell in analysis.gross_cells})
    ]
    signed = [([say.SIGNED_LOG()], _SIGNED_LOG)] if scale == "log" and (lows < 0).any() else []
    zeros = [say.ZEROS_REPLACED()] if scale == "clr" and (table.moments.lows == 0).any() else []
    trimming = [say.TRIMMED(percent=100 * options.trim_share)] if options.trim else []
    run = _main_run(analysis).name
    iteration = questions.ITERATION_SIZED if run == "size bounds" else say.ITERATION[run]
    weighed = [] if table.weights is None else [questions.WEIGHED_SUMS()]
    scaled = say.ALREADY_STANDARD if table.standardised and scale == "none" else say.SCALED[scale]
    steps: list[tuple[list[Text], Formula | None]] = [
        ([notation, *weighed, *blanks, *gross, *zeros, scaled()], _SCALINGS[scale]),
        *signed,
        *([([say.WHITENED()], _WHITENING)] if whitening else []),
        *([([components.PROJECTED(count=len(spectrum.axes))], _PROJECTION)] if spectrum else []),
        ([say.DISTANCE[options.metric]()], _DISTANCES["km" if scale == "km" else options.metric]),
        ([say.OBJECTIVE(k=analysis.k)], _OBJECTIVE),
        ([*trimming, iteration()], _CENTRES[options.metric]),
        ([*_on_scaling(analysis), *_on_sizes(analysis)], None),
    ]
    return [step for step in steps if step[0]]


def _had_blanks(analysis: Analysis) -> bool:
    return analysis.table.blank_cells > 0 or analysis.table.blanks.rule == "drop"


def _recipe_steps(recipe: Recipe) -> list[Text]:
    """In brief. The table's decisions have the particulars."""
    steps = [
        (recipe.ratings, say.RATE()),
        (recipe.reversed, say.REVERSE()),
        (recipe.scores, say.SCORE()),
        (recipe.per, say.GROUP(names=recipe.per)),
        (recipe.formulas and not recipe.per, say.DERIVE()),
    ]
    return [text for is_taken, text in steps if is_taken]


def _preparation(analysis: Analysis) -> list[Text]:
    options, steps = analysis.options, _recipe_steps(analysis.table.recipe)
    if _had_blanks(analysis):
        steps.append(say.BLANKS[analysis.table.blanks.rule]())
    if analysis.gross_cells:
        steps.append(say.SET_ASIDE())
    if analysis.scaling.kind != "none":
        steps.append(say.SCALE[analysis.scaling.kind]())
    if analysis.scaling.whitening:
        steps.append(say.WHITEN())
    if analysis.spectrum:
        steps.append(components.BOX(count=len(analysis.spectrum.axes)))
    if options.metric == "cosine":
        steps.append(say.UNIT_LENGTH())
    if choice := analysis.choice:
        steps.append(say.K_CHOSEN(ks=choice.compared, k=analysis.k))
    else:
        steps.append(say.K_GIVEN(k=analysis.k))
    return steps


def _on_scaling(analysis: Analysis) -> list[Text]:
    scaling, sentences = analysis.scaling, []
    if analysis.table.levels and scaling.kind not in ("none", "minmax"):
        sentences.append(questions.CODED_SCALE())
    if scaling.ignores_wild_rows:
        sentences.append(remarks.SCALED_WITHOUT_WILD(percent=100 * analysis.options.trim_share))
    return [*sentences, *on_components(analysis.spectrum)] if analysis.spectrum else sentences


def _main_run(analysis: Analysis) -> Stage:
    """The run whose iterations the result counts."""
    stages = analysis.fit.stages
    bounded = [stage for stage in stages if stage.name == "size bounds"]
    return bounded[-1] if bounded else next(stage for stage in stages if stage.name in _RUNS)


def _told_stages(analysis: Analysis) -> list[Stage]:
    """Each kind once. A sample is told with the stages that saw it."""
    main, told = _main_run(analysis), dict[str, Stage]()
    for stage in analysis.fit.stages:
        if stage is main or (stage.name in tell.SENTENCES and stage.name != main.name):
            told.setdefault(stage.name, stage)
    return list(told.values())


def _stage_values(analysis: Analysis, stage: Stage) -> dict[str, object]:
    is_sample = stage.rows < max(each.rows for each in analysis.fit.stages)
    iterations = tell.ONE_ITERATION() if stage.iterations == 1 else tell.ITERATIONS(count=stage.iterations)
    values = {"on_sample": tell.ON_SAMPLE(rows=stage.rows) if is_sample else "", "iterations": iterations}
    if "stop" in stage.outcome:
        values["stop"] = tell.STOPS[stage.outcome["stop"]](iterations=iterations, **stage.parameters)
    return stage.parameters | values


def narration(analysis: Analysis) -> list[Text]:
    """How this run went: its start and seed, its iterations and its search."""
    asked, sentences = analysis.asked, []
    for stage in _told_stages(analysis):
        if stage.name == "given" and asked.start_rows:
            rows = row_list(analysis.table, find_rows(analysis.table, asked.start_rows), _NAMED_STARTS)
            sentences.append(tell.FROM_ROWS(rows=rows))
        else:
            sentences.append(tell.SENTENCES[stage.name](**_stage_values(analysis, stage)))
    return sentences + _on_gain(analysis)


def _on_sizes(analysis: Analysis) -> list[Text]:
    asked, sentences = analysis.asked, []
    if asked.size:
        sentences.append(Sizes(asked.size, analysis.space, analysis.row_label).sentence(analysis.k))
        if displaced := np.count_nonzero(analysis.labels != analysis.space.nearest(analysis.fit.centres)[0]):
            sentences.append(questions.DISPLACED(count=displaced))
    return sentences


def _on_gain(analysis: Analysis) -> list[Text]:
    """Only of a search that followed a run on all rows. Any other has nothing to be compared with."""
    fit, main = analysis.fit, _main_run(analysis)
    later = fit.stages[[stage is main for stage in fit.stages].index(True) :]
    if not (fit.search and any(stage.name in SEARCHES for stage in later)):
        return []
    gain, last = fit.search.gain, [stage for stage in later if stage.name in SEARCHES][-1]
    found = tell.NO_GAIN()
    if gain > 0:
        found = tell.GAINED(gain=format_exactly(gain), share=format_share(gain / (fit.sse + gain)))
    if last.parameters.get("independent") and fit.search.searches > 1 and last.rows == main.rows:
        return [tell.AGREED(found=found, agreed=fit.search.agreed, searches=fit.search.searches)]
    return [tell.SEARCHED(found=found)]


def _boxes(analysis: Analysis, stage: Stage) -> list[FlowStep]:
    options, values = analysis.options, _stage_values(analysis, stage)
    if stage is not _main_run(analysis) or stage.name == "assign":
        return [FlowStep(tell.BOXES[stage.name](**values))]
    row_by_row = stage.name in say.MOVE_ROWS
    assign = say.MOVE_ROWS[stage.name] if row_by_row else say.ASSIGN[options.metric]
    return [
        FlowStep(questions.ASSIGN_SIZED() if stage.name == "size bounds" else assign(), "loop"),
        *([FlowStep(say.TRIM(percent=100 * options.trim_share))] if options.trim else []),
        FlowStep(say.MOVE_AT_ONCE() if row_by_row else say.MOVE_CENTRES()),
        FlowStep(say.STOP[stage.outcome["stop"]](**values), "test"),
    ]
