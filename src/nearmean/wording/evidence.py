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
QUOTED = Phrase("{name}", "“{name}”")
LEADING = Phrase(
    "Of the sum of squares between the clusters, after scaling, the most comes from {leading}.",
    "按标准化后类间平方和中所占的比例，对分类贡献最大的是{leading}。",
)
EVEN = Phrase(
    "The {@columns} contribute about equally to the sum of squares between the clusters: after scaling, the "
    "largest share is {most}.",
    "各{@变量}对分类的贡献大体相当，在标准化后的类间平方和中所占比例最高为 {most}。",
)
DOMINANT = Phrase("The partition thus rests mainly on {names}.", "可见分类主要由{names}决定。")
RESTS_ON = Phrase(
    "Cluster {number} stands apart mainly in {names}.", "第{number}类主要因{names}而区别于其他各类。"
)

RULES = Phrase("Threshold rules for the clusters", "各类的分类规则")
RULE = Phrase("Rule", "分类规则")
PRECISION = Phrase("Precision (%)", "精确率（%）")
RECALL = Phrase("Recall (%)", "召回率（%）")
RULES_NOTE = Phrase(
    "Thresholds are in {@original units}. Precision is the share of {@rows} meeting the rule that are in "
    "the cluster; recall is the share of the cluster that meets it. Both are measured on the {rows:,} "
    "{@rows} that the rules were drawn from, and may be lower on new ones.",
    "阈值按{@原始单位}列示。精确率为满足规则的{@样本}中属于该类的比例，召回率为该类{@样本}中满足规则的比例；"
    "二者均在提取规则所用的 {rows:,} 个{@样本}上计算，用于新{@样本}时可能偏低。",
)
CONDITION = Phrase("{before}{column} {after}", "{before}{column} {after}")
AND = Phrase("{first} and {second}", "{first} 且 {second}")
RULES_EXACT = Phrase("Each rule picks out exactly its cluster.", "各规则均能无误地识别相应的类。")
RULES_ROUGH = Phrase(
    "Every rule has a precision of at least {precision:.1%} and a recall of at least {recall:.1%}.",
    "各规则的精确率不低于 {precision:.1%}，召回率不低于 {recall:.1%}。",
)

SENSITIVITY = Phrase("Sensitivity of the partition", "聚类结果的敏感性分析")
CHANGE = Phrase("Change", "设定变动")
MOVED = Phrase("{@Rows} moved", "改变类别的{@样本}数")
MOVED_ROWS = Phrase("{@Rows} that change sides", "改变类别的{@样本}")
VERDICT = Phrase("k chosen afresh", "重新选择类数")
STRUCTURES = {
    "clear": Phrase("{k} clear groups", "{k} 类，界限清晰"),
    "weak": Phrase("{k} weak groups", "{k} 类，界限较弱"),
    "none": Phrase("no natural groups", "未见自然分组"),
}
DROPPING = Phrase("dropping {column}", "剔除“{column}”")
SCALING = {
    "z": Phrase("using plain z-scores alone", "仅作 Z 分数标准化"),
    "none": Phrase("using {@original units}", "不作标准化"),
    "minmax": Phrase("using min–max scaling", "改用极差标准化"),
    "robust": Phrase("scaling by median and interquartile range", "改按中位数和四分位距标准化"),
    "log": Phrase("using logarithms", "改用对数变换"),
    "clr": Phrase("using centred log-ratios", "改用中心对数比变换"),
}
OTHER_K = Phrase("taking k = {k}", "改取 k = {k}")
OUTLIERS = {
    "kept": Phrase("keeping the outliers", "保留离群{@样本}"),
    "removed": Phrase("removing the outliers", "剔除离群{@样本}"),
}
SENSITIVITY_NOTE = Phrase(
    "ARI is the adjusted Rand index with the reported partition: 1 if they are the same, about 0 by chance. "
    "Where k changes, a cluster that is only split or joined moves no {@row}. The judgement counts each "
    "scaling, the outliers, and the worst dropped {@column} of four or more.{verdict}{columns}{sample}",
    "ARI 为与原结果之间的调整兰德指数，完全一致时为 1，随机划分时约为 0。类数变动时，"
    "整类的拆分或合并不计为改变类别。稳健性的判定计入各种标准化方式、离群{@样本}的处理，"
    "以及{@变量}不少于 4 个时去掉{@变量}的最不利情形。{verdict}{columns}{sample}",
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
MOVED_SHARE = Phrase("Moved (%)", "改变类别（%）")
OUTCOME = Phrase("Outcome", "判定")
HOLDS = {True: Phrase("holds", "基本不变"), False: Phrase("changes", "明显改变")}
CHECKS_NOTE = Phrase(
    "The ARI is 1 for the same partition and about 0 by chance; a check holds from {holding:.2f}.{worst}"
    "{sample}",
    "ARI 在两种划分完全一致时为 1，随机划分时约为 0；达到 {holding:.2f} 即判为基本不变。{worst}{sample}",
)
WORST_OF_ALL = Phrase(
    " Each {@column} was dropped in turn; the worst case is shown, and counts as one check.",
    "各{@变量}逐一剔除后，只列出影响最大的一种情形，计为一项检验。",
)
WORST_OF_SOME = Phrase(
    " The {count} most important {@columns} were dropped in turn; the worst case is shown, and counts as "
    "one check.",
    "贡献最大的 {count} 个{@变量}逐一剔除后，只列出影响最大的一种情形，计为一项检验。",
)
UPSHOTS = {
    "firm": Phrase("The partition is firm: {grounds}.", "分类结果稳健：{grounds}。"),
    "fragile": Phrase("The partition is fragile: {grounds}.", "分类结果不够稳健：{grounds}。"),
    "failed": Phrase(
        "The analysis failed to find a reliable partition: {grounds}.",
        "本次分析未能得到可靠的分类：{grounds}。",
    ),
}
GROUNDS = Phrase("{first}; {second}", "{first}，{second}")
IN_DOUBT = Phrase("it may come from a fault in the data", "结果可能源于数据本身的问题")
ALL_STABLE = Phrase("every cluster is stable under resampling", "各类在重抽样下均保持稳定")
UNSTABLE = Phrase("resampling only partly recovers {clusters}", "{clusters}在重抽样下未达到稳定标准")
UNRELIABLE = Phrase("resampling often fails to recover {clusters}", "{clusters}在重抽样下难以重现")
HELD = Phrase(
    "the result holds in {held} of {count} sensitivity checks",
    "{count} 项敏感性检验中有 {held} 项结果基本不变",
)
MISSED = Phrase(
    "the result changes in {misses} of {count} sensitivity checks",
    "{count} 项敏感性检验中有 {misses} 项结果明显改变",
)
ALL_HELD = Phrase("the result holds in every sensitivity check", "各项敏感性检验的结果均基本不变")
SPAN = Phrase("{low:.2f} to {high:.2f}", "{low:.2f}～{high:.2f}")
AT_LEAST = Phrase("{low:.2f} or more", "{low:.2f} 以上")
RESAMPLED = Phrase(
    "Over {resamples} bootstrap resamples{drawn}, the clusters were recovered with mean Jaccard indices of "
    "{span}{@cite}. A cluster counts as stable from {stable:.2f}, and as unreliable below {unreliable:.2f}.",
    "以自助法重抽样 {resamples} 次{drawn}并重新聚类，各类的平均 Jaccard 系数{@cite}为 {span}"
    "（达到 {stable:.2f} 视为稳定，低于 {unreliable:.2f} 视为不可靠）。",
)
WITH_JACCARD = Phrase("cluster {number} ({jaccard:.2f})", "第{number}类（{jaccard:.2f}）")
BELOW_RELIABLE = Phrase("This marks {clusters} as unreliable.", "{clusters}不可靠。")
SHORT_OF_STABLE = Phrase(
    "The index of {clusters} lies between the two thresholds.", "{clusters}未达到稳定标准。"
)
CHANGES_ON = Phrase(
    "Agreement fell below {holding:.2f} for {changes}.",
    "{changes}时，分类结果明显改变。",
)
DROPS_MISSED = Phrase(
    "Of the {count} {@columns} that were dropped in turn, {missed} changed the partition.",
    "逐一剔除的 {count} 个{@变量}中，有 {missed} 个使结果明显改变。",
)
TOO_WIDE = Phrase(
    "There are more {@variables} ({columns:,}) than {@observations} ({rows:,}), so clusters can arise by "
    "chance.",
    "{@变量}（{columns:,} 个）多于{@样本}（{rows:,} 个），所得分类可能出于偶然，宜先降维或扩大{@样本}规模。",
)
DEPENDENT = Phrase(
    "The {@variables} are linearly dependent, as when totals or means stand beside their parts: {count} "
    "could be computed from the rest, and what they measure counts more than once.",
    "{@变量}之间存在线性依赖（如总分或均分与其组成项并列），其中 {count} 个可由其余{@变量}算出，"
    "相应的内容被重复计入。",
)
CORRELATED = Phrase(
    "Some {@variables} are highly correlated, most of all {first} and {second} (r = {r}), which gives what "
    "they share more weight.",
    "部分{@变量}高度相关，以“{first}”与“{second}”为最（r = {r}），其共同信息的权重因而偏大。",
)
MOSTLY_MISSING = Phrase(
    "In cluster {number}, {column} is missing for {share} of the {@rows}, so its mean says little.",
    "第{number}类中有 {share} 的{@样本}缺失“{column}”，该均值的代表性有限。",
)
NEVER_CHANGES = Phrase("The lowest ARI in the checks is {least:.2f}.", "各项检验的 ARI 最低为 {least:.2f}。")
CLUSTERS = Phrase("clusters {numbers}", "第{numbers}类")
CLUSTER = Phrase("cluster {numbers}", "第{numbers}类")
MOVERS = Phrase(
    "Of the {@rows}, {share:.1%} keep their cluster in all these checks; those that move include {rows}.",
    "{share:.1%} 的{@样本}在这些检验中始终不改变类别，改变类别的包括{rows}。",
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
