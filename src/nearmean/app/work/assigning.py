"""New rows in the clusters of a saved model."""

from typing import Any

from nearmean.analysis import Options, format_numbers
from nearmean.analysis.reproduce import reproduce_line
from nearmean.api import load_model
from nearmean.api.arguments import make_options
from nearmean.app.work.advice import with_controls
from nearmean.app.work.order import Order
from nearmean.report.plain import spoken
from nearmean.wording import Text, listings, terminal
from nearmean.wording import app as say
from nearmean.wording.report import FIRST_ROWS

_SHOWN_ROWS = 200


def carry_out(order: Order) -> dict[str, Any]:
    model, source, options = order.files["model"], order.files["table"], dict(order.wish.options)
    found = load_model(model).predict(source, **options)
    table, names, count = found.table, found.cluster_names, len(found.numbers)

    def tell(*texts: Text | str) -> list[str]:
        return [spoken(text, found.language) for text in texts]

    if order.wish.task == "write":
        [stem] = tell(say.RESULT_FILE(table=source.stem[:50]))
        found.write(path := order.folder / f"{stem}.{order.wish.kind}")
        return {"key": order.folder.name, "name": path.name}
    distances = format_numbers(found.distances[:_SHOWN_ROWS], 4)
    rows = [
        tell(table.row_label(row), str(number), names[number], distance, listings.YES() if is_far else "")
        for row, (number, distance, is_far) in enumerate(
            zip(found.numbers, distances, found.far, strict=False)
        )
    ]
    titles = listings.CLUSTER(), listings.NAME(), listings.DISTANCE(), listings.OUTLIER()
    headline = terminal.ASSIGNED if count > 1 else terminal.ONE_ASSIGNED
    cut_short = [FIRST_ROWS(shown=len(rows), rows=count)] if len(rows) < count else []
    return {
        "headline": tell(headline(rows=count, k=len(found.model.names)))[0],
        "header": tell(table.name_column or listings.ROW(), *titles),
        "rows": rows,
        "notes": [with_controls(text, found.language) for text in (*cut_short, *table.decisions)],
        "command": _command(model.name, source.name, make_options(options)),
    }


def _command(model: str, table: str, options: Options) -> str:
    """Quoted as an analysis's line is. Empty where no command can say the names."""
    lines = reproduce_line(model, Options(), ()), reproduce_line(table, options, ())
    words = [line.removeprefix("nearmean ") for line in lines if line.startswith("nearmean ")]
    return " ".join(["nearmean predict", *words]) if len(words) == len(lines) else ""
