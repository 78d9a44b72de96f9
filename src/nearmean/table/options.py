"""How a user overrules the reading decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, get_args

from nearmean.declaring import LIST, SWITCH, Option, flag, list_items, one_of, word
from nearmean.wording import InputError, questions, shaping, usage
from nearmean.wording.table import deriving, roles

Missing = Literal["skip", "mean", "median", "zero", "drop"]
MISSING: tuple[str, ...] = get_args(Missing)
_CONDITIONS = replace(LIST, placeholder="CONDITION")
_FORMULAS, _SCORES = (replace(LIST, placeholder=f"NAME={what}") for what in ("FORMULA", "ITEMS"))
DecimalMark = Literal["point", "comma"]


def is_none(wish: str) -> bool:
    return wish.lower() == "none"


def row_numbers(wishes: Sequence[str]) -> list[int]:
    """Those that --drop-rows or --keep-rows lists."""
    items = list(list_items(wishes, is_name=lambda entry: False))
    for item in items:
        if not item.isdecimal() or len(item) > 18:
            raise InputError(roles.NO_SUCH_ROW(row=item))
    return list(map(int, items))


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a decision to the reader."""

    columns: Annotated[tuple[str, ...], Option(LIST, usage.COLUMNS)] = ()
    categories: Annotated[tuple[str, ...], Option(LIST, questions.CATEGORIES_HELP)] = ()
    drop: Annotated[tuple[str, ...], Option(LIST, usage.DROP)] = ()
    keep: Annotated[tuple[str, ...], Option(LIST, roles.KEEP_HELP)] = ()
    drop_rows: Annotated[tuple[str, ...], Option(LIST, roles.DROP_ROWS_HELP)] = ()
    keep_rows: Annotated[tuple[str, ...], Option(LIST, roles.KEEP_ROWS_HELP)] = ()
    name: Annotated[str | None, Option(word("COLUMN|none"), usage.NAME, for_predict=True)] = None
    label: Annotated[str | None, Option(word("COLUMN"), questions.LABEL_HELP)] = None
    weight: Annotated[str | None, Option(word("COLUMN"), questions.WEIGHT_HELP)] = None
    where: Annotated[tuple[str, ...], Option(_CONDITIONS, shaping.WHERE_HELP, for_predict=True)] = ()
    by: Annotated[str | None, Option(word("COLUMN"), questions.BY_HELP)] = None
    per: Annotated[str | None, Option(word("COLUMN|none"), deriving.PER_HELP)] = None
    derive: Annotated[tuple[str, ...], Option(_FORMULAS, deriving.DERIVE_HELP)] = ()
    ratings: Annotated[tuple[str, ...], Option(LIST, deriving.RATINGS_HELP)] = ()
    score: Annotated[tuple[str, ...], Option(_SCORES, deriving.SCORE_HELP)] = ()
    reverse: Annotated[tuple[str, ...], Option(LIST, deriving.REVERSE_HELP)] = ()
    profile: Annotated[tuple[str, ...], Option(LIST, deriving.PROFILE_HELP)] = ()
    pivot: Annotated[str | None, Option(word("COLUMN|none"), shaping.PIVOT_HELP)] = None
    transpose: Annotated[bool, Option(SWITCH, shaping.TRANSPOSE_HELP, for_predict=True)] = False
    sheet: Annotated[str | None, Option(word("SHEET"), usage.SHEET, for_predict=True)] = None
    header: Annotated[str | None, Option(word("ROW|none"), usage.HEADER, for_predict=True)] = None
    encoding: Annotated[str | None, Option(word("NAME"), usage.ENCODING, for_predict=True)] = None
    decimal: Annotated[
        DecimalMark | None, Option(one_of(get_args(DecimalMark)), usage.DECIMAL, for_predict=True)
    ] = None
    missing: Annotated[
        Missing | None, Option(one_of(MISSING), usage.MISSING, for_predict=usage.PREDICT_MISSING)
    ] = None
    keep_totals: Annotated[bool, Option(SWITCH, usage.KEEP_TOTALS, for_predict=True)] = False
    keep_codes: Annotated[bool, Option(SWITCH, shaping.KEEP_CODES_HELP, for_predict=True)] = False

    def __post_init__(self) -> None:
        for name in ("label", "weight", "by", "profile"):
            if self.transpose and getattr(self, name) not in (None, ()):
                raise InputError(
                    questions.NOT_TOGETHER(first=flag(name), second="--transpose", why=questions.OF_ROWS())
                )

    @property
    def pivots(self) -> bool:
        return self.pivot is not None and not is_none(self.pivot)

    @property
    def groups(self) -> bool:
        return self.per is not None and not is_none(self.per)
