"""Tell a log, in which many names each have several dated lines, and say what to take for each name."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from nearmean.table.cells.column import CellBlock, Column
from nearmean.table.derive.formula import quoted
from nearmean.table.select import hints
from nearmean.table.select.roles import Role, judge
from nearmean.table.select.signs import sampled, sampled_rows
from nearmean.table.shape.keys import combined, is_determined
from nearmean.wording import InputError, Language
from nearmean.wording.table import deriving as say

_SUFFIX = r" ?(?:id|no|nr|number|num|name|code|key|编号|编码|代码|卡?号|名称?|姓名|昵称)?"


def _header_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:.* |.*(?=[^ -~]))?(?:{words}){_SUFFIX}")


_SUBJECTS = [
    _header_of(words)
    for words in (
        "customer|cust|client|member|user|buyer|shopper|guest|donor|household|card|account|player|patient"
        "|student|employee|driver|uid|会员|客户|用户|顾客|买家|卡号|账号|学号|学生|患者|读者",
        "meter|device|item|product|sku|article|store|shop|supplier|电表|单品|商品|产品|门店|店铺|供应商",
    )
] + [re.compile("id|name|姓名")]
"""The headers of what a log is about, the likeliest first. A town beside a date does not make a log."""
_TIME = re.compile(r"\b(?:date|time|timestamp|datetime|dt|day)$|日期|时间")
_ORDER = _header_of("order|invoice|receipt|transaction|basket|订单|单据|发票|小票|交易|流水|单号")
_QUANTITY = re.compile(r"(?:.* )?(?:quantity|qty|units)|.*(?:数量|销量|件数)")
_UNIT_PRICE = re.compile(r"unit ?price|price (?:per unit|each)|.*单价")
_MONEY = re.compile(r"\b(?:amount|amt|total|sales|revenue)\b|额")
_FEWEST_NAMES, _LINES_A_NAME, _MOST_AMOUNTS = 20, 2, 6
_FIRST_LINES_A_NAME = 1.2
"""The start of a long log has met few of its names twice."""
_FULL_PANEL = 0.5
_SHORTEST_MONTH = 28


class Log:
    """The first lines of a table that may be one."""

    def __init__(self, block: CellBlock, is_whole: bool = True) -> None:
        self._block, self._is_whole = block, is_whole
        self._most_names = len(block) / (_LINES_A_NAME if is_whole else _FIRST_LINES_A_NAME)

    @cached_property
    def _roles(self) -> dict[str, Role]:
        sample = self._block.take(sampled_rows(np.arange(len(self._block))))
        return dict(
            zip((one.name for one in sample.columns), judge(sample.columns, sample.lines), strict=True)
        )

    def subjects(self) -> list[Column]:
        """The columns that may name the lines, the likeliest first."""
        titles = [
            (hints.words(column.name), column) for column in self._block.columns if column.heading.named
        ]
        return [
            column
            for pattern in _SUBJECTS
            for title, column in titles
            if pattern.fullmatch(title) and 1 < len(column.levels) <= self._most_names
        ]

    def subject(self) -> Column | None:
        """The column to go by, if this is a log."""
        if not (named := [one for one in self.subjects() if len(one.levels) >= _FEWEST_NAMES]):
            return None
        date = self.date(named[:1])
        if date is None or len(self.amounts(named[:1], [date.name])) > _MOST_AMOUNTS:
            return None
        with suppress(InputError):  # What is not plainly dated is not taken for a log.
            return None if self._is_panel(named[0], date) else named[0]
        return None

    def date(self, names: Sequence[Column]) -> Column | None:
        """The first column that dates the lines, and not the names."""
        dated = (
            column
            for column in self._block.columns
            if _is_dated(column, self._roles[column.name]) and not is_determined(column, combined(names))
        )
        return next(dated, None)

    def amounts(self, names: Sequence[Column], besides: Collection[str | None]) -> list[Column]:
        codes, others = combined(names), {*besides, *(column.name for column in self.subjects())}
        measured = (one for one in self._block.columns if self._roles[one.name] == "measurement")
        return [one for one in measured if one.name not in others and not is_determined(one, codes)]

    def usual_formulas(
        self,
        names: Sequence[Column],
        besides: Collection[str | None],
        averaged: Collection[str],
        language: Language,
    ) -> dict[str, str]:
        """Recency, frequency and money. A unit price is not added up."""
        date = self.date(names)
        formulas = {say.RECENCY().render(language): f"days_since({quoted(date.name)})"} if date else {}
        if order := self._order(names, besides):
            formulas[say.ORDERS_PLACED().render(language)] = f"distinct({quoted(order.name)})"
        elif np.ptp(np.bincount(combined(names))):
            formulas[say.FREQUENCY().render(language)] = "count()"
        amounts = self.amounts(names, [*besides, *(one.name for one in (date, order) if one)])
        titles = {column.name: hints.words(column.name) for column in amounts}
        quantity = next((name for name, title in titles.items() if _QUANTITY.fullmatch(title)), None)
        for column in amounts:
            name, is_price = column.name, _UNIT_PRICE.fullmatch(titles[column.name])
            if is_price and quantity and not any(map(_MONEY.search, titles.values())):
                formulas[say.MONEY().render(language)] = f"sum({quoted(quantity)} * {quoted(name)})"
            elif is_price or name in averaged:
                formulas[say.MEAN(column=name).render(language)] = f"mean({quoted(name)})"
            else:
                formulas[say.TOTAL(column=name).render(language)] = f"sum({quoted(name)})"
        return formulas

    def _order(self, names: Sequence[Column], besides: Collection[str | None]) -> Column | None:
        """The column that numbers the orders, if these have several lines and the names several orders."""
        owners = combined(names).max() + 1
        orders = (
            column
            for column in self._block.columns
            if column.name not in besides
            and _ORDER.fullmatch(hints.words(column.name))
            and owners < len(column.levels) < len(self._block)
        )
        return next(orders, None)

    def _is_panel(self, name: Column, date: Column) -> bool:
        """One line for each name and date, at most of the dates or at months or years."""
        from nearmean.table.derive import dates

        days = dates.days_of(date, dates.find_format(date, self._is_whole), self._block.lines)
        steps = np.diff(np.unique(days[~np.isnan(days)]))
        if steps.min(initial=np.inf) >= _SHORTEST_MONTH:
            return True
        lines = len(self._block)
        is_unique = combined([name, date]).max() + 1 >= 0.99 * lines
        return bool(is_unique and lines >= _FULL_PANEL * len(name.levels) * len(date.levels))


def _is_dated(column: Column, role: Role) -> bool:
    if (column := sampled(column)).is_worded():
        return role == "date" and not all(
            ":" in text[:3] for text in column.take(column.word_rows()[:1]).texts()
        )
    is_long = np.fmax.reduce(column.numbers) > 1e7  # 20240131, or Unix time
    return bool(is_long and (role == "date" or _TIME.search(hints.words(column.name))))
