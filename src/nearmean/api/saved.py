"""Saved models, and the clusters that they give to new rows."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nearmean import report
from nearmean.analysis.model.file import model_text, read_model
from nearmean.analysis.model.saved import Assignment, Model
from nearmean.analysis.options import PREDICT_OPTIONS, home_expanded, input_paths
from nearmean.api.arguments import make_options, taking
from nearmean.api.record import assignment_json
from nearmean.api.summary import summarise_assignment
from nearmean.api.terminal_text import TerminalText
from nearmean.table import read_new_rows
from nearmean.wording import report as words
from nearmean.wording import terminal


@dataclass(frozen=True, repr=False, eq=False)
class Prediction(Assignment):
    """New rows in a model's clusters: `numbers`, `distances` and `far` have an entry for each."""

    inputs: tuple[Path, ...]

    @property
    def row_names(self) -> list[str] | None:
        return self.table.names

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the rows as they were read, with their clusters, as .csv, .xlsx or .parquet."""
        report.check_output(os.fspath(path), self.inputs, suffixes=report.ROW_SUFFIXES)
        names = self.cluster_names
        added: list[tuple[Any, Any]] = [
            (words.CLUSTER_COLUMN, self.numbers),
            (terminal.CLUSTER_NAME, [names[number] for number in self.numbers.tolist()]),
            (words.DISTANCE_COLUMN, self.distances),
            (terminal.FAR, self.far),
        ]
        report.write_labelled(
            self.table,
            {title().render(self.language): cells for title, cells in added},
            Path(path),
            self.language,
        )

    def to_dict(self) -> dict[str, Any]:
        """What `nearmean predict` prints with `--json`."""
        return dict(json.loads("".join(assignment_json(self))))

    def __repr__(self) -> str:
        screen = TerminalText(self.language)
        summarise_assignment(self, screen)
        return screen.text()


@dataclass(frozen=True, repr=False, eq=False)
class SavedModel:
    parts: Model
    inputs: tuple[Path, ...]
    """The files that it came from."""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.parts.columns

    @property
    def titles(self) -> tuple[str, ...]:
        """The columns as `--rename` called them."""
        return self.parts.titles

    @property
    def k(self) -> int:
        return len(self.parts.centres)

    @taking(PREDICT_OPTIONS)
    def predict(self, data: Any, **options: Any) -> Prediction:
        """Assign the rows of a path or DataFrame, matching columns by name."""
        asked, model, data = make_options(options, PREDICT_OPTIONS), self.parts, home_expanded(data)
        blanks = model.blanks_under(asked.reading.missing)
        table = read_new_rows(
            data, model.columns, blanks, asked.reading, model.name_column, model.levels, model.recipe
        )
        assignment = model.assign(table, asked.lang or model.language)
        return Prediction(**vars(assignment), inputs=self.inputs + input_paths(data))

    def save(self, path: str | os.PathLike[str]) -> None:
        report.check_file(os.fspath(path), self.inputs)
        with report.whole_file(Path(path)) as unfinished:
            unfinished.write(model_text(self.parts).encode())

    def __repr__(self) -> str:
        return f"SavedModel(k={self.k}, columns={self.columns!r})"


def load_model(path: str | os.PathLike[str]) -> SavedModel:
    """Read a model written by `--save` or `Result.save`. Raises ValueError if the file is not one."""
    return SavedModel(read_model(Path(home_expanded(path))), input_paths(path))
