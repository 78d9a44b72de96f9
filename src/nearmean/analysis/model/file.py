"""A model as versioned JSON. docs/reference/models.md describes the format."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np

from nearmean.analysis.model.saved import Model
from nearmean.analysis.options import LANGUAGES
from nearmean.analysis.prepare.components import Components
from nearmean.analysis.prepare.gross import Fences
from nearmean.analysis.prepare.places import AXES, Globe
from nearmean.analysis.prepare.scaling import LARGEST_VALUE, SCALES, WHITENED, Scaling
from nearmean.analysis.prepare.whitening import Whitening
from nearmean.engine.kernels.arrays import Floats
from nearmean.fit.settings import METRICS
from nearmean.table import MISSING, Blanks
from nearmean.table.cells import numbers as cells
from nearmean.table.derive.lines import is_sound
from nearmean.table.recipe import DateFormat, DatePart, Recipe
from nearmean.table.value import LevelsOf, indicated, indicator
from nearmean.version import __version__
from nearmean.wording import InputError
from nearmean.wording import refusals as say

FORMAT = "nearmean-model"
VERSION = 3
MOST_MEGABYTES = 256


def model_text(model: Model) -> str:
    scaling = model.scaling
    document = {
        "format": FORMAT,
        "version": _version_for(model),
        "written_by": f"nearmean {__version__}",
        "language": model.language,
        "columns": model.columns,
        "titles": model.titles,
        "categories": dict(model.levels),
        "name_column": model.name_column,
        **({"recipe": asdict(model.recipe)} if model.recipe else {}),
        "blanks": {"rule": model.blanks.rule, "fill": model.blanks.fill, "codes": dict(model.blanks.codes)},
        "scaling": {
            "kind": scaling.name,
            "base": scaling.base.tolist(),
            "shift": scaling.shift.tolist(),
            "spread": scaling.spread.tolist(),
            "globe": scaling.globe and asdict(scaling.globe),
            **({"whitening": _as_lists(scaling.whitening)} if scaling.whitening else {}),
            **(
                {"components": {"axes": found.axes.tolist(), "middle": found.middle.tolist()}}
                if (found := scaling.components)
                else {}
            ),
        },
        "fences": scaling.fences and _listed(scaling.fences),
        "metric": model.metric,
        "cutoff": model.cutoff if math.isfinite(model.cutoff) else None,
        "clusters": [
            {"name": name, "centre": centre, "reach": reach}
            for name, centre, reach in zip(
                model.names, model.centres.tolist(), model.reach.tolist(), strict=True
            )
        ],
    }
    return json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1) + "\n"


def _version_for(model: Model) -> int:
    """The oldest that can say it, so that as many releases as possible read the file."""
    scaling = model.scaling
    has_signed_logarithms = scaling.kind == "log" and not np.isin(scaling.base, (0, 1)).all()
    # Version 2 took "3.1" and "3.10" for one level.
    has_spelt_levels = any(
        len({*map(cells.folded, own)}) < len(own)
        or any(not level.isdecimal() and cells.kind(level) == cells.NUMBER for level in own)
        for own in model.levels.values()
    )
    has_new_step = model.recipe or scaling.mixes_columns or scaling.kind == "shape"
    return 3 if has_new_step or has_signed_logarithms or has_spelt_levels else 2


def _as_lists(whitening: Whitening) -> dict[str, list[list[float]]]:
    return {"matrix": whitening.matrix.tolist(), "means": whitening.means.tolist()}


def _listed(fences: Fences) -> list[list[float] | None]:
    pairs = zip(fences.lows.tolist(), fences.highs.tolist(), strict=True)
    return [[low, high] if math.isfinite(high) else None for low, high in pairs]


def read_model(path: Path) -> Model:
    top = _Field(path, "", _document(path))
    if (version := top["version"].checked(lambda value: type(value) is int)) not in range(1, VERSION + 1):
        raise InputError(say.MODEL_VERSION(path=path, found=version, known=VERSION))
    if version == 1:
        top = _Field(path, "", _from_version_1(top))
    columns = tuple(column.text() for column in top["columns"].items())
    top["columns"].checked(lambda _: len(set(columns)) == len(columns))
    width, clusters = len(columns), top["clusters"].items()
    scaling = _scaling(top, width)
    rule, codes = top["blanks"]["rule"].among(MISSING), top["blanks"]["codes"]
    fill = (
        tuple(top["blanks"]["fill"].numbers(width).tolist()) if rule in ("mean", "median", "zero") else None
    )
    return Model(
        columns=columns,
        titles=tuple(title.text() for title in top["titles"].items(width)),
        levels=_levels(top["categories"], columns),
        name_column=None if top["name_column"].value is None else top["name_column"].text(),
        blanks=Blanks(rule, fill, {name: _codes(codes[name]) for name in codes.members()}),
        scaling=scaling,
        metric=top["metric"].among(("euclidean",) if scaling.globe or scaling.mixes_columns else METRICS),
        centres=np.array(
            [cluster["centre"].numbers(len(AXES) if scaling.globe else width) for cluster in clusters]
        ),
        cutoff=math.inf if top["cutoff"].value is None else top["cutoff"].number(),
        reach=np.array([cluster["reach"].number() for cluster in clusters]),
        names=tuple({"en": c["name"]["en"].text(), "zh": c["name"]["zh"].text()} for c in clusters),
        language=top["language"].among(LANGUAGES),
        recipe=_recipe(top["recipe"]) if "recipe" in top.members() else Recipe(),
    )


def _from_version_1(top: "_Field") -> dict[str, Any]:
    """Version 1 had no renamed columns, codes for no answer, gross outliers, places or categories."""
    return top.members() | {
        "titles": top["columns"].value,
        "blanks": top["blanks"].members() | {"codes": {}},
        "scaling": top["scaling"].members() | {"globe": None},
        "fences": None,
        "categories": {},
    }


def _levels(stored: "_Field", columns: tuple[str, ...]) -> LevelsOf:
    """A category's columns stand together, in the order of its levels."""
    levels = {name: tuple(level.text() for level in stored[name].items()) for name in stored.members()}
    names = dict.fromkeys(name for name, _ in indicated(columns, levels))
    spelt = [
        one for name in names for one in [indicator(name, level) for level in levels.get(name, ())] or [name]
    ]
    stored.checked(lambda _: tuple(spelt) == columns and levels.keys() <= names.keys())
    return levels


def _recipe(stored: "_Field") -> Recipe:
    def each(field: _Field, read: Callable[[_Field], Any]) -> dict[str, Any]:
        return {name: read(field[name]) for name in field.members()}

    def texts(field: _Field) -> tuple[str, ...]:
        return tuple(item.text() for item in field.items())

    recipe = Recipe(
        codes=each(stored["codes"], _codes),
        ratings=each(stored["ratings"], lambda marks: each(marks, _Field.number)),
        reversed=each(stored["reversed"], lambda ends: ends.number(-LARGEST_VALUE)),
        scores=each(stored["scores"], texts),
        dates=each(stored["dates"], lambda order: order.among(get_args(DateFormat))),
        formulas=each(stored["formulas"], _Field.text),
        per=() if stored["per"].value == [] else texts(stored["per"]),
        across=None if stored["across"].value is None else stored["across"].text(),
        date_part=stored["date_part"].among((None, *get_args(DatePart))),
        periods=each(stored["periods"], lambda ends: tuple(ends.numbers(2).tolist())),
    )
    stored.checked(lambda _: is_sound(recipe))
    return recipe


def _codes(listed: "_Field") -> tuple[float, ...]:
    count = len(listed.checked(lambda value: isinstance(value, list)))
    return tuple(listed.numbers(count).tolist())


def _scaling(top: "_Field", width: int) -> Scaling:
    stored, fences, globe = top["scaling"], None, None
    kind = stored["kind"].among(SCALES)
    if top["fences"].value is not None:
        pairs = top["fences"].items(width)
        ends = [[-math.inf, math.inf] if pair.value is None else pair.numbers(2) for pair in pairs]
        fences = Fences(*np.array(ends).T)
    if kind == "km":
        top["columns"].items(2)
        origin = [stored["globe"][key].number(-180, 180) for key in ("latitude", "longitude")]
        globe = Globe(int(stored["globe"]["latitude_column"].among((0, 1))), *origin)
    base = stored["base"].numbers(width, least=math.ulp(0) if kind == "clr" else 0)
    stored["base"].checked(lambda _: kind != "clr" or base.sum() < 1)
    shift, spread = stored["shift"].numbers(width), stored["spread"].numbers(width, least=math.ulp(0))
    whitening = _whitening(stored["whitening"], width) if kind in WHITENED else None
    components = None
    if "components" in stored.members():
        axes = np.array([axis.numbers(width, least=-2) for axis in stored["components"]["axes"].items()])
        stored["components"].checked(lambda _: not (globe or whitening) and np.abs(axes).max() < 2)
        components = Components(axes, stored["components"]["middle"].numbers(width))
    return Scaling(
        WHITENED.get(kind, kind),
        shift,
        spread,
        base,
        fences=fences,
        globe=globe,
        whitening=whitening,
        components=components,
    )


def _whitening(stored: "_Field", width: int) -> Whitening:
    matrix = np.array([row.numbers(width) for row in stored["matrix"].items(width)])
    roots = np.linalg.eigvalsh(matrix)
    stored["matrix"].checked(lambda _: (matrix == matrix.T).all() and roots[0] > 1e-7 * max(roots[-1], 1))
    return Whitening(matrix, np.array([row.numbers(width) for row in stored["means"].items()]))


def _document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            if file.peek().lstrip(b"\xef\xbb\xbf \t\r\n")[:1] != b"{":
                raise InputError(say.NOT_A_MODEL(path=path))
            if path.stat().st_size > MOST_MEGABYTES * 2**20:
                raise InputError(
                    say.MODEL_UNREADABLE(path=path, cause=say.MODEL_TOO_LARGE(megabytes=MOST_MEGABYTES))
                )
            document: dict[str, Any] = json.load(file)
    except InputError:
        raise
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(
            say.MODEL_UNREADABLE(path=path, cause=getattr(error, "strerror", None) or error)
        ) from error
    if document.get("format") != FORMAT:
        raise InputError(say.NOT_A_MODEL(path=path))
    return document


@dataclass(frozen=True)
class _Field:
    """A value of the document that knows its place, so that a fault can be named."""

    path: Path
    place: str
    value: Any

    def __getitem__(self, key: str) -> "_Field":
        members = self.members()
        field = _Field(self.path, f"{self.place}.{key}".lstrip("."), members.get(key))
        field.checked(lambda _: key in members)
        return field

    def checked(self, holds: Callable[[Any], bool]) -> Any:
        if not holds(self.value):
            raise InputError(say.MODEL_DAMAGED(path=self.path, field=self.place))
        return self.value

    def members(self) -> dict[str, Any]:
        return dict(self.checked(lambda value: isinstance(value, dict)))

    def items(self, count: int | None = None) -> list["_Field"]:
        items = self.checked(lambda value: isinstance(value, list) and len(value) > 0)
        self.checked(lambda _: count in (None, len(items)))
        return [_Field(self.path, f"{self.place}[{index}]", item) for index, item in enumerate(items)]

    def text(self) -> str:
        # JSON can spell half of a surrogate pair, which no file or terminal can take.
        return str(
            self.checked(
                lambda value: isinstance(value, str) and value.encode(errors="ignore").decode() == value
            )
        )

    def among(self, choices: tuple[object, ...]) -> Any:
        return self.checked(lambda value: value in choices)

    def number(self, least: float = 0, most: float = LARGEST_VALUE**2) -> float:
        return float(self.checked(lambda value: _is_number(value, least, most)))

    def numbers(self, count: int, least: float = -LARGEST_VALUE) -> Floats:
        self.checked(lambda value: isinstance(value, list) and len(value) == count)
        most = 2 * LARGEST_VALUE
        return np.array(
            self.checked(lambda value: all(_is_number(item, least, most) for item in value)), np.float64
        )


def _is_number(value: Any, least: float, most: float) -> bool:
    return type(value) in (int, float) and bool(least <= value <= most)
