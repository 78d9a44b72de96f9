"""Why a file cannot be written."""

from nearmean.wording import Phrase

UNKNOWN_SUFFIX = Phrase(
    "Cannot write {path}: the name must end in one of {suffixes}.",
    "无法写入 {path}：文件扩展名须为 {suffixes} 之一。",
)
UNKNOWN_KIND = Phrase(
    "Cannot write {path}: the name must end in one of {suffixes}, or in / for a folder of figures.",
    "无法写入 {path}：文件扩展名须为 {suffixes} 之一；保存图片的文件夹请以 / 结尾。",
)
NO_FOLDER = Phrase(
    "Cannot write {path}: there is no folder {folder}.", "无法写入 {path}：文件夹 {folder} 不存在。"
)
NOT_A_FILE = Phrase(
    "Cannot write {path}: it exists and is not an ordinary file.",
    "无法写入 {path}：该路径已存在，且不是普通文件。",
)
NOT_A_FOLDER = Phrase(
    "Cannot put figures in {path}: it is a file, not a folder.",
    "无法把图保存到 {path}：这是文件，不是文件夹。",
)
READ_ONLY = Phrase("Cannot write {path}: it is read-only.", "无法写入 {path}：该文件为只读。")
IN_USE = Phrase(
    "Cannot write {path}: it is open in a program such as Excel, or locked. Close it, or use another name.",
    "无法写入 {path}：该文件正被 Excel 等程序打开，或没有写入权限。请先关闭它，或换一个文件名。",
)
IS_INPUT = Phrase(
    "Will not write {path}: it is an input of this run. Choose another name.",
    "不能写入 {path}：它是本次分析的输入文件，请换一个文件名。",
)
FAILED = Phrase("Cannot write {path}: {cause}.", "无法写入 {path}：{cause}。")
PAST_EXCEL = Phrase(
    "Cannot write {path}: a worksheet holds {most_rows:,} rows and {most_columns:,} columns, and this needs "
    "{rows:,} and {columns:,}. Write .csv or .parquet instead.",
    "无法写入 {path}：工作表最多容纳 {most_rows:,} 行、{most_columns:,} 列，"
    "而本表有 {rows:,} 行、{columns:,} 列。"
    "请改用 .csv 或 .parquet。",
)
CELL_TOO_LONG = Phrase(
    "Cannot write the workbook: cell {cell} of sheet {sheet} has more than Excel's 32,767 characters. "
    "Write .csv or .parquet instead.",
    "无法写入工作簿：工作表“{sheet}”的单元格 {cell} 超过 Excel 的 32,767 个字符上限。"
    "请改用 .csv 或 .parquet。",
)
UNKNOWN_FIGURE = Phrase(
    "This analysis has no figure {name!r}. It has: {names}.",
    "本次分析没有名为 {name!r} 的图，可选：{names}。",
)
