"""What was decided while a file was read, and why its table cannot be used."""

from collections.abc import Sequence
from functools import reduce

from nearmean.wording import Phrase

LISTED = 5
_AND_MORE = Phrase("{items:commas} and {more:,} more", "{items}等")
_SENTENCES = Phrase("{first} {second}", "{first}{second}")


def some(items: Sequence[object], most: int = LISTED, total: int | None = None) -> object:
    """The first few items, and how many more there are."""
    more = (len(items) if total is None else total) - most
    return _AND_MORE(items=list(items[:most]), more=more, whole=list(items)) if more > 0 else list(items)


def sentences(texts: Sequence[object]) -> object:
    return reduce(lambda first, second: _SENTENCES(first=first, second=second), texts) if texts else ""


# Rows are numbered as the file shows them, with titles and headers.
ROW = Phrase("source row {line}", "原表第 {line} 行")
NAMED_ROW = Phrase("{name} (source row {line})", "{name}（原表第 {line} 行）")
CELL = Phrase("source row {line}, column {column}", "原表第 {line} 行“{column}”列")
STRAY = Phrase("source row {line} in {column}", "原表第 {line} 行“{column}”列")

# Decisions

ENCODING = Phrase(
    "Read the text as {encoding}{@option}.", "按 {encoding} 编码读取{@option}。", option="--encoding"
)
SHEET = Phrase(
    "Read sheet {sheet}, which has the most numbers; the others are {others}{@option}.",
    "读取数值最多的工作表“{sheet}”，另有工作表：{others}{@option}。",
    option="--sheet",
)
PART = Phrase(
    "Read {part}; the file also holds {others}{@option}.",
    "读取 {part}，文件中另有：{others}{@option}。",
    option="--sheet",
)
UNUSABLE_SHEET = Phrase(
    "Sheet {sheet} has the most numbers, but was passed over. {cause}",
    "工作表“{sheet}”的数值最多，但未采用。{cause}",
)
OUTER_ROWS = Phrase(
    "Read the JSON's outer keys as rows: {keys}{@option}.",
    "以 JSON 的外层键为行：{keys}{@option}。",
    option="--sheet columns",
)
OUTER_COLUMNS = Phrase(
    "Read the JSON's outer keys as columns: {keys}{@option}.",
    "以 JSON 的外层键为列：{keys}{@option}。",
    option="--sheet rows",
)
MATLAB_OBJECTS = Phrase(
    "MATLAB variables not read, being of a type such as string, datetime or table: {count}.",
    "有 {count} 个 MATLAB 变量属于 string、datetime、table 等类型，未读取。",
)
MEMBER = Phrase(
    "Read {file} from the zip, which also holds {others}{@option}.",
    "读取压缩包中的 {file}，另有：{others}{@option}。",
    option="--sheet",
)
ABOVE = Phrase(
    'Lines skipped above the table: {count}, from "{first}"{@option}.',
    "跳过表格上方的 {count} 行，首行为“{first}”{@option}。",
    option="--header",
)
BELOW = Phrase(
    'Lines skipped below the table: {count}, from "{first}" (source row {line}).',
    "跳过表格下方自第 {line} 行起的 {count} 行：“{first}”。",
)
HEADER = Phrase("Row {line} is the header{@option}.", "以第 {line} 行为表头{@option}。", option="--header")
DEEP_HEADER = Phrase(
    "Joined rows {first} to {last} into one header{@option}.",
    "将第 {first} 至 {last} 行合并为表头{@option}。",
    option="--header",
)
NO_HEADER = Phrase(
    "There is no header, so the columns are V1, V2, … by position{@option}.",
    "文件没有表头，各列按位置记为 V1、V2……{@option}。",
    option="--header",
)
SHIFTED_HEADER = Phrase(
    "The header is one cell short, so the first column is taken to have no name{@option}.",
    "表头比数据少一格，视第一列为无列名{@option}。",
    option="--header",
)
OTHER_TABLES = Phrase(
    "Other tables, not read, start at row {lines}{@option}.",
    "第 {lines} 行处另有表格，未读取{@option}。",
    option="--header",
)
SEQUELS = Phrase(
    "The table is continued from row {lines} with more columns, which are read too{@option}.",
    "第 {lines} 行起的续表各列已并入{@option}。",
    option="--header",
)
STACKED = Phrase(
    "The same columns repeat side by side, and are read as one long table{@option}.",
    "相同的列左右分栏排列，已接成一张表{@option}。",
    option="--columns",
)
SHORT_LINES = Phrase(
    "Row {lines}: fewer cells than the others; the last columns are read as blank.",
    "第 {lines} 行的单元格少于其他行，末尾各列按缺失处理。",
)
DECIMAL_COMMA = Phrase(
    "Read the comma as the decimal mark{@option}.", "以逗号为小数点{@option}。", option="--decimal"
)
UNITS = Phrase(
    "Read the numbers as shown, without {units}, in {columns}{@option}.",
    "去掉单位或符号 {units} 后按数值读取：{columns}{@option}。",
    option="--drop",
)
NAMES = Phrase(
    "{@Column} {column} names the {@rows}, and is not clustered{@option}.",
    "以“{column}”列为样本名称，不参与聚类{@option}。",
    option="--name",
)
PANEL_NAMES = Phrase(
    "{@Columns} {column} together name the {@rows}, and are not clustered{@option}.",
    "以“{column}”各列共同作为样本名称，不参与聚类{@option}。",
    option="--name",
)
SUMMED_COLUMN = Phrase(
    "Left out {column}, which is the sum of {parts} and would count them twice{@option}.",
    "“{column}”列是 {parts} 之和，为免重复计入，不参与聚类{@option}。",
    option="--keep",
)
LEFT_OUT = {
    role: Phrase(
        f"Left out as {english}: {{columns}}{{@option}}.",
        f"{chinese}不参与聚类：{{columns}}{{@option}}。",
        option="--keep",
        formal=f"The analysis left out {{columns}} as {english}.",
    )
    for role, english, chinese in [
        ("id", "ids or codes", "编号或代码列"),
        ("rank", "ranks", "名次列"),
        ("bookkeeping", "a survey's bookkeeping", "问卷系统的记录列"),
        ("weight", "sampling weights", "抽样权重列"),
        ("flag", "yes/no flags, which would decide the clusters alone", "二值标志列会主导分类，"),
        ("date", "dates", "日期列"),
        ("category", "categories", "分类变量"),
        ("text", "text", "文本列"),
        ("mixed", "numbers mixed with words", "数字与文字混杂的列"),
        ("nested", "lists, records or bytes", "列表、结构或二进制列"),
        ("constant", "constant", "取值全部相同的列"),
        ("sparse", "mostly blank", "缺失过半的列"),
        ("empty", "empty", "空列"),
        ("result", "the result of an earlier run", "此前的聚类结果"),
    ]
}
VECTORS = Phrase(
    "Column {column} holds vectors of {length:,} numbers, which are clustered{@option}.",
    "“{column}”列为 {length:,} 维向量，以其聚类{@option}。",
    option="--columns",
)
BESIDE_VECTORS = Phrase(
    "Left out beside the vectors: {columns}{@option}.",
    "向量以外的数值列不参与聚类：{columns}{@option}。",
    option="--columns",
)
MARKED_TOTALS = Phrase(
    "Left out as a total or an average: {items}{@option}.",
    "合计或平均行不参与聚类：{items}{@option}。",
    formal="The analysis left out {items} as a total or an average.",
    option="--keep-totals",
)
SUMMED_TOTALS = Phrase(
    "Left out as the sum or mean of other rows: {items}{@option}.",
    "经核算为其他各行的合计或均值，不参与聚类：{items}{@option}。",
    formal="The analysis left out {items} as the sum or mean of others.",
    option="--keep-totals",
)
NO_MEASUREMENT = Phrase(
    "Left out for having no measurement: {items}.",
    "{count:,} 行没有任何观测值，不参与聚类：{items}。",
    formal="The analysis left out {items} for having no measurement.",
)
DROPPED_ROWS = Phrase(
    "Left out for having a blank: {items}{@option}.",
    "剔除含缺失值的 {count:,} 行：{items}{@option}。",
    formal="The analysis left out {items} for having a missing value.",
    option="--missing",
)
STRAYS = Phrase(
    "Cells that are not numbers, read as blank: {count:,}, at {items}{@option}.",
    "{count:,} 个单元格不是数值，按缺失处理：{items}{@option}。",
    option="--missing",
)
CODES = Phrase(
    "Read {codes} as a code for a blank in {columns}{@option}.",
    "下列各列中的 {codes} 是缺失值代码，按缺失处理：{columns}{@option}。",
    option="--keep-codes",
)
COMPOSITIONS = Phrase(
    "The rows sum to about 100, so they are compositions and a blank means none{@option}.",
    "各行之和约为 100，属成分数据，空白视为不含该成分{@option}。",
    option="--missing skip",
)
BLANKS = {
    "skip": Phrase(
        "{@Blank cells}: {count:,}. Each {@row} is measured over the {@cells} it has{@option}.",
        "有 {count:,} 个缺失值，各样本按已有的变量计算距离{@option}。",
        formal="There are {count:,} missing values. Each {@row} is measured over the values it has.",
        option="--missing",
    ),
    "mean": Phrase(
        "{@Blank cells}: {count:,}, filled with the {@column}'s mean{@option}.",
        "{count:,} 个缺失值以所在列的均值填补{@option}。",
        formal="The {count:,} missing values were filled with the {@column}'s mean.",
        option="--missing",
    ),
    "median": Phrase(
        "{@Blank cells}: {count:,}, filled with the {@column}'s median{@option}.",
        "{count:,} 个缺失值以所在列的中位数填补{@option}。",
        formal="The {count:,} missing values were filled with the {@column}'s median.",
        option="--missing",
    ),
    "zero": Phrase(
        "{@Blank cells}: {count:,}, read as 0{@option}.",
        "{count:,} 个空白单元格按 0 计{@option}。",
        formal="The {count:,} missing values were read as 0.",
        option="--missing",
    ),
}

# Tables that cannot be used

NO_NUMBERS = Phrase("Found no rows of numbers.", "没有找到数值数据。")
NO_COLUMNS = Phrase("No column is left to cluster. {reasons}", "没有可用于聚类的列。{reasons}")
FEW_ROWS = Phrase("Too few rows to cluster: {count}.", "只有 {count} 行，无法聚类。")
NO_MEASURED_ROW = Phrase("No row has a number in the columns used.", "所用各列在每一行都没有数值。")
EVERY_ROW_HAS_BLANKS = Phrase(
    "Every row has a blank, so --missing drop leaves none.",
    "每一行都有缺失值，--missing drop 会剔除全部样本。",
)
NOT_NUMBERS = Phrase("Column {column} holds no numbers.", "“{column}”列中没有数值。")
NOT_VECTORS = Phrase(
    "Column {column} holds neither numbers nor equally long lists of numbers.",
    "“{column}”列既不是数值，也不是等长的数值列表。",
)
VECTOR_LENGTH = Phrase(
    "Each cell of column {column} must hold as many numbers as were clustered: {length:,}.",
    "“{column}”列每格的数值个数应与聚类时相同，即 {length:,} 个。",
)
ALL_DROPPED = Phrase("--drop leaves none of --columns.", "--columns 所选的列已被 --drop 全部排除。")
NO_SUCH_COLUMN = Phrase(
    "There is no column {column}. The columns are {columns}.", "没有“{column}”这一列。现有的列：{columns}。"
)
AMBIGUOUS_COLUMN = Phrase(
    "{column} could be any of {columns}. Give the whole name.",
    "“{column}”可以指多列：{columns}。请写出完整的列名。",
)
AMBIGUOUS_NUMBER = Phrase(
    "{number} could be column {number}, {placed}, or the question {asked}. Write Q{number} for the question.",
    "“{number}”可以指第 {number} 列“{placed}”，也可以指题目“{asked}”。如指题号，请写作 Q{number}。",
)
WITH_NEAREST = Phrase("{message} Did you mean {name}?", "{message}是否要找“{name}”？")
MISSING_COLUMNS = Phrase(
    "These columns are missing: {missing}. The file has {columns}.",
    "缺少以下列：{missing}。文件中现有：{columns}。",
)
NO_SUCH_SHEET = Phrase(
    "There is no sheet {sheet}. The sheets are {sheets}.", "没有名为“{sheet}”的工作表。现有：{sheets}。"
)
NO_SHEETS = Phrase(
    "--sheet needs a workbook or another file with several tables, and this file is none.",
    "该文件不是工作簿，也不含多张表，不能使用 --sheet。",
)
BAD_HEADER = Phrase(
    '--header takes the number of a row that has cells, a span such as 3..4, or "none"; not {header}.',
    "--header 应为非空行的行号、行号范围（如 3..4）或 none，不能是 {header}。",
)
CENTRE_WIDTH = Phrase(
    "Each start centre needs a number for each of {columns}, but has {found}.",
    "每个初始中心有 {found} 个数值，应与这些列一一对应：{columns}。",
)
CENTRE_BLANK = Phrase("A start centre has no number at {place}.", "初始中心在{place}处没有数值。")
