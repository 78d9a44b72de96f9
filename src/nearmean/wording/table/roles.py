"""The doubts about a column, a row or a cell, and the options that settle them."""

from nearmean.wording import Phrase

KEEP_HELP = Phrase(
    "Cluster these columns too, whatever they look like.", "这些列也参与聚类，不论其看似何种列。"
)
DROP_ROWS_HELP = Phrase("Leave out these rows, by their numbers in the file.", "排除这些行（按原表行号）。")
KEEP_ROWS_HELP = Phrase(
    "Keep these rows, by their numbers in the file, even if they look like totals.",
    "保留这些行（按原表行号），即使其疑似合计。",
)
NO_SUCH_ROW = Phrase(
    "The table has no row {row}. Rows go by their numbers in the file, where titles and headers count too.",
    "表中没有行号为“{row}”的数据行。行号以原文件为准，标题和表头也计在内。",
)
DROPPED_ROWS = Phrase(
    "Left out as asked: {items}{@option}.",
    "按要求排除 {count:,} 行：{items}{@option}。",
    option="--drop-rows",
    formal="The analysis left out {items}.",
)
MOSTLY_TEXT = Phrase(
    "The table is mostly free text, in column {column}, and k-means groups numbers. To group the texts, "
    "turn them into vectors first. To group by {columns} alone, ask for that{@option}.",
    "该表主要是“{column}”列的自由文本，而 k 均值聚类处理的是数值。要对文本聚类，请先将其转为向量；"
    "若只想按 {columns} 聚类，请明确指定{@option}。",
    option="--columns",
)

DOUBTS = Phrase("Please check", "请先核对")
MORE_DOUBTS = Phrase("More doubts, listed in the JSON: {count:,}.", "另有 {count:,} 处存疑，见 JSON 输出。")
SUSPECTED = {
    "id": Phrase("an id, a code or an axis", "编号、代码或坐标轴"),
    "date": Phrase("a date", "日期"),
    "rank": Phrase("a rank", "名次"),
    "category": Phrase("codes for a category", "分类变量的代码"),
    "bookkeeping": Phrase("a survey's bookkeeping", "问卷系统的记录"),
    "weight": Phrase("a sampling weight", "抽样权重"),
    "sum": Phrase("a total of other columns", "其他列的合计"),
    "total": Phrase("a total or an average", "合计或平均"),
}
A_COLUMN = Phrase("Column {column}", "“{column}”列")
A_ROW = Phrase("Source row {lines}", "原表第 {lines} 行")
A_NAMED_ROW = Phrase("{name} (source row {lines})", "{name}（原表第 {lines} 行）")
KEPT = Phrase(
    "{subject} was clustered, but may be {suspected}{@option}.",
    "{subject}已参与聚类，但可能是{suspected}{@option}。",
    option="{other}",
)
DECISIVE = Phrase(
    "{subject} decides a cluster almost alone, but may be {suspected}{@option}.",
    "{subject}对分类起了决定作用，但可能是{suspected}{@option}。",
    option="{other}",
)
LEFT_OUT = Phrase(
    "{subject} was left out as {suspected}, but may be data to cluster{@option}.",
    "{subject}被视为{suspected}而未参与聚类，但也可能是观测数据{@option}。",
    option="{other}",
)
MISTYPED = Phrase(
    "{subject} has {value} in {column}, where the rows most like it have about {expected}. If that is a "
    "typing error, correct it or leave the row out{@option}.",
    "{subject}的“{column}”为 {value}，而与其最相近的各行约为 {expected}。"
    "若系录入错误，请更正或排除该行{@option}。",
    option="--drop-rows {line}",
)
OPPOSED = Phrase(
    "{item} runs against the rest of {name}. If it is worded the other way round, reverse it{@option}.",
    "“{item}”与“{name}”的其余题项负相关。若为反向题，请反向计分{@option}。",
    option="--reverse {typed}",
)
UNRELIABLE = Phrase(
    "The items of {name} hardly agree (Cronbach's α = {alpha:.2f}), so their mean says little. Check which "
    "belong together{@option}.",
    "“{name}”各题项的一致性很低（Cronbach's α = {alpha:.2f}），其均值意义有限，请核对题项的归属{@option}。",
    option="--score",
)
ASK = Phrase("{doubt} Should it be clustered?", "{doubt}是否让它参与聚类？")
