"""Logs, formulas and questionnaires: the options' help, the decisions and the refusals."""

from nearmean.wording import Phrase

PER_HELP = Phrase(
    "Make one row for each value of this column, as from a log of orders. none keeps a log's lines.",
    "按该列汇总， 每个取值一行， 如把订单流水汇总到会员。 none 表示不汇总。",
)
DERIVE_HELP = Phrase(
    'A new column, as in "each=income / people", or under --per "M=sum(quantity * price)". Repeatable.',
    '按公式生成新变量， 如 "人均=收入/人口"； 配合 --per 如 "M=sum(数量*单价)"。 可多次给出。',
)
RATINGS_HELP = Phrase(
    "The words of a scale from its lowest, read as 1, 2, 3. The usual wordings need no option; none keeps "
    "them as words.",
    "量表的各选项， 从低到高记为 1、2、3…； 常见措辞无需指定， none 表示保留文字。",
)
SCORE_HELP = Phrase(
    'The mean of some items takes their place, as in "drive=q1..q4". Repeatable.',
    '以若干题项的均值作为维度得分， 代替这些题项， 如 "动机=q1..q4"。 可多次给出。',
)
REVERSE_HELP = Phrase("Turn these items' scale round.", "对这些题项反向计分。")
PROFILE_HELP = Phrase(
    "Columns that take no part, but are tested against the clusters.",
    "不参与聚类， 只用于检验各类差异的列， 如性别、收入。",
)

# Names of new columns

RECENCY = Phrase("days since last record", "距最近一次天数")
FREQUENCY = Phrase("frequency", "记录数")
ORDERS_PLACED = Phrase("frequency", "订单数")
MONEY = Phrase("total amount", "总金额")
TOTAL = Phrase("total {column}", "{column}合计")
MEAN = Phrase("mean {column}", "{column}均值")
MONTHS = Phrase(
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", "1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月"
)
WEEKDAYS = Phrase("Mon Tue Wed Thu Fri Sat Sun", "周一 周二 周三 周四 周五 周六 周日")

# Decisions

PER = Phrase(
    "Grouped {before:,} lines into {after:,} rows, one for each {names}{@option}.",
    "将 {before:,} 条记录按“{names}”汇总为 {after:,} 行{@option}。",
    option="--per none",
    formal="The {before:,} records were aggregated by {names} into {after:,} observations.",
)
DERIVED = Phrase(
    "Computed {formulas}{@option}.",
    "按公式计算：{formulas}{@option}。",
    option="--derive",
    formal="The following variables were computed: {formulas}.",
)
ACROSS = Phrase(
    "Made columns for each {across}, {count:,} in all{@option}.",
    "按{across}分别计算，共 {count:,} 个取值{@option}。",
    option="--pivot",
    formal="They were computed separately for each {across} ({count:,} in all).",
)
PARTS = {
    "hour": Phrase("hour of the day in {column}", "“{column}”的小时"),
    "weekday": Phrase("weekday of {column}", "“{column}”的星期"),
    "month": Phrase("calendar month of {column}", "“{column}”的月份"),
    "quarter": Phrase("quarter of {column}", "“{column}”的季度"),
    "year": Phrase("year of {column}", "“{column}”的年份"),
    None: Phrase("{column}", "“{column}”"),
}
COUNTED_TO = Phrase(
    "Days since {column} are counted to {day}.",
    "距“{column}”的天数计至 {day}。",
    formal="The days since the last record were counted from its {column} to {day}.",
)
UNNAMED_LINES = Phrase(
    "Left out the lines with a blank in {columns}: {count:,}.",
    "{count:,} 条记录的“{columns}”为空，未计入。",
    formal="Records that lacked {columns} were excluded ({count:,}).",
)
UNDEFINED = Phrase(
    "Blanks in {name} from a division by zero or a logarithm of zero or less: {count:,}.",
    "计算“{name}”时有 {count:,} 处除数为零或对非正数取对数，按缺失处理。",
    formal="Where {name} was undefined ({count:,} cases), it was taken as missing.",
)
ORDERS = {
    "ymd": Phrase("year, month, day", "年、月、日"),
    "dmy": Phrase("day, month, year", "日、月、年"),
    "mdy": Phrase("month, day, year", "月、日、年"),
    "hm": Phrase("hour, minute", "时、分"),
}
DATE_ORDER = Phrase("Read the dates in {column} as {order}.", "“{column}”列的日期按{order}的顺序读取。")
RATED = Phrase(
    "Read the words in {columns} as marks: {marks:commas}{@option}.",
    "文字选项已记为分值：{marks}{@option}。涉及的列：{columns}。",
    option="--ratings",
    formal="The answers to {columns} were coded as {marks:commas}.",
)
REVERSED = Phrase(
    "Reversed {columns}, as {ends:g} less the mark{@option}.",
    "对 {columns} 反向计分，即以 {ends:g} 减去原分值{@option}。",
    option="--reverse",
    formal="{columns}: reverse-scored, as {ends:g} minus the mark.",
)
SCORED = Phrase(
    "{name} is the mean of {items}{alpha}{@option}.",
    "“{name}”取 {items} 的均值{alpha}{@option}。",
    option="--score",
    formal="The score {name} was the mean of {items}{alpha}.",
)
ALPHA = Phrase(", with Cronbach's α = {alpha:.2f}", "，Cronbach's α = {alpha:.2f}")
UNIFORM = Phrase(
    "{count:,} of {rows:,} gave one answer to all {items:,} items; they are kept.",
    "{rows:,} 份问卷中有 {count:,} 份对全部 {items:,} 个题项选了同一答案，已保留。",
    formal="Of {rows:,} respondents, {count:,} gave the same answer to all {items:,} items, and were kept.",
)
FIRST_ROWS = Phrase("The items were judged on the first {rows:,} rows.", "对题项的判断依据前 {rows:,} 行。")
BACKGROUND = Phrase(
    "Used only to describe the clusters, since they say who answered: {columns}{@option}.",
    "{columns} 是受访者的背景信息，只用于描述各类，不参与聚类{@option}。",
    option="--keep",
    formal="The background variables ({columns}) were used only to describe the clusters.",
)

# Refusals

BAD_DEFINITION = Phrase(
    "{option} takes a name of its own, = and what it stands for, as in {example}; not {entry}.",
    "{option} 应写成“名称=内容”，名称不能重复，如 {example}；不能是 {entry}。",
)
NAME_TAKEN = Phrase(
    "The table has a column {name} already. Give the new one another name.",
    "表中已有“{name}”列，请为新变量另取名称。",
)
BAD_FORMULA = Phrase(
    "In the formula for {name}, at character {at} ({place}): {cause}",
    "“{name}”的公式第 {at} 个字符处（{place}）有误：{cause}",
)
EXPECTED_SIGN = Phrase(
    "One of + - * / is expected. A name with spaces or signs goes in backticks or square brackets.",
    "此处应为 + - * / 之一。含空格或符号的列名请用反引号或方括号括起。",
)
EXPECTED_VALUE = Phrase("A number, a column or a bracket is expected.", "此处应为数值、列名或括号。")
EXPECTED_BRACKET = Phrase(
    "A closing bracket is expected. A name with spaces or signs goes in backticks or square brackets.",
    "此处应为右括号。含空格或符号的列名请用反引号或方括号括起。",
)
NO_SUCH_FUNCTION = Phrase(
    "There is no function {function}. There are {functions}.", "没有函数 {function}，可用的有 {functions}。"
)
NESTED_AGGREGATE = Phrase(
    "{function} takes a value for each line, not another total.", "{function} 的参数不能再含汇总函数。"
)
TAKES_A_COLUMN = Phrase("{function} takes one column.", "{function} 的参数只能是一列。")
FORMULA_TOO_LONG = Phrase(
    "The formula for {name} is over the limit of {limit:,} characters.",
    "“{name}”的公式超过 {limit:,} 个字符的上限。",
)
FORMULA_TOO_DEEP = Phrase(
    "The formula for {name} is over the limit of {limit} operations or brackets, one within another.",
    "“{name}”的公式中运算或括号的嵌套超过 {limit} 层的上限。",
)
NOT_AGGREGATED = Phrase(
    "In the formula for {name}, {column} has a value for each line. Put it inside sum, mean, min or max.",
    "“{name}”的公式中，“{column}”每条记录各有一个值，请把它放在 sum、mean、min 或 max 之内。",
)
NEEDS_PER = Phrase(
    "{what} takes several lines together. Give --per the column that says whose they are.",
    "{what} 需要汇总多条记录，请用 --per 指定按哪一列汇总。",
)
NOTHING_PER = Phrase(
    "No date or amount changes within one {names}, so --per has nothing to add up. Use --derive.",
    "同一“{names}”的记录中没有变化的日期或数值，--per 无可汇总。请用 --derive 给出公式。",
)
NO_NAMED_LINE = Phrase("Every line has a blank in {columns}.", "每条记录的“{columns}”都为空。")
VARIES = Phrase(
    "{column} has several values for one {names}, so it is lost under --per. Give a formula with --derive.",
    "同一“{names}”的“{column}”有多个取值，--per 汇总后没有这一列。请用 --derive 给出公式。",
)
OTHER_PERIOD = Phrase(
    "The model counts and adds up {fitted:,.0f} days of {column}, but these lines cover {days:,.0f} days "
    "({first} to {last}), so their totals cannot be compared with its centres. Give it about {fitted:,.0f} "
    "days of lines, or fit a model on a period as long as this one.",
    "模型的计数与合计基于“{column}”的 {fitted:,.0f} 天，而这些记录跨 {days:,.0f} 天（{first} 至 {last}），"
    "汇总值无法与类中心比较。请提供约 {fitted:,.0f} 天的记录，或按同样长的时段重新建模。",
)
NO_DATES = Phrase("Column {column} holds no dates.", "“{column}”列中没有日期。")
NOT_A_DATE = Phrase(
    "At {place}, {cell} is no date in the order {order}.", "{place}的“{cell}”不是按{order}书写的日期。"
)
AMBIGUOUS_DATES = Phrase(
    "No date in {column} tells the day from the month, as in {cell}. Save them with the year first.",
    "“{column}”列的日期（如 {cell}）分不清月和日，请改存为年在前的格式。",
)
NO_SUCH_PART = Phrase(
    "A date has no part {part}. --pivot takes {parts}.", "日期没有“{part}”这一部分，--pivot 可用 {parts}。"
)
BAD_RATINGS = Phrase(
    "--ratings takes two or more different words, not {words}.",
    "--ratings 需要至少两个互不相同的选项，不能是 {words}。",
)
NO_RATINGS = Phrase(
    "No column is in the words {words}. The answers in the table are: {found}.",
    "没有哪一列的选项是 {words}。表中的选项有：{found}。",
)
NOT_MARKS = Phrase(
    "Column {column} holds no marks. List its words from the lowest with --ratings.",
    "“{column}”列不是分值。请用 --ratings 从低到高列出其选项。",
)
NO_PROFILE = Phrase(
    "--profile takes a column of numbers, or one with 2 to {most} kinds, and {column} is neither.",
    "--profile 需要数值列，或有 2 至 {most} 种取值的分类列，“{column}”两者都不是。",
)
