"""The answer, the report and the downloads, by the calls that the command makes."""

import shutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from nearmean.analysis import Analysis
from nearmean.api import GroupedResult, Result, analyze
from nearmean.api.arguments import make_options
from nearmean.api.calls import answered
from nearmean.app.work import assigning, changes
from nearmean.app.work.order import EXAMPLES, Order
from nearmean.app.work.preview import preview, questions
from nearmean.report import summary
from nearmean.report.plain import spoken
from nearmean.table.watching import Watcher
from nearmean.wording import app as say
from nearmean.wording import terminal

Found = Result | GroupedResult
_latest: dict[object, Found] = {}
"""One result, for the report and the downloads that follow its answer."""

WARMING: tuple[Callable[[], object], ...] = (
    lambda: analyze(EXAMPLES / "towns.csv").notes,
    lambda: import_module("nearmean.report.page.body"),
    lambda: import_module("nearmean.table.formats.excel.workbook"),
)
"""What a first answer needs, loaded while the user looks for a file."""


def carry_out(order: Order, watch: Watcher) -> dict[str, Any]:
    if "model" in order.files:
        watch(terminal.READING(), 0, 1)
        return assigning.carry_out(order)
    task = {"answer": _answer, "report": _report, "write": _write}[order.wish.task]
    return task(_result(order, watch), order, watch)


def _result(order: Order, watch: Watcher) -> Found:
    table = order.files["table"]
    if (key := (table, order.wish.options)) not in _latest:
        _latest.clear()
        options = make_options(dict(order.wish.options))
        watch(terminal.READING(), 0, 1)
        _latest[key] = answered(table, options, table.name, watch)
    return _latest[key]


def _shown(found: Found, order: Order) -> Analysis | None:
    """None for the groups side by side."""
    return found.groups.get(order.wish.group or "") if isinstance(found, GroupedResult) else found


def _answer(found: Found, order: Order, watch: Watcher) -> dict[str, Any]:
    from nearmean.report.figures import Lettering
    from nearmean.report.page.body import opening, side_by_side

    watch(terminal.DESCRIBING(), 0, 1)
    language, shown = found.language, _shown(found, order)
    if isinstance(found, GroupedResult):
        first = shown or found.first
        return {
            "html": opening(Lettering(shown)) if shown else side_by_side(found),
            "k": first.k,
            "groups": [[value, spoken(found.title(value), language)] for value in found.groups],
            "command": summary.command(first),
            "reading": preview(first, language),
            "questions": questions([shown] if shown else found.groups.values(), language),
            "kinds": [kind for kind in say.DOWNLOADS if kind != "json"],
        }
    changes.keep(found, order.folder)
    return {
        "html": opening(Lettering(found)),
        "k": found.k,
        "names": [spoken(cluster.name, language) for cluster in found.clusters],
        "command": summary.command(found),
        "reading": preview(found, language),
        "questions": questions([found], language),
        "kinds": list(say.DOWNLOADS),
        "partition": order.folder.name,
        "changes": changes.since(order.files["before"], found) if "before" in order.files else None,
    }


def _report(found: Found, order: Order, watch: Watcher) -> dict[str, Any]:
    from nearmean.report.figures import Gallery, Lettering
    from nearmean.report.page.body import sections

    if (shown := _shown(found, order)) is None:
        return _answer(found, order, watch)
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
