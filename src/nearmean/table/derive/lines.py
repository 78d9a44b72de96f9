"""Apply the steps of a recipe that go line by line: ratings, reversed items, scores and formulas."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from nearmean.table.assemble.extract import Instances, strays
from nearmean.table.cells.column import CellBlock, Column, Heading
from nearmean.table.derive import scores
from nearmean.table.derive.formula import Term, evaluate, parse
from nearmean.table.derive.ratings import as_marks, recoded
from nearmean.table.recipe import Recipe
from nearmean.table.value import Matrix
from nearmean.wording import InputError, Text, reading
from nearmean.wording.table import deriving as say


def split_formulas(formulas: Mapping[str, str]) -> tuple[dict[str, Term], dict[str, Term]]:
    """Those with a value for each line, and those with one for each name."""
    of_lines: dict[str, Term] = {}
    of_names: dict[str, Term] = {}
    for name, text in formulas.items():
        term = parse(name, text)
        plain = [leaf.text for leaf in term.leaves() if leaf.kind == "column"]
        is_of_names = term.aggregates() or any(column in of_names for column in plain)
        for column in plain if is_of_names else ():
            if column not in of_names:
                raise InputError(say.NOT_AGGREGATED(name=name, column=column))
        (of_names if is_of_names else of_lines)[name] = term
    return of_lines, of_names


def is_sound(recipe: Recipe) -> bool:
    """Whether its steps fit together, as those of a file that was edited may not."""
    of_lines, of_names = split_formulas(recipe.formulas)
    needs = [*recipe.scores.values(), *(term.columns() for term in of_lines.values())]
    made = [*recipe.scores, *of_lines]
    counted = {name for term in of_names.values() for name in term.dated_columns()}
    return (
        not any({*own} & {*made[at:]} for at, own in enumerate(needs))
        and bool(recipe.per) == bool(of_names)
        and (counted | ({recipe.across} if recipe.date_part else set())) <= recipe.dates.keys()
    )


def zero_if_none(formulas: Mapping[str, str]) -> list[str]:
    """Those that count or add. A month without a sale has a total of 0, but no mean."""
    terms = split_formulas(formulas)[1].items()
    return [
        name for name, one in terms if one.kind == "aggregate" and one.text in ("count", "distinct", "sum")
    ]


class Lines:
    """It counts what went wrong in the blocks that it was given."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.formulas, of_names = split_formulas(recipe.formulas)
        terms = [*self.formulas.values(), *(one for term in of_names.values() for one in term.aggregates())]
        self.numeric_inputs = {name for term in terms for name in term.numeric_columns()} - {*recipe.dates}
        self.numeric_inputs.update(*recipe.scores.values())
        self.undefined = Counter[str]()
        self._strays = Instances()

    def applied(self, block: CellBlock) -> CellBlock:
        """New columns go after the file's own, unless the file has their name."""
        recipe, columns = self.recipe, {column.name: column for column in block.columns}

        def put(name: str, numbers: Matrix) -> None:
            position = columns[name].heading.position if name in columns else len(columns)
            columns[name] = Column(Heading(name, position, measured=True), numbers)

        def values_of(leaf: Term) -> Matrix:
            return self.numbers(columns[leaf.text], block)

        for name in recipe.ratings.keys() & columns.keys():
            columns[name] = as_marks(columns[name], recipe.ratings[name])
        for name in recipe.reversed.keys() & columns.keys():
            numbers = recipe.reversed[name] - self.numbers(columns[name], block)
            columns[name] = recoded(columns[name], numbers, ~np.isnan(columns[name].numbers))
        for name, items in recipe.scores.items():
            put(name, scores.mean_of(np.column_stack([self.numbers(columns[one], block) for one in items])))
        for name, term in self.formulas.items():
            numbers, undefined = evaluate(term, len(block), values_of)
            self.undefined[name] += int(undefined.sum())
            put(name, numbers)
        for name in self.numeric_inputs:
            column = columns[name]
            self._strays += strays(column, column.word_rows(), block.lines, column.heading.position)
        return replace(block, columns=list(columns.values()))

    def numbers(self, column: Column, block: CellBlock) -> Matrix:
        """With NaN for codes, and days for dates."""
        if column.name in self.recipe.dates:
            from nearmean.table.derive.dates import days_of

            return days_of(column, self.recipe.dates[column.name], block.lines)
        codes = self.recipe.codes.get(column.name)
        return np.where(np.isin(column.numbers, codes), np.nan, column.numbers) if codes else column.numbers

    def notes(self) -> list[Text]:
        formulas = [f"{name} = {text}" for name, text in self.recipe.formulas.items()]
        notes = [say.DERIVED(formulas=reading.some(formulas, 12))] if formulas else []
        notes += [say.UNDEFINED(name=name, count=count) for name, count in self.undefined.items() if count]
        return notes + ([reading.STRAYS(**self._strays.values())] if self._strays.count else [])
