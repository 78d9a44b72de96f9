"""Why an analysis cannot go ahead."""

from nearmean.wording import Phrase

BAD_OPTION = Phrase("{option} must be {wanted}, not {got}.", "{option} 应为{wanted}，不能是 {got}。")
A_K = Phrase(
    "a whole number from 1, a range such as 2..8, or a list such as 10,20,30",
    "正整数、形如 2..8 的范围，或形如 10,20,30 的列表",
)
A_WHOLE_NUMBER = Phrase("a whole number from {least}", "不小于 {least} 的整数")
AN_AMOUNT = Phrase("a number from 0", "非负数")
A_SHARE = Phrase("a share from 0 to below {below}", "不小于 0 且小于 {below} 的比例")
WORDS_OR = Phrase("{words} or {other}", " {words} 或{other}")
ONE_OF = Phrase("one of {choices}", " {choices} 之一")

TOO_LARGE = Phrase(
    "Row {row}, column {column}: {value} is too large to square. Use a larger unit.",
    "样本 {row} 的变量 {column} 取值 {value}，数值过大，无法计算平方和。请换用更大的单位。",
)
NO_LOGARITHM = Phrase(
    "Row {row}, column {column}: {value} has no logarithm, which --scale log needs.",
    "样本 {row} 的变量 {column} 取值 {value}，无法取对数，不能使用 --scale log。",
)
NO_SHARE = Phrase(
    "Row {row}, column {column}: {value} is negative, so it is no share of a total (--scale {scale}).",
    "样本 {row} 的变量 {column} 取值 {value}，负数无法折算为占比，不能使用 --scale {scale}。",
)
NO_TOTAL = Phrase(
    "Row {row} sums to zero, so it has no shares (--scale {scale}).",
    "样本 {row} 各变量之和为 0，无法计算占比（--scale {scale}）。",
)
NO_COORDINATE = Phrase(
    "Row {row}, column {column}: {value} is out of range for degrees, which --scale km needs.",
    "样本 {row} 的变量 {column} 取值 {value}，超出经纬度的范围，不能使用 --scale km。",
)
NEEDS_COORDINATES = Phrase(
    "--scale km needs just a latitude and a longitude, not {count} columns. Name the two with --columns.",
    "--scale km 只能用于纬度和经度两个变量，现有 {count} 个。请用 --columns 指定这两列。",
)
PLACES_BY_DIRECTION = Phrase(
    "--scale km measures kilometres, and cannot go with --metric cosine.",
    "--scale km 按千米计算距离，不能与 --metric cosine 同用。",
)
NEEDS_TWO_COLUMNS = Phrase("{option} needs two columns or more.", "{option} 至少需要两个变量。")
NO_DIRECTION = Phrase(
    "Start {start} is all zeros (after any scaling), so it has no direction for --metric cosine.",
    "第 {start} 个初始中心（标准化后）各变量均为 0，没有方向，不能使用 --metric cosine。",
)

TOO_FEW_ROWS = Phrase(
    "{k} clusters need at least {k} rows, and there are {rows}.",
    "分为 {k} 类至少需要 {k} 个样本，现只有 {rows} 个。",
)
TOO_FEW_DISTINCT = Phrase(
    "{k} clusters need {k} different rows, and the {rows} rows hold only {distinct}.",
    "分为 {k} 类至少需要 {k} 个互不相同的样本，而 {rows} 个样本中只有 {distinct} 种取值。",
)
TOO_MANY_KS = Phrase(
    "At most {most} values of k can be compared, and {count} were asked for.",
    "一次最多比较 {most} 个 k 值，现给出了 {count} 个。",
)
NEEDS_EVERY_CELL = Phrase(
    "--algorithm {algorithm} cannot skip blank cells. Add --missing mean, median, zero or drop.",
    "--algorithm {algorithm} 不能跳过缺失值，请加上 --missing mean、median、zero 或 drop。",
)
CANNOT_FIT = Phrase("The rows cannot be clustered this way: {cause}", "无法按此设置聚类：{cause}")

TWO_STARTS = Phrase("Give --start or --start-rows, not both.", "--start 与 --start-rows 只能选用一个。")
START_COUNT = Phrase(
    "The start has {starts} centres, but -k is {k}. Leave out -k, or make them agree.",
    "给定了 {starts} 个初始中心，与 -k {k} 不符。请去掉 -k，或使两者一致。",
)
START_SHAPE = Phrase(
    "The start must have a row for each centre, with a finite number for each of {columns}.",
    "初始中心应每行一个，并依次给出以下变量的数值：{columns}。",
)
NO_SUCH_ROW = Phrase(
    "--start-rows: “{row}” is neither a row's name nor a number from 1 to {rows}.",
    "--start-rows：“{row}”既不是样本名称，也不是 1 到 {rows} 之间的序号。",
)
START_ROW_TWICE = Phrase("--start-rows gives row {row} twice.", "--start-rows 重复给出了样本 {row}。")
START_ROW_AMBIGUOUS = Phrase(
    "--start-rows: several rows are named “{row}”. Give its number instead.",
    "--start-rows：有多个样本名为“{row}”，请改用序号。",
)
START_ROW_LEFT_OUT = Phrase(
    "--start-rows: row {row} was left out of the analysis, as a total or for its blanks.",
    "--start-rows：第 {row} 个数据行是合计行或含缺失值，未参与分析。",
)
START_ROW_ASIDE = Phrase(
    "--start-rows: row {row} is a gross outlier, which --trim 0 would keep, or lacks a coordinate.",
    "--start-rows：样本 {row} 因含极端异常值（--trim 0 可保留）或缺少经纬度，未参与聚类。",
)

A_RENAMING = Phrase("OLD=NEW", "“原名=新名”")
NOTHING_TO_RENAME = Phrase(
    "--rename: the analysis has no column “{column}”. The nearest is “{nearest}”.",
    "--rename：分析中没有变量“{column}”，最接近的是“{nearest}”。",
)
RENAMED_ALIKE = Phrase(
    "--rename would leave two columns called “{name}”.", "--rename 会使两个变量同名：“{name}”。"
)
NO_SUCH_CLUSTER = Phrase(
    "--cluster-names: there is no cluster {number}; they run from 1 to {k}.",
    "--cluster-names：没有第 {number} 类，类别编号为 1 到 {k}。",
)
NAME_COUNT = Phrase(
    "--cluster-names has {count} entries for {k} clusters. Name each in turn, or only some, as in 2=NAME.",
    "--cluster-names 给出了 {count} 项，而结果有 {k} 类。请依次给出各类的名称，或全部写成“2=名称”的形式。",
)

MODEL_UNREADABLE = Phrase("Cannot read the model {path}: {cause}.", "无法读取模型文件 {path}：{cause}。")
MODEL_TOO_LARGE = Phrase("it is larger than {megabytes} MB", "文件超过 {megabytes} MB")
NOT_A_MODEL = Phrase(
    "{path} is not a nearmean model. Write one with --save, and give it before the table.",
    "{path} 不是 nearmean 模型文件。请先用 --save 保存模型，并将模型写在数据文件之前。",
)
MODEL_VERSION = Phrase(
    "{path} is a model of format version {found}, and this nearmean reads versions 1 to {known}.",
    "{path} 的模型格式版本为 {found}，当前 nearmean 只能读取版本 1 到 {known}。",
)
MODEL_DAMAGED = Phrase(
    "The model {path} is damaged: “{field}” is missing or wrong.",
    "模型文件 {path} 已损坏：字段“{field}”缺失或有误。",
)
SAME_OUTPUT = Phrase("{path} is given for two different outputs.", "{path} 被同时指定给两项不同的输出。")
OUT_OF_MEMORY = Phrase("There is not enough memory for this run.", "内存不足，无法完成本次分析。")
NO_FILL = Phrase(
    "The model was fitted with --missing {fitted}, and holds no values for --missing {rule}.",
    "该模型按 --missing {fitted} 拟合，未保存 --missing {rule} 所需的填补值。",
)
CANNOT_PRINT = Phrase("Cannot write to standard output: {cause}.", "无法写入标准输出：{cause}。")
