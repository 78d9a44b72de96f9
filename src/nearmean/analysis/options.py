"""What a user asks of an analysis. The names are those of the command's options."""

import os
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

from nearmean.analysis.prepare.scaling import SCALES
from nearmean.fit.checks import is_amount
from nearmean.fit.settings import ALGORITHMS, INITS, METRICS, Settings
from nearmean.table import MISSING, ReadOptions
from nearmean.wording import InputError, Language, Text
from nearmean.wording import refusals as say

LANGUAGES = ("zh", "en")
DECIMALS = ("point", "comma")


@dataclass(frozen=True)
class Options:
    k: int | range | None = None
    """A number, or a range to choose from. None is a range that suits the table."""
    scale: str | None = None
    """None is "z", or "none" with the cosine metric."""
    metric: str = "euclidean"
    algorithm: str = "auto"
    init: str = "k-means++"
    n_init: int | Literal["auto"] = "auto"
    refine: float | Literal["auto"] = "auto"
    max_iter: int = 300
    tol: float | Literal["auto"] = "auto"
    min_gain: float | None = None
    trim: float = 0.0
    seed: int = 0
    start_rows: tuple[str, ...] = ()
    """Row numbers from 1, or row names."""
    start: Any = None
    """Centres in original units: a file, a DataFrame or an array."""
    lang: Language | None = None
    memory: str | int | None = None
    """A size such as "500MB", or bytes. A table that needs more is streamed."""
    scheduler: str | None = None
    """The address of a Dask scheduler."""
    reading: ReadOptions = field(default_factory=ReadOptions)

    @property
    def has_start(self) -> bool:
        return bool(self.start_rows) or self.start is not None

    @property
    def scale_kind(self) -> str:
        return self.scale or ("none" if self.metric == "cosine" else "z")

    def settings(self, k: int) -> Settings:
        shared = (
            "init",
            "n_init",
            "max_iter",
            "tol",
            "algorithm",
            "metric",
            "refine",
            "trim",
            "seed",
            "min_gain",
        )
        return Settings(k, **{name: getattr(self, name) for name in shared})

    def check(self) -> None:
        """Refuse what no table could make right, before a file is read."""
        ks = self.k if isinstance(self.k, range) else None
        rules: dict[str, tuple[bool, Text]] = {
            "k": (self.k is None or _whole(self.k, 1) or bool(ks and ks.step == 1 and ks[0] >= 1), say.A_K()),
            "scale": _among(self.scale_kind, SCALES),
            "metric": _among(self.metric, METRICS),
            "algorithm": _among(self.algorithm, ALGORITHMS),
            "init": _among(self.init, INITS),
            "missing": _among(self.reading.missing or "skip", MISSING),
            "decimal": _among(self.reading.decimal or "point", DECIMALS),
            "lang": _among(self.lang or "en", LANGUAGES),
            "n_init": (self.n_init == "auto" or _whole(self.n_init, 1), say.A_WHOLE_NUMBER(least=1)),
            "max_iter": (_whole(self.max_iter, 1), say.A_WHOLE_NUMBER(least=1)),
            "seed": (_whole(self.seed, 0), say.A_WHOLE_NUMBER(least=0)),
            "refine": (self.refine == "auto" or is_amount(self.refine), say.AN_AMOUNT()),
            "tol": (self.tol == "auto" or is_amount(self.tol), say.AN_AMOUNT()),
            "min_gain": (self.min_gain is None or is_amount(self.min_gain), say.AN_AMOUNT()),
            "trim": (is_amount(self.trim) and self.trim < 0.5, say.A_TRIM()),
        }
        for name, (holds, wanted) in rules.items():
            if not holds:
                raise InputError(
                    say.BAD_OPTION(
                        option=flag(name), wanted=wanted, got=typed((vars(self) | vars(self.reading))[name])
                    )
                )
        if self.start_rows and self.start is not None:
            raise InputError(say.TWO_STARTS())


def input_paths(*sources: object) -> tuple[Path, ...]:
    """Those of the sources that are files, which no output may replace."""
    paths = [source for source in sources if isinstance(source, str | os.PathLike)]
    return tuple(Path("/dev/stdin" if path == "-" else path).absolute() for path in paths)


def flag(name: str) -> str:
    return "-k" if name == "k" else "--" + name.replace("_", "-")


def typed(value: object) -> str:
    """An option's value as it is typed on the command line."""
    return f"{value.start}..{value.stop - 1}" if isinstance(value, range) else str(value)


def locale_language() -> Language:
    """By the variables that gettext reads, in its order."""
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return "zh" if next(filter(None, settings), "").lower().startswith("zh") else "en"


def _among(value: object, choices: tuple[str, ...]) -> tuple[bool, Text]:
    return isinstance(value, str) and value in choices, say.ONE_OF(choices=choices)


def _whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least
