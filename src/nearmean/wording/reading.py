"""What was decided while a file was read, and why a file is refused."""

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

# Files that cannot be read

NO_SUCH_FILE = Phrase("There is no file {path}.", "找不到文件 {path}。")
UNREADABLE = Phrase("Cannot read {path}: {reason}.", "无法读取 {path}：{reason}。")
EMPTY_FILE = Phrase("The file is empty.", "文件是空的。")
EMPTY_FOLDER = Phrase("{path} is a folder with no Parquet file.", "{path} 是文件夹，其中没有 Parquet 文件。")
LOGGED_TABLE = Phrase(
    "{path} is a table of {format}, whose files also hold deleted and outdated rows. "
    "Read it with a library for {format}, and save its rows as Parquet or pass them as a DataFrame.",
    "{path} 是 {format} 表，其文件中还留有已删除或已过期的行。"
    "请先用支持 {format} 的库读取，再另存为 Parquet 或以 DataFrame 传入。",
)
NO_LIBRARY = Phrase(
    "The library that reads {format} files, {library}, did not load ({detail}). Install it again.",
    "读取 {format} 文件所需的库 {library} 加载失败（{detail}），请重新安装。",
)
UNLIKE_FILES = Phrase(
    "{path} does not have the same columns as the folder's first file: {columns}.",
    "{path} 的列与文件夹中第一个文件不一致：{columns}。",
)
NOT_A_TABLE = Phrase(
    "The file is not a table: not delimited text, Excel, OpenDocument, SPSS, Stata, MATLAB, JSON, "
    "Parquet or .npy.",
    "该文件不是数据表。可读取的格式有分隔文本、Excel、OpenDocument、SPSS、Stata、MATLAB、JSON、"
    "Parquet 和 .npy。",
)
PACKED = Phrase("The file is compressed. Unpack it first.", "这是压缩文件，请先解压。")
SEVERAL_FILES = Phrase(
    "The zip holds several tables: {files}. Choose one with --sheet, by name or by number.",
    "压缩包中有多张表：{files}。请用 --sheet 指定其名称或序号。",
)
UNPACKS_TOO_FAR = Phrase(
    "Unpacked, the file is past the limit of {limit} GB or {ratio} times its size. Unpack it yourself first.",
    "文件解压后超过上限（{limit} GB，或压缩文件的 {ratio} 倍），请先自行解压。",
)
R_DATA = Phrase(
    'This is an R data file. In R, open it with load() or readRDS(), then export: write.csv(x, "x.csv").',
    '这是 R 数据文件。请在 R 中用 load() 或 readRDS() 打开，再导出：write.csv(x, "x.csv")。',
)
NEW_MATLAB = Phrase(
    "The file is in MATLAB's format 7.3. In MATLAB, save it again with save('x.mat', '-v7').",
    "该文件是 MATLAB 7.3 格式。请在 MATLAB 中用 save('x.mat', '-v7') 另存。",
)
NO_MATRIX = Phrase(
    "The MATLAB file holds no matrix of numbers. Export a table with writetable(T, 'x.csv').",
    "该 MATLAB 文件中没有数值矩阵。table 类型的变量请用 writetable(T, 'x.csv') 导出。",
)
NO_JSON_TABLE = Phrase(
    "The JSON is not a table: it has no list of records, of rows or of equally long columns.",
    "该 JSON 不是数据表：其中没有记录列表、行列表或等长的各列。",
)
MATLAB_PAST_MEMORY = Phrase(
    "A MATLAB file is loaded whole. This one needs {size:,} MB, and the run may use {memory:,} MB. "
    "Raise --memory, or save the table as CSV or Parquet.",
    "MATLAB 文件须整个读入，该文件需要 {size:,} MB 内存，而可用的只有 {memory:,} MB。"
    "请调大 --memory，或将表格另存为 CSV 或 Parquet。",
)
SPARSE_PAST_MEMORY = Phrase(
    "With its zeros written out, the sparse matrix needs {size:,} MB, and the run may use {memory:,} MB. "
    "Raise --memory, or pass it to nearmean.KMeans in Python, which keeps it sparse.",
    "稀疏矩阵补全零值后需要 {size:,} MB 内存，而可用的只有 {memory:,} MB。"
    "请调大 --memory，或在 Python 中交给 nearmean.KMeans，它可直接处理稀疏矩阵。",
)
SPARSE_ARFF = Phrase(
    "With their zeros written out, the sparse rows are past the limit of {limit} GB. "
    "In Python, nearmean.KMeans takes a sparse matrix as it is.",
    "稀疏行补全零值后超过 {limit} GB 的上限。在 Python 中，nearmean.KMeans 可直接处理稀疏矩阵。",
)
BAD_SPARSE_ROW = Phrase(
    "Row {line} is sparse, so its braces must hold pairs of an index from 0 to {last} and a value.",
    "第 {line} 行是稀疏行，花括号内应为成对的下标（0 至 {last}）和取值。",
)
PASSWORD = Phrase(
    "The file is protected by a password. Save a copy without one.",
    "文件设有密码，请另存一份不带密码的副本。",
)
DAMAGED = Phrase(
    "The file starts like {format} data, but is damaged or cut off ({detail}).",
    "文件开头是 {format} 格式，但内容已损坏或不完整（{detail}）。",
)
PICKLED = Phrase(
    "The .npy file holds Python objects, which are not safe to load. Save an array of numbers.",
    "该 .npy 文件存放的是 Python 对象，加载不安全。请保存为数值数组。",
)
BAD_SHAPE = Phrase(
    "A table has rows and columns, but the shape is {shape}.", "数据应为行列表格，实际形状为 {shape}。"
)
UNKNOWN_ENCODING = Phrase(
    "There is no text encoding {encoding}. Try --encoding utf-8 or gbk.",
    "没有名为 {encoding} 的文本编码，可试 --encoding utf-8 或 gbk。",
)
WRONG_ENCODING = Phrase(
    "The file is not {encoding} text throughout. Name its encoding with --encoding.",
    "文件并非全部是 {encoding} 编码的文本，请用 --encoding 指定编码。",
)
UNDECLARED_ENCODING = Phrase(
    "The file's text is not in the encoding that it declares. Name the right one, as in --encoding gbk.",
    "文件中的文本与其声明的编码不符，请指定正确的编码，如 --encoding gbk。",
)
BAD_QUOTES = Phrase(
    "Row {line}: a quotation mark is not closed where its cell ends, or the cell is too long ({detail}).",
    "第 {line} 行的引号未在单元格末尾闭合，或单元格过长（{detail}）。",
)
RAGGED = Phrase(
    "Row {line} has {found} cells where the table has {expected}, so its numbers cannot be placed. "
    "Quote cells that hold the separator, and write NA for a blank.",
    "第 {line} 行有 {found} 个单元格，而表格有 {expected} 列，无法确定各数值属于哪一列。"
    "请给含分隔符的单元格加引号，缺失值写作 NA。",
)
SECOND_TABLE = Phrase(
    "Another table starts at row {line}. Save each table in a file of its own.",
    "第 {line} 行起是另一张表，请将各表分别存为文件。",
)
CUT_OFF = Phrase(
    "The file seems cut off: its last row, {line}, stops after {found} of {expected} cells.",
    "文件似乎不完整：最后一行（第 {line} 行）应有 {expected} 个单元格，实际只有 {found} 个。",
)
AMBIGUOUS_DECIMAL = Phrase(
    '"{cell}" ({place}) may have a decimal mark or a thousands separator. '
    "Give --decimal point or --decimal comma.",
    "{place}的“{cell}”分不清是小数点还是千位分隔符，请用 --decimal point 或 --decimal comma 指明小数点。",
)
TWO_COLUMNS = Phrase(
    'Lines such as "{cell}" were read as two numbers, not as one with a decimal comma{@option}.',
    "“{cell}”这样的行已按两个数读取，而非以逗号为小数点的一个数{@option}。",
    option="--decimal comma",
)
ONE_COLUMN_OR_TWO = Phrase(
    '"{cell}" may be one number or two. For one, give --decimal comma, or --decimal point if the comma marks '
    "thousands. For two, give --header none.",
    "“{cell}”可能是一个数，也可能是两个数。若是一个数，逗号为小数点时请加 --decimal comma，"
    "为千位分隔符时请加 --decimal point；若是两个数，请加 --header none。",
)
TOO_MANY_COLUMNS = Phrase(
    "The table has {count:,} columns; the limit is {limit:,}.", "表格有 {count:,} 列，超过上限 {limit:,} 列。"
)
TOO_MANY_CELLS = Phrase(
    "The sheet spans {count:,} cells; the limit is {limit:,}. Delete stray cells far from the table, "
    "or save it as CSV.",
    "工作表范围内有 {count:,} 个单元格，超过上限 {limit:,} 个。请删除远离表格的零散单元格，或另存为 CSV。",
)
TOO_LARGE = Phrase(
    "The workbook holds {size:,} MB unpacked; the limit is {limit:,} MB. Save the table as CSV.",
    "工作簿解压后有 {size:,} MB，超过上限 {limit:,} MB。请将表格另存为 CSV。",
)
JSON_TOO_LARGE = Phrase(
    "The JSON has {size:,} MB; the limit is {limit:,} MB. Save the table as CSV or Parquet.",
    "JSON 文件有 {size:,} MB，超过上限 {limit:,} MB。请将表格另存为 CSV 或 Parquet。",
)
MATLAB_TOO_LARGE = Phrase(
    "The MATLAB file holds {count:,} cells; the limit is {limit:,}. Save the table as CSV or Parquet.",
    "MATLAB 文件中有 {count:,} 个元素，超过上限 {limit:,} 个。请将表格另存为 CSV 或 Parquet。",
)
LINE_TOO_LONG = Phrase(
    "A line is longer than the limit of {limit:,} characters.", "文件中有一行超过了 {limit:,} 个字符的上限。"
)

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
