"""The tables and the findings that back a result: differences, importance, rules, sensitivity and proof."""

from nearmean.wording import Phrase

DIFFERENCES = Phrase("Mean ± SD of each cluster, with analysis of variance", "各类的均值 ± 标准差及方差分析")
DIFFERENCES_NOTE = Phrase(
    "η² is the share of {@a column}'s variance that lies between the clusters. {caveat}",
    "η² 为效应量，即该{@变量}的总变异中类间变异所占的比例。{caveat}",
)

IMPORTANCE = Phrase("Importance of the {@columns}", "各{@变量}的重要性")
SHARE = Phrase("Importance (%)", "贡献率（%）")
CUMULATIVE = Phrase("Cumulative (%)", "累计贡献率（%）")
IMPORTANCE_NOTE = Phrase(
    "Importance is {@a column}'s share of the sum of squares between the clusters, once the {@columns} "
    "are scaled.",
    "贡献率为标准化后该{@变量}的类间平方和占全部类间平方和的比例。",
)
WITH_SHARE = Phrase("{column} ({share:.1%})", "“{column}”（{share:.1%}）")
LEADING = Phrase(
    "The clusters are set apart most by {leading}, and least by {last}.",
    "对分类贡献最大的是{leading}，最小的是{last}。",
)
EVEN = Phrase("No one {@column} dominates.", "各{@变量}的贡献较为分散，分类并非由个别{@变量}主导。")
DOMINANT = Phrase("One {@column} makes most of the partition.", "分类主要由单个{@变量}决定。")

RULES = Phrase("Threshold rules for the clusters", "各类的判别规则")
RULE = Phrase("Rule", "判别规则")
PRECISION = Phrase("Precision (%)", "精确率（%）")
RECALL = Phrase("Recall (%)", "召回率（%）")
RULES_NOTE = Phrase(
    "Thresholds are in {@original units}. Precision is the share of {@rows} meeting the rule that are in "
    "the cluster; recall is the share of the cluster that meets it. Both are measured on the {rows:,} "
    "{@rows} that the rules were drawn from, and may be lower on new ones.",
    "阈值按{@原始单位}列示。精确率为满足规则的{@样本}中属于该类的比例，召回率为该类{@样本}中满足规则的比例；"
    "二者均在提取规则所用的 {rows:,} 个{@样本}上计算，用于新{@样本}时可能偏低。",
)
AND = Phrase("{first} and {second}", "{first} 且 {second}")
RULES_EXACT = Phrase("Each rule picks out exactly its cluster.", "各规则均能无误地识别相应的类。")
RULES_ROUGH = Phrase(
    "Every rule has a precision of at least {precision:.1%} and a recall of at least {recall:.1%}.",
    "各规则的精确率不低于 {precision:.1%}，召回率不低于 {recall:.1%}。",
)

SENSITIVITY = Phrase("Sensitivity of the partition", "聚类结果的敏感性分析")
CHANGE = Phrase("Change", "设定变动")
MOVED = Phrase("{@Rows} moved", "改变类别数")
MOVED_ROWS = Phrase("{@Rows} that change sides", "改变类别的{@样本}")
VERDICT = Phrase("Best k (grouping)", "重选 k（分组）")
STRUCTURES = {
    "clear": Phrase("{k} (clear)", "{k}（清晰）"),
    "weak": Phrase("{k} (weak)", "{k}（较弱）"),
    "none": Phrase("{k} (none)", "{k}（不明显）"),
}
DROPPING = Phrase("dropping {column}", "去掉“{column}”")
SCALING = {
    "z": Phrase("using z-scores", "改用 Z 分数标准化"),
    "none": Phrase("using {@original units}", "不作标准化"),
    "minmax": Phrase("using min–max scaling", "改用极差标准化"),
    "robust": Phrase("using robust scaling", "改用稳健标准化"),
    "log": Phrase("using logarithms", "改用对数变换"),
    "within": Phrase("using the spread within clusters", "改按类内离散程度度量距离"),
    "clr": Phrase("using centred log-ratios", "改用中心对数比变换"),
}
OTHER_K = Phrase("taking k = {k}", "改取 k = {k}")
OUTLIERS = {
    "kept": Phrase("keeping the outliers", "保留离群{@样本}"),
    "removed": Phrase("removing the outliers", "剔除离群{@样本}"),
}
SENSITIVITY_NOTE = Phrase(
    "ARI is the adjusted Rand index with the reported partition: 1 if they are the same, about 0 by chance. "
    "Where k changes, a cluster that is only split or joined moves no {@row}.{verdict}{columns}{sample}",
    "ARI 为与原结果之间的调整兰德指数，完全一致时为 1，随机划分时约为 0。类数变动时，"
    "整类的拆分或合并不计为改变类别。{verdict}{columns}{sample}",
)
VERDICT_NOTE = Phrase(
    " The last column gives the k that would then be chosen, and how plain its groups are.",
    "末列为该设定下重新选出的类数及其分组的清晰程度。",
)
SOME_DROPPED = Phrase(
    " Only the {count} most important {@columns} were dropped.", "仅对最重要的 {count} 个{@变量}作了检验。"
)
ON_SAMPLE = Phrase(" The fits are to a sample of {rows:,} {@rows}.", "各项检验基于 {rows:,} 个抽样{@样本}。")

WITH_ARI = Phrase("{change} (ARI {ari:.2f})", "{change}（ARI = {ari:.2f}）")
FIRM = Phrase(
    "The partition is firm: in {count} of {count} checks with the same k it stays nearly the same "
    "(the lowest ARI is {least:.2f}).",
    "分类结果稳健：在类数不变的 {count} 项检验中均基本保持不变（ARI 最低为 {least:.2f}）。",
)
NOT_FIRM = Phrase(
    "The partition stays nearly the same (ARI ≥ {firm:.2f}) in {held} of {count} checks with the same k; it "
    "changes most on {changes}.",
    "在类数不变的 {count} 项检验中，有 {held} 项的分类结果基本不变（ARI ≥ {firm:.2f}）；"
    "结果对{changes}最为敏感。",
)
ALL_RECOVERED = Phrase("Every cluster reappears in each of them.", "各类在每项检验中均能重现。")
SOME_RECOVERED = Phrase(
    "What is said of {firm} holds throughout; what is said of {frail} depends on these choices.",
    "{firm}在每项检验中均能重现，结论可靠；{frail}则随设定而变，解释时宜谨慎。",
)
NONE_RECOVERED = Phrase(
    "No cluster reappears in all of them; the firmest is cluster {number}, which reappears in {held}.",
    "没有哪一类在全部检验中均能重现，其中第{number}类最为稳定（重现 {held} 次）。",
)
CLUSTERS = Phrase("clusters {numbers}", "第{numbers}类")
CLUSTER = Phrase("cluster {numbers}", "第{numbers}类")
MOVERS = Phrase(
    "Of the {@rows}, {share:.1%} never change cluster; those that change most often are {rows}.",
    "{share:.1%} 的{@样本}始终不改变类别，最易改变类别的是{rows}。",
)
VERDICT_FIRM = Phrase(
    "Choosing k afresh under these changes gives the same k and the same verdict on natural groups.",
    "在变动后的设定下重新选择类数，所得类数及对自然分组的判断均不变。",
)
VERDICT_NONE = Phrase(
    "Choosing k afresh under these changes finds no natural groups either.",
    "在变动后的设定下重新选择类数，同样未见自然分组。",
)
VERDICT_TURNS = Phrase(
    "When k is chosen afresh, the number of groups or their clarity differs in {turned} of {count} checks; "
    "for example, {changes}.",
    "重新选择类数时，{count} 项检验中有 {turned} 项改变了类数或对自然分组的判断，如{changes}。",
)
THEN = {
    "clear": Phrase("{change} gives {k} clear groups", "{change}时得到 {k} 个清晰的类"),
    "weak": Phrase("{change} gives {k} weak groups", "{change}时得到 {k} 个界限较弱的类"),
    "none": Phrase("{change} shows no natural groups", "{change}时未见自然分组"),
}

OPTIMAL = Phrase("No partition into {k} clusters has a lower SSE.", "不存在类内平方和更小的 {k} 类划分。")
RELAXATION = Phrase("A linear programming relaxation{@cite}", "线性规划松弛{@cite}")
BOUND = Phrase(
    "{method} proves that no partition of these {rows:,} {@rows} into {k} clusters has an SSE below {bound}.",
    "由{method}可以证明，将这 {rows:,} 个{@样本}分为 {k} 类时，类内平方和不可能低于 {bound}。",
)
PROVEN = Phrase(
    "This partition, with {sse}, is therefore the global optimum to within {gap}.",
    "所得划分的类内平方和为 {sse}，故在 {gap} 的误差内已是全局最优解。",
)
WITHIN = Phrase(
    "This partition has {sse}, which no other can lower by more than {gap}.",
    "所得划分的类内平方和为 {sse}，任何其他划分至多使其再降低 {gap}。",
)
BETTER = Phrase("It is not the best: a search finds one with {sse}.", "该划分并非最优，经搜索可降至 {sse}。")
PROOF = Phrase("Optimality", "最优性证明")
PROOF_HEADER = (Phrase("Lower bound", "下界"), Phrase("Gap (%)", "差距（%）"))
PROVING = Phrase("Proving the optimum", "正在证明最优性")
TOO_LARGE_TO_PROVE = Phrase(
    "--prove takes up to {most:,} rows, and this table has {rows:,}.",
    "--prove 最多支持 {most:,} 个样本，本表有 {rows:,} 个。",
)
NOT_COVERED = Phrase("The bound of --prove does not cover {option}.", "--prove 所用的下界不适用于 {option}。")
BLANKS_NOT_COVERED = Phrase(
    "--prove needs every cell. Fill or drop the blanks with --missing.",
    "--prove 要求数据没有缺失值，请用 --missing 填补或剔除。",
)
