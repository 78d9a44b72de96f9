"""Why a file cannot be read."""

from nearmean.wording import Phrase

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
