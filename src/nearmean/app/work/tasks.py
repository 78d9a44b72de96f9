"""The answer, the report and the downloads, by the calls that the command makes."""

import shutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from nearmean.analysis.run import analysed, check_device
from nearmean.api import Result, analyze
from nearmean.api.arguments import make_options
from nearmean.api.calls import answered
from nearmean.app.work import assigning, changes, source
from nearmean.app.work.answer import answer, scores, shown_of
from nearmean.app.work.naming import Found, named
from nearmean.app.work.order import EXAMPLES, Order
from nearmean.table import Table
from nearmean.table.watching import Watcher
from nearmean.wording import app as say
from nearmean.wording import terminal

_read: dict[object, Table] = {}
"""The last table. Reading takes longer than most fits, and another k or scale needs none."""
_fitted: dict[object, Found] = {}
"""The last fit. Other names and another language need no new one."""
_worded: dict[object, Found] = {}
"""The same as it was last named, with the evidence that the report and the downloads share."""

WARMING: tuple[Callable[[], object], ...] = (
    lambda: analyze(EXAMPLES / "towns.csv").notes,
    lambda: import_module("nearmean.report.page.body"),
    lambda: import_module("nearmean.table.formats.excel.workbook"),
)
"""What a first answer needs, loaded while the user looks for a file."""


def carry_out(order: Order, watch: Watcher) -> dict[str, Any]:
    watch(terminal.READING(), 0, 1)
    wish = order.wish
    if "model" in order.files:
        return assigning.carry_out(order)
    if wish.task == "source":
        return source.described(order.files["table"], make_options(dict(wish.options)).reading)
    if wish.task == "scores":
        # With k left open it may be another fit, which must not displace the one shown.
        return scores(_fitted.get(_fit_key(order)) or _fit(order, watch), wish.group)
    task = {"answer": _answer, "report": _report, "write": _write}[wish.task]
    return task(_result(order, watch), order, watch)


def _fit_key(order: Order) -> object:
    return order.files["table"], *(pair for pair in order.wish.options if pair[0] != "lang")


def _fit(order: Order, watch: Watcher) -> Found:
    path, options = order.files["table"], make_options(dict(order.wish.options))
    key = path, options.reading, options.memory, options.start_rows
    if key in _read:
        check_device(options)
        return Result.of(analysed(_read[key], options, path.name, watch))

    def keep(table: Table) -> None:
        if options.reading.by is None and not table.is_sample:
            _read[key] = table

    _read.clear()
    return answered(path, options, path.name, watch, keep)


def _result(order: Order, watch: Watcher) -> Found:
    fit_key, language = _fit_key(order), dict(order.wish.options).get("lang")
    if (key := (fit_key, language, order.wish.names)) not in _worded:
        _worded.clear()
        if fit_key not in _fitted:
            _fitted.clear()
            _fitted[fit_key] = _fit(order, watch)
        _worded[key] = named(_fitted[fit_key], dict(order.wish.names), language)
    return _worded[key]


def _answer(found: Found, order: Order, watch: Watcher) -> dict[str, Any]:
    watch(terminal.DESCRIBING(), 0, 1)
    reply = answer(found, order.wish.group)
    if isinstance(found, Result):
        changes.keep(found, order.folder)
        reply["partition"] = order.folder.name
        reply["changes"] = changes.since(order.files["before"], found) if "before" in order.files else None
    return reply


def _report(found: Found, order: Order, watch: Watcher) -> dict[str, Any]:
    from nearmean.report.figures import Gallery, Lettering
    from nearmean.report.page.body import sections

    if (shown := shown_of(found, order.wish.group)) is None:
        return answer(found, None)
    watch(say.GATHERING(), 0, 1)
    gallery = Gallery(Lettering(shown))
    for done, name in enumerate(gallery.names):
        watch(say.DRAWING(), done, len(gallery.names))
        gallery.image(name, "svg")
    watch(say.GATHERING(), 0, 1)
    return {"html": sections(gallery)}


def _write(result: Found, order: Order, watch: Watcher) -> dict[str, Any]:
    watch(terminal.WRITING(), 0, 1)
    kind = order.wish.kind
    name = (say.MODEL_FILE if kind == "json" else say.FIGURES_FILE if kind == "zip" else say.RESULT_FILE)(
        table=order.files["table"].stem[:50]
    )
    path = order.folder / f"{name.render(result.language)}.{kind}"
    if kind == "json":
        result.save(path)
    elif kind == "zip":
        _write_figures(result, path)
    else:
        result.write(path)
    return {"key": order.folder.name, "name": path.name}


def _write_figures(result: Found, path: Path) -> None:
    result.write(folder := path.with_name("figures"))
    shutil.make_archive(str(path.with_suffix("")), "zip", folder)
    shutil.rmtree(folder)
