"""An analysis that can show and write itself."""

import json
import os
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nearmean import report
from nearmean.analysis import Analysis
from nearmean.analysis.model.saved import model_of
from nearmean.api.record import analysis_json
from nearmean.api.saved import SavedModel
from nearmean.api.summary import summarise
from nearmean.api.terminal_text import TerminalText

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Result(Analysis):
    @classmethod
    def of(cls, analysis: Analysis) -> "Result":
        return cls(**{field.name: getattr(analysis, field.name) for field in fields(analysis)})

    @property
    def model(self) -> SavedModel:
        """The clusters in a form that can be saved, and can take new rows."""
        return SavedModel(model_of(self), self.inputs)

    def write(self, *paths: str | os.PathLike[str]) -> list[Path]:
        """Write .html, .docx, .xlsx, .csv or .parquet, by suffix. A folder gets the figures."""
        return report.write(self, *(os.fspath(path) for path in paths))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, for `load_model` and `nearmean predict`."""
        self.model.save(path)

    def plot(self, name: str = "clusters", ax: "Axes | None" = None) -> "Figure":
        """Draw data, clusters, profiles, importance, choice, silhouette, iterations or flowchart."""
        return report.plot(self, name, ax)

    def to_dict(self, trace: bool = False) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(json.loads("".join(analysis_json(self, trace))))

    def __repr__(self) -> str:
        screen = TerminalText(self.language)
        summarise(self, screen)
        return screen.text()

    def _repr_html_(self) -> str:
        return report.notebook_html(self)
