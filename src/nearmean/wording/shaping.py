"""Which rows are read and which way round: the options' help, the decisions and the refusals."""

from nearmean.wording import Phrase

WHERE_HELP = Phrase(
    "Use only the rows that meet this, as in year=2020 or age>=18. May be repeated.",
    "只使用满足条件的行，如 year=2020、age>=18。可多次给出。",
)
PIVOT_HELP = Phrase(
    "Spread this column's values into columns, with one row for each name; or a part of its dates, as in "
    "time:hour (or weekday, month, quarter, year). none keeps a long table long.",
    "把该列的各个取值展开成列， 每个对象一行； 日期可取其一部分， 如 时间:hour "
    "（或 weekday、month、quarter、year）。 none 表示长表保持原样。",
)
TRANSPOSE_HELP = Phrase("Cluster the columns, each standardised first.", "对变量（列）聚类，各列先标准化。")
KEEP_CODES_HELP = Phrase(
    "Read codes for no answer, such as 99 and -999, as numbers.", "把 99、-999 等缺失值代码当作普通数值。"
)

WHERE = Phrase(
    "Used the {kept:,} of {rows:,} rows that meet {conditions}{@option}.",
    "从 {rows:,} 行中选出满足 {conditions} 的 {kept:,} 行{@option}。",
    option="--where",
)
SPREAD = Phrase(
    "Spread {before:,} rows into {after:,}, one for each {names}, with columns for each {across}{@option}.",
    "按“{across}”将 {before:,} 行展开为宽表，每个“{names}”一行，共 {after:,} 行{@option}。",
    option="--pivot none",
)
TRANSPOSED = Phrase(
    "Standardised the {columns:,} columns, and clustered them by their {rows:,} rows{@option}.",
    "将 {columns:,} 个变量标准化后，依据 {rows:,} 个样本的取值对变量聚类{@option}。",
    option="--transpose",
)
VARIABLE = Phrase("variable", "变量")
POSITIONS = Phrase(
    "Read column {column} as two, {parts}{@option}.",
    "“{column}”列拆为两列：{parts}{@option}。",
    option="--drop",
)

BAD_CONDITION = Phrase(
    "--where takes a column, one of = != < <= > >=, and a value, as in year=2020; not {condition}. "
    "Put quotes round it if it has < or >.",
    "--where 应由列名、= != < <= > >= 之一和取值组成，如 year=2020，不能是 {condition}。"
    "含 < 或 > 时请加引号。",
)
NOT_ORDERED = Phrase(
    "In {condition}, {value} is neither a number nor a date such as 2020-05-31.",
    "{condition} 中的“{value}”既不是数值，也不是 2020-05-31 这样的日期。",
)
NO_SUCH_VALUE = Phrase(
    "Column {column} has no value {value}. It has {values}.", "“{column}”列中没有“{value}”，现有：{values}。"
)
SPAN = Phrase("{low} to {high}", "{low} 至 {high}")
NO_ROW_MEETS = Phrase(
    "No row meets {condition}. Column {column} holds {values}.",
    "没有满足 {condition} 的行。“{column}”列的取值为 {values}。",
)
NO_ROW_MEETS_ALL = Phrase(
    "No row meets all of {conditions}. To take either of two values, list them, as in year=2019,2020.",
    "没有同时满足 {conditions} 的行。如要任取其一，请并列写出，如 year=2019,2020。",
)
REPEATED = Phrase(
    "Rows {first} and {second} both have {key}, so they cannot be spread. "
    "Choose rows with --where, or give --name the columns that tell them apart.",
    "第 {first} 行和第 {second} 行都是 {key}，无法展开。"
    "请用 --where 筛选，或用 --name 指定能区分它们的各列。",
)
SPREAD_SHAPE = Phrase(
    "Spread by {across}, the table would be {rows:,} rows by {columns:,} columns, {filled:.2%} filled.",
    "按“{across}”展开后将有 {rows:,} 行、{columns:,} 列，其中 {filled:.2%} 的单元格有值。",
)
TOO_SPARSE = Phrase(
    "{shape} Its rows would have too few cells in common to compare. If a blank means none, give "
    "--missing zero; or spread a coarser column.",
    "{shape}各行共有的单元格太少，无法比较。若空白表示没有，请加 --missing zero；或改按更粗的分类展开。",
)
SPREAD_TOO_LARGE = Phrase(
    "{shape} The limit is {limit:,} cells. Spread a coarser column, or choose fewer rows with --where.",
    "{shape}上限为 {limit:,} 个单元格。请改按更粗的分类展开，或用 --where 减少行数。",
)
SPREAD_PAST_MEMORY = Phrase(
    "{shape} That needs {size:,} MB, and the run may use {memory:,} MB. Raise --memory, spread a coarser "
    "column, or choose fewer rows with --where.",
    "{shape}这需要 {size:,} MB 内存，而可用的只有 {memory:,} MB。"
    "请调大 --memory、改按更粗的分类展开，或用 --where 减少行数。",
)
NO_NAMES = Phrase(
    "No column tells which rows belong together across {across}. Give it with --name.",
    "无法判断不同“{across}”下哪些行属于同一对象，请用 --name 指定名称列。",
)
NOTHING_TO_SPREAD = Phrase(
    "No measurement changes with {across}, so --pivot has nothing to spread.",
    "没有随“{across}”变化的数值列，--pivot 无可展开。",
)
TOO_LONG_TO_TRANSPOSE = Phrase(
    "--transpose takes at most {limit:,} rows, and there are {rows:,}. Choose some with --where.",
    "--transpose 最多处理 {limit:,} 行，现有 {rows:,} 行。请用 --where 筛选。",
)
NEEDS_MEMORY = Phrase(
    "{option} needs all rows in memory. Raise --memory, or choose fewer rows with --where.",
    "{option} 需要把全部数据读入内存。请调大 --memory，或用 --where 减少行数。",
)
LONG_STREAM = Phrase(
    "The table has a row for each {key}, and spreading it into columns needs all rows in memory. "
    "Raise --memory, choose fewer rows with --where, or cluster it as it is with --pivot none.",
    "该表每个“{key}”组合占一行，展开成宽表需要把全部数据读入内存。"
    "请调大 --memory、用 --where 减少行数，或用 --pivot none 按原样聚类。",
)
NOT_ON_A_CLUSTER = Phrase(
    "{option} does not work with --scheduler, whose workers each read a part of the files as it is.",
    "{option} 不能与 --scheduler 同用：各工作节点只按原样读取一部分文件。",
)

STANDARDISED = Phrase(
    "{@Rows} are z-scored{@option}", "各{@样本}作 Z 分数标准化{@option}", option="--transpose"
)
