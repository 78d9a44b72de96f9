"""The answer, the report and the downloads, by the calls that the command makes."""

import shutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from nearmean.analysis.run import run
from nearmean.api import Result, analyze
from nearmean.api.arguments import make_options
from nearmean.app.work import assigning, changes
from nearmean.app.work.order import EXAMPLES, Order
from nearmean.app.work.preview import preview
from nearmean.report import FIGURES, summary
from nearmean.report.plain import spoken
from nearmean.table.watching import Watcher
from nearmean.wording import app as say
from nearmean.wording import terminal

_latest: dict[object, Result] = {}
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


def _result(order: Order, watch: Watcher) -> Result:
    table = order.files["table"]
    if (key := (table, order.wish.options)) not in _latest:
        _latest.clear()
        options = make_options(dict(order.wish.options))
        watch(terminal.READING(), 0, 1)
        _latest[key] = Result.of(run(table, options, table.name, watch))
    return _latest[key]


def _answer(result: Result, order: Order, watch: Watcher) -> dict[str, Any]:
    from nearmean.report.figures import Lettering
    from nearmean.report.page.body import opening

    watch(terminal.DESCRIBING(), 0, 1)
    language, before = result.language, order.files.get("before")
    changes.keep(result, order.folder)
    return {
        "html": opening(Lettering(result, language)),
        "k": result.k,
        "names": [spoken(cluster.name, language) for cluster in result.clusters],
        "command": summary.command(result),
        "reading": preview(result.table, result.source_columns, language),
        "kinds": list(say.DOWNLOADS),
        "partition": order.folder.name,
        "changes": before and changes.since(before, result),
    }


def _report(result: Result, _: Order, watch: Watcher) -> dict[str, Any]:
    from nearmean.report.figures import Gallery, Lettering, available
    from nearmean.report.page.body import sections

    watch(say.GATHERING(), 0, 1)
    gallery = Gallery(Lettering(result, result.language))
    for done, name in enumerate(available(result)):
        watch(say.DRAWING(), done, len(FIGURES))
        gallery.figure(name)
    watch(say.GATHERING(), 0, 1)
    return {"html": sections(gallery)}


def _write(result: Result, order: Order, watch: Watcher) -> dict[str, Any]:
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


def _write_figures(result: Result, path: Path) -> None:
    result.write(folder := path.with_name("figures"))
    shutil.make_archive(str(path.with_suffix("")), "zip", folder)
    shutil.rmtree(folder)
