"""Names and descriptions of clusters, rows, steps and axes."""

from nearmean.wording import Phrase

LABEL = Phrase("Cluster {number}: {name}", "第{number}类：{name}")
ALL_ROWS = Phrase("All {@rows}", "全部{@样本}")
_HIGH, _MIDDLE, _LOW = Phrase("High", "高水平"), Phrase("Middle", "中等水平"), Phrase("Low", "低水平")
_UPPER, _LOWER = Phrase("Upper middle", "较高水平"), Phrase("Lower middle", "较低水平")
TIERS = {
    2: (_HIGH, _LOW),
    3: (_HIGH, _MIDDLE, _LOW),
    4: (_HIGH, _UPPER, _LOWER, _LOW),
    5: (_HIGH, _UPPER, _MIDDLE, _LOWER, _LOW),
}
TIER = Phrase("Tier {number}", "第{number}梯队")
HIGH = Phrase("high {column}", "{column}偏高")
LOW = Phrase("low {column}", "{column}偏低")
MANY = Phrase("many {column}", HIGH.zh)
FEW = Phrase("few {column}", LOW.zh)
MORE = Phrase("more {column}", "{column}比重偏高")
LESS = Phrase("less {column}", "{column}比重偏低")
TRAITS = Phrase("{traits:commas}", "{traits}")
HIGHER = Phrase("higher {column}", "{column}相对较高")
LOWER = Phrase("lower {column}", "{column}相对较低")
HIGH_THROUGHOUT = Phrase("High throughout", "各项均偏高")
LOW_THROUGHOUT = Phrase("Low throughout", "各项均偏低")
MIDDLING = Phrase("In between", "居中")
GIVEN = Phrase("{name}", "{name}")
LIKE = Phrase("Like {row}", "以{row}为代表")
UNSEEN = Phrase("Too small for the sample", "未被抽中的小类")
COMPASS = (
    Phrase("North", "北部"),
    Phrase("North-east", "东北部"),
    Phrase("East", "东部"),
    Phrase("South-east", "东南部"),
    Phrase("South", "南部"),
    Phrase("South-west", "西南部"),
    Phrase("West", "西部"),
    Phrase("North-west", "西北部"),
)
CENTRAL = Phrase("Central", "中部")
SO_FAR = Phrase("{direction}, {kilometres} km out", "{direction}（距中心 {kilometres} 千米）")

ROWS = Phrase("{size:,} {@rows} ({share})", "共 {size:,} 个{@样本}（{share}）")
ONE_ROW = Phrase("1 {@row} ({share})", "仅 1 个{@样本}（{share}）")
MEAN_OF = Phrase(
    "{column} averages {value} (overall {overall})", "“{column}”均值为 {value}（总体 {overall}）"
)
SHARE_OF = Phrase(
    "{column} takes {value} of {@a row}'s total (overall {overall})",
    "“{column}”平均占比为 {value}（总体 {overall}）",
)
BOTH = Phrase("{first} and {second}", "{first}，{second}")
SENTENCE = Phrase("{rows}: {facts}.", "{rows}：{facts}。")
ONLY_SIZE = Phrase("{rows}.", "{rows}。")
BY_TYPICAL = Phrase("{rows}; the most typical: {typical}.", "{rows}，典型{@样本}：{typical}。")
PLACE = Phrase(
    "{rows} within {radius} km of latitude {latitude:.4f}, longitude {longitude:.4f}.",
    "{rows}，中心位于纬度 {latitude:.4f}、经度 {longitude:.4f}，半径 {radius} 千米。",
)
ABOVE = Phrase("{rows}, above the mean in {columns}: {facts}.", "{rows}，{columns}高于总体均值；{facts}。")
BELOW = Phrase("{rows}, below the mean in {columns}: {facts}.", "{rows}，{columns}低于总体均值；{facts}。")
EVERY_COLUMN = Phrase("all {columns} {@columns}", "{columns} 个{@变量}均")
MOST_COLUMNS = Phrase("{count} of {columns} {@columns}", "{columns} 个{@变量}中有 {count} 个")

ALL = Phrase("{names:commas}", "{names}")
SOME = Phrase("{names:commas} and {more:,} more", "{names} 等 {total:,} 个")
ROW_NUMBER = Phrase("row {numbers}", "原表第 {numbers} 行")
ROW_NUMBERS = Phrase("rows {numbers}", "原表第 {numbers} 行")

STEP_START = Phrase("Start", "初始")
STEP_LLOYD = Phrase("Iteration {number}", "第 {number} 次迭代")
STEP_SEARCH = Phrase("Search", "搜索")
STEP_ASSIGN = Phrase("Final assignment", "最终归类")

COMPONENT = Phrase(
    "Component {number} ({share:.1%} of variance)", "第{number}主成分（方差贡献率 {share:.1%}）"
)
SCALED_AXIS = Phrase("{column} (scaled)", "{column}（变换后）")
