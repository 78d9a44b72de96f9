"""From a table in memory to the rows as they are clustered."""

from functools import partial

from nearmean.analysis.describe.rows import row_label
from nearmean.analysis.options import Options
from nearmean.analysis.prepare.scaling import Scaling, check_values, make_scaling, without_wild_rows
from nearmean.analysis.prepare.space import Space, make_space
from nearmean.table import Table


def prepare(table: Table, options: Options) -> tuple[Scaling, Space]:
    label = partial(row_label, table)
    check_values(options.scale_kind, table.values, table.columns, label)
    scaling = without_wild_rows(make_scaling(options.scale_kind, table.values), table.values, options.trim)
    return scaling, make_space(scaling.apply(table.values), options.metric, label)
