"""Analyses that can show and write themselves."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nearmean import report
from nearmean.analysis import Analysis
from nearmean.analysis.doubts import questions_on
from nearmean.analysis.grouped import Grouped
from nearmean.analysis.model.saved import model_of
from nearmean.api.record import analysis_json, grouped_json
from nearmean.api.saved import SavedModel
from nearmean.api.summary import summarise, summarise_groups
from nearmean.api.terminal_text import TerminalText
from nearmean.report.method import method
from nearmean.wording import InputError, Language, Text, questions

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class _Shown(ABC):
    @property
    @abstractmethod
    def language(self) -> Language: ...

    @abstractmethod
    def json_pieces(self, trace: bool) -> Iterator[str]: ...

    @abstractmethod
    def show(self, screen: TerminalText, trace: bool = False) -> None: ...

    def write(self, *paths: str | os.PathLike[str]) -> list[Path]:
        """Write .html, .docx, .xlsx, .csv or .parquet, by suffix. A folder gets the figures."""
        return report.write(cast("Analysis | Grouped", self), *(os.fspath(path) for path in paths))

    def to_dict(self, trace: bool = False) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(json.loads("".join(self.json_pieces(trace))))

    def __repr__(self) -> str:
        screen = TerminalText(self.language)
        self.show(screen)
        return screen.text()

    def _repr_html_(self) -> str:
        return report.notebook_html(cast("Analysis | Grouped", self))


class Result(Analysis, _Shown):
    @classmethod
    def of(cls, analysis: Analysis) -> "Result":
        return cls(**{field.name: getattr(analysis, field.name) for field in fields(analysis)})

    @property
    def doubts(self) -> list[Text]:
        """The decisions about columns and rows to check. Each has the `option` that does otherwise."""
        return [question.text for question in questions_on([self])]

    @property
    def method(self) -> list[Text]:
        """How the result was made, in a few sentences."""
        return method(self)

    @property
    def model(self) -> SavedModel:
        """The clusters in a form that can be saved, and can take new rows."""
        return SavedModel(model_of(self), self.inputs)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, for `load_model` and `nearmean predict`."""
        self.model.save(path)

    def plot(self, name: str = "clusters", ax: "Axes | None" = None) -> "Figure":
        """Draw data, clusters, profiles, importance, choice, silhouette, iterations or flowchart."""
        return report.plot(self, name, ax)

    def json_pieces(self, trace: bool) -> Iterator[str]:
        return analysis_json(self, trace)

    def show(self, screen: TerminalText, trace: bool = False) -> None:
        summarise(self, screen, trace)


class GroupedResult(Grouped, _Shown):
    """`groups` has a `Result` for each value of the column `by`."""

    @classmethod
    def of(cls, grouped: Grouped) -> "GroupedResult":
        return cls(
            grouped.column, {value: Result.of(each) for value, each in grouped.groups.items()}, grouped.whole
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """There is no one model: save that of one of `groups`."""
        raise InputError(questions.NO_ONE_MODEL())

    def json_pieces(self, trace: bool) -> Iterator[str]:
        return grouped_json(self, trace)

    def show(self, screen: TerminalText, trace: bool = False) -> None:
        summarise_groups(self, screen, trace)
