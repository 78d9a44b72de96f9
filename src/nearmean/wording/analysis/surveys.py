"""A questionnaire's scores, and who is in each cluster."""

from nearmean.wording import Phrase

SCORES = Phrase("Scores and their reliability", "各维度的题项与信度")
SCORE, ITEMS, COUNT = Phrase("Score", "维度"), Phrase("Items", "题项"), Phrase("Number", "题数")
REVERSED = Phrase("{item} (R)", "{item}（反向）")
SCORES_NOTE = Phrase(
    "A score is the mean of the items answered, if that is at least half. α is over complete answers.",
    "维度得分取已答题项的均值（至少作答一半）；α 按全部作答的问卷计算。",
)

# Nobody told us which end of a scale is good, so these say only where the marks lie.
_HIGH, _MIDDLE = Phrase("Higher marks", "评分较高"), Phrase("Middle marks", "评分居中")
_LOW = Phrase("Lower marks", "评分较低")
_TOP, _BOTTOM = Phrase("Highest marks", "评分最高"), Phrase("Lowest marks", "评分最低")
TIERS = {
    2: (_HIGH, _LOW),
    3: (_HIGH, _MIDDLE, _LOW),
    4: (_TOP, _HIGH, _LOW, _BOTTOM),
    5: (_TOP, _HIGH, _MIDDLE, _LOW, _BOTTOM),
}
TIER = Phrase("Marks in place {number}", "评分第{number}位")
HIGH_THROUGHOUT = Phrase("Higher marks throughout", "各题评分均较高")
LOW_THROUGHOUT = Phrase("Lower marks throughout", "各题评分均较低")

PROFILE = Phrase("Who is in each cluster", "各类在其他变量上的差异")
MEAN_AND_SD = Phrase("mean ± SD", "均值 ± 标准差")
STATISTIC, EFFECT = Phrase("χ² or F", "χ² 或 F"), Phrase("V or η²", "V 或 η²")
PROFILE_NOTE = Phrase(
    "These {@variables} took no part in the clustering. A category has counts, with the share of each "
    "cluster, Pearson's χ² and Cramér's V; a number has a one-way ANOVA and η².{sample}",
    "这些{@变量}未参与聚类。分类变量列出频数及其在类内的占比，采用 Pearson χ² 检验和 Cramér's V；数值变量采用"
    "单因素方差分析和 η²。{sample}",
)
ON_SAMPLE = Phrase(" They are taken from a sample of {rows:,} {@rows}.", "以上依据 {rows:,} 个抽样{@样本}。")
CHI_SQUARED = Phrase(
    "χ²({df:g}) = {statistic:,.2f}, p {p}, V = {effect:.2f}{rough}",
    "χ²({df:g}) = {statistic:,.2f}，p {p}，V = {effect:.2f}{rough}",
)
ROUGH = Phrase(
    "; p is rough, as many expected counts are under 5", "；期望频数小于 5 的格子较多，p 值仅供参考"
)
ANOVA = Phrase(
    "F({df:g}, {within_df:.0f}) = {statistic:,.2f}, p {p}, η² = {effect:.2f}",
    "F({df:g}, {within_df:.0f}) = {statistic:,.2f}，p {p}，η² = {effect:.2f}",
)
LEVEL_DIFFERS = Phrase(
    "The clusters differ in {column} ({test}): {level} makes up {high} of cluster {most} and {low} of "
    "cluster {least}.",
    "各类的“{column}”有显著差异（{test}）：“{level}”在第{most}类占 {high}，在第{least}类占 {low}。",
)
MEAN_DIFFERS = Phrase(
    "The clusters differ in {column} ({test}): its mean is {high} in cluster {most} and {low} in "
    "cluster {least}.",
    "各类的“{column}”有显著差异（{test}）：第{most}类的均值为 {high}，第{least}类为 {low}。",
)
NO_DIFFERENCE = Phrase(
    "The clusters do not differ significantly in {column} ({test}).", "各类的“{column}”无显著差异（{test}）。"
)
