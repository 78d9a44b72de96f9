"""What a user asks of an analysis. Each option is declared here or in `ReadOptions`, and nowhere else."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import Field, dataclass, field, fields, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from nearmean.analysis.choose.choice import MOST_KS
from nearmean.analysis.prepare import sizes
from nearmean.analysis.prepare.scaling import SCALES, WHITENED
from nearmean.declaring import (
    LIST,
    SWITCH,
    Option,
    Takes,
    amount,
    list_items,
    one_of,
    typed,
    whole_number,
    word,
)
from nearmean.fit.settings import ALGORITHMS, IMMEDIATE, INITS, METRICS, Settings
from nearmean.table import ReadOptions
from nearmean.wording import InputError, Language, questions, refusals, usage
from nearmean.wording.analysis import components

Ks = range | tuple[int, ...]
"""The values of k to choose from, ascending."""
LANGUAGES: tuple[str, ...] = get_args(Language)
_WINDOWS_CHINESE = 0x04
"""LANG_CHINESE, in the low ten bits of a language identifier."""


def home_expanded(source: Any) -> Any:
    """A path with its `~` expanded, which Windows' shells and Python leave undone. Data stays as it is."""
    # On Windows, `expanduser` would take a file such as ~old.csv for another user's home.
    is_in_home = isinstance(source, str | os.PathLike) and re.match(r"~($|[/\\])", os.fspath(source))
    return os.path.expanduser(source) if is_in_home else source


def _k_or_several(value: Any) -> int | Ks:
    if isinstance(value, str) and (span := re.fullmatch(r"(\d{1,9})(?:\.\.|-)(\d{1,9})", value)):
        value = range(int(span[1]), int(span[2]) + 1)
    elif isinstance(value, str) and re.search("[,，、]", value):
        value = list(list_items([value], lambda _: False))
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return int(whole_number(1).parse(value))
    if isinstance(value, range) and value and value.step == 1 and value.start >= 1:
        return value
    # One more than can be compared is enough for the refusal, however long the sequence.
    if not (ks := {int(whole_number(1).parse(k)) for k in islice(value, MOST_KS + 1)}):
        raise ValueError(value)
    return tuple(sorted(ks)) if len(ks) > 1 else range(min(ks), min(ks) + 1)


def typed_k(k: int | Ks) -> str:
    return ",".join(map(str, k)) if isinstance(k, tuple) else typed(k)


def _count_or_share(value: Any) -> float:
    number = amount("").parse(value)
    return float(number) if 0 < number < 1 else int(whole_number(1).parse(number))


def _effort(value: Any) -> Any:
    return None if value is True else 0 if value in (False, "off") else _EFFORTS.parse(value)


_EFFORTS = amount("FACTOR", "auto", "fast", "off")


@dataclass(frozen=True)
class Options:
    """In the order of the help. A default of None depends on the table or on other options."""

    k: Annotated[int | Ks | None, Option(Takes("N|N..M|LIST", _k_or_several, refusals.A_K()), usage.K)] = None
    scale: Annotated[str, Option(one_of(("auto", *SCALES)), usage.SCALE)] = "auto"
    pca: Annotated[
        float | None, Option(Takes("N|SHARE", _count_or_share, components.WANTED()), components.HELP)
    ] = None
    trim: Annotated[float | Literal["auto"], Option(amount("SHARE", "auto", below=0.5), usage.TRIM)] = "auto"
    size: Annotated[
        str | None, Option(Takes("equal|A..B", sizes.parsed, questions.A_SIZE()), questions.SIZE_HELP)
    ] = None
    prove: Annotated[bool, Option(SWITCH, usage.PROVE)] = False
    lang: Annotated[
        Language | None, Option(one_of(LANGUAGES), usage.LANG, for_predict=usage.PREDICT_LANG)
    ] = None
    rename: Annotated[tuple[str, ...], Option(replace(LIST, placeholder="OLD=NEW"), usage.RENAME)] = ()
    cluster_names: Annotated[tuple[str, ...], Option(LIST, usage.CLUSTER_NAMES)] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    metric: Annotated[str, Option(one_of(METRICS), usage.METRIC)] = "euclidean"
    algorithm: Annotated[str, Option(one_of(ALGORITHMS), usage.ALGORITHM)] = "auto"
    init: Annotated[str, Option(one_of(INITS), usage.INIT)] = "k-means++"
    start_rows: Annotated[tuple[str, ...], Option(LIST, usage.START_ROWS)] = ()
    start: Annotated[Any, Option(Takes("FILE", home_expanded), usage.START)] = None
    n_init: Annotated[int | Literal["auto"], Option(whole_number(1, "auto"), usage.N_INIT)] = "auto"
    refine: Annotated[float | str | None, Option(replace(_EFFORTS, parse=_effort), usage.REFINE)] = None
    max_iter: Annotated[int, Option(whole_number(1), usage.MAX_ITER)] = 300
    tol: Annotated[float | Literal["auto"], Option(amount("NUMBER", "auto"), usage.TOL)] = "auto"
    min_gain: Annotated[float | None, Option(amount("NUMBER"), usage.MIN_GAIN)] = None
    seed: Annotated[int, Option(whole_number(0), usage.SEED)] = 0
    memory: Annotated[str | int | None, Option(Takes("SIZE"), usage.MEMORY)] = None
    device: Annotated[str, Option(one_of(("cpu", "cuda")), usage.DEVICE)] = "cpu"
    scheduler: Annotated[str | None, Option(word("ADDRESS"), usage.SCHEDULER)] = None

    def __post_init__(self) -> None:
        if self.start_rows and self.start is not None:
            raise InputError(refusals.TWO_STARTS())
        if self.pca and (self.scale in ("km", *WHITENED) or self.metric == "cosine"):
            other = "--metric cosine" if self.metric == "cosine" else f"--scale {self.scale}"
            raise InputError(
                questions.NOT_TOGETHER(first="--pca", second=other, why=components.OWN_DISTANCE())
            )
        clash = partial(questions.NOT_TOGETHER, first="--size")
        if self.size and self.trim_share:
            raise InputError(clash(second=f"--trim {self.trim}", why=questions.ALL_ARE_PLACED()))
        if self.size and self.algorithm in IMMEDIATE:
            raise InputError(clash(second=f"--algorithm {self.algorithm}", why=questions.ALL_AT_ONCE()))

    @property
    def has_start(self) -> bool:
        return bool(self.start_rows) or self.start is not None

    @property
    def trim_share(self) -> float:
        return 0.0 if self.trim == "auto" else self.trim

    def settings(self, k: int) -> Settings:
        shared = ("init", "n_init", "max_iter", "tol", "algorithm", "metric", "seed", "min_gain", "device")
        # Who gives a start, or asks for one run, wants to see plain Lloyd.
        usual = 0 if self.has_start or self.n_init == 1 else 1
        refine: Any = usual if self.refine is None else self.refine
        return Settings(
            k, refine=refine, trim=self.trim_share, **{name: getattr(self, name) for name in shared}
        )

    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        values = vars(self) | vars(self.reading)
        return {
            name: values[name]
            for name, declared in FIELDS.items()
            if values[name] is not None and (declared.default is None or values[name] != declared.default)
        }


FIELDS: dict[str, Field[Any]] = {
    declared.name: declared
    for outer in fields(Options)
    for declared in (fields(ReadOptions) if outer.name == "reading" else [outer])
}
OPTIONS: dict[str, Option] = {name: get_args(declared.type)[1] for name, declared in FIELDS.items()}
PREDICT_OPTIONS = {
    name: option if option.for_predict is True else replace(option, help=option.for_predict)
    for name, option in OPTIONS.items()
    if option.for_predict is not False
}


def input_paths(*sources: object) -> tuple[Path, ...]:
    """Those of the sources that are files, which no output may replace."""
    paths = [source for source in sources if isinstance(source, str | os.PathLike)]
    return tuple(Path("/dev/stdin" if path == "-" else home_expanded(path)).absolute() for path in paths)


def locale_language() -> Language:
    """By the variables that gettext reads, in its order. Windows sets none, and is asked instead."""
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    setting = next(filter(None, settings), "")
    if sys.platform == "win32" and not setting:
        import ctypes

        return "zh" if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_CHINESE else "en"
    return "zh" if setting.lower().startswith("zh") else "en"
