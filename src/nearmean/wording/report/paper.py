"""The text of the Word file, which reads as a section of a paper. `{figure}` and `{table}` are references."""

from nearmean.wording import Phrase, evidence

TITLE = Phrase("K-means cluster analysis", "K 均值聚类分析")
HEADINGS = {
    "data": Phrase("Data and preparation", "数据与预处理"),
    "method": Phrase("Method", "分析方法"),
    "k": Phrase("Choice of the number of clusters", "类数的确定"),
    "results": Phrase("Results", "聚类结果"),
    "robustness": Phrase("Robustness", "稳健性检验"),
    "conclusion": Phrase("Conclusion", "结论"),
    "references": Phrase("References", "参考文献"),
    "appendix": Phrase("Appendix", "附录"),
}
PARTITION = Phrase("The partition", "分类结果")
CHARACTER = Phrase("What characterises each cluster", "各类的特征")
DRIVERS = Phrase("Important {@columns} and rules", "{@变量}的重要性与判别规则")
RULES = Phrase("Rules", "判别规则")
CITATION = Phrase(" ({author_year})", "[{number}]")
CITATION_INSIDE = Phrase("; {author_year}", "[{number}]")
FIGURE = Phrase("Figure {number}", "图 {number}")
TABLE = Phrase("Table {number}", "表 {number}")

FROM_FILE = Phrase("The data are from {source}.", "数据取自 {source}。")
FROM_SHEET = Phrase("The data are from sheet {sheet} of {source}.", "数据取自 {source} 的工作表“{sheet}”。")
SAMPLE = Phrase(
    "The analysis covers {rows:,} {@rows} of {columns}: {names}.",
    "参与分析的{@样本}共 {rows:,} 个，聚类依据 {columns}：{names}。",
)
VECTORS = Phrase(
    "The analysis covers {rows:,} {@rows}, each a vector of {length:,} numbers.",
    "参与分析的{@样本}共 {rows:,} 个，每个{@样本}为一个 {length:,} 维向量。",
)

K_MEANS = Phrase("k-means clustering{@cite}", "K 均值聚类{@cite}")
METHOD = Phrase(
    "The {@rows} were grouped by {method}. {figure} shows the procedure, whose steps are defined below.",
    "本文采用 {method}对{@样本}进行分类，流程如{figure} 所示，各步骤说明如下。",
)

CALINSKI_HARABASZ = Phrase("the Calinski–Harabasz index (CH{@cite inside})", "CH 指数{@cite}")
DAVIES_BOULDIN = Phrase("the Davies–Bouldin index (DB{@cite inside})", "DB 指数{@cite}")
GAP = Phrase("the gap statistic{@cite}", "Gap 统计量{@cite}")
BOOTSTRAP = Phrase("bootstrap stability{@cite}", "自助法稳定性{@cite}")
COMPARED = Phrase(
    "Partitions with k = {ks} were compared. For reference, {table} gives their SSE, the mean silhouette, "
    "{indices}, and {figure} plots these against k.",
    "对 k = {ks} 分别聚类，并计算类内平方和、平均轮廓系数、{indices}以供参考，"
    "各指标的数值见{table}，随 k 的变化见{figure}。",
)
PEAKS = Phrase(
    "The silhouette is highest at k = {silhouette} and CH at k = {ch}, and DB is lowest at k = {db}.",
    "轮廓系数在 k = {silhouette} 时最大，CH 指数在 k = {ch} 时最大，DB 指数在 k = {db} 时最小。",
)
PEAKS_AGREE = Phrase(
    "The silhouette, CH and DB are all best at k = {k}.", "轮廓系数、CH 指数和 DB 指数均在 k = {k} 时最优。"
)
K_GIVEN = Phrase(
    "The number of clusters was set in advance at k = {k}, and not chosen from the data.",
    "类数事先给定为 k = {k}，未依据数据选择。",
)

MEMBERS_TITLE = Phrase("The clusters and their members", "各类的规模与成员")
MEMBERS = Phrase("Members", "成员")
TYPICAL_MEMBERS = Phrase("Most typical members", "典型成员")
MEMBERS_NOTE = Phrase(
    "Members are in order of distance from their centre.", "成员按到类中心的距离由近到远排列。"
)
MEMBERS_BY_LINE = Phrase("Numbers are those of their lines in the source.", "数字为{@样本}在原表中的行号。")
SEE_MEMBERS = Phrase("{table} gives the size and the members of each cluster.", "各类的规模与成员见{table}。")
LARGEST = Phrase(
    "Cluster {largest} is the largest, with {most} of the {@rows}, and cluster {smallest} the smallest, "
    "with {least}.",
    "其中第{largest}类最大，占 {most}；第{smallest}类最小，占 {least}。",
)
SEE_CLUSTERS = {
    "components": Phrase(
        "{figure} shows the {@rows} and the centres on the first two principal components.",
        "{figure} 给出了{@样本}及各类中心在前两个主成分上的分布。",
    ),
    "plane": Phrase(
        "{figure} shows the {@rows} and the centres in the plane of the two {@columns}.",
        "{figure} 给出了{@样本}及各类中心在两个{@变量}上的分布。",
    ),
    "strip": Phrase(
        "{figure} shows the {@rows} along the {@column}, with the cuts between clusters.",
        "{figure} 给出了{@样本}的分布及各类的分界点。",
    ),
}
SEE_DIFFERENCES = Phrase(
    "{table} gives each cluster's means and standard deviations with a one-way analysis of variance.",
    "{table} 列出了各类在每个{@变量}上的均值、标准差及单因素方差分析的结果。",
)
EFFECTS = Phrase(
    "The effect size η² runs from {least:.2f} ({weakest}) to {most:.2f} ({strongest}).",
    "效应量 η² 介于 {least:.2f}（“{weakest}”）与 {most:.2f}（“{strongest}”）之间。",
)
SEE_PROFILES = Phrase(
    "{figure} compares the standardised centres, by which the clusters can be described as follows.",
    "{figure} 对比了各类的标准化中心，据此可将各类的特征概括如下。",
)
PORTRAIT = Phrase("Cluster {number} ({name}) has {sentence}", "第{number}类（{name}）{sentence}")
SEE_IMPORTANCE = Phrase(
    "{figure} and {table} rank the {@columns} by their share of the sum of squares between the clusters.",
    "以各{@变量}的类间平方和所占的比例衡量其重要性，结果见{figure} 和{table}。",
)
SEE_RULES = Phrase(
    "{table} describes each cluster by a few thresholds in {@original units}.",
    "为便于应用，{table} 用少数几个{@原始单位}下的阈值刻画各类。",
)

SEE_SILHOUETTE = Phrase(
    "{figure} shows each {@row}'s silhouette; the mean is {mean:.3f}.",
    "各{@样本}的轮廓系数见{figure}，其均值为 {mean:.3f}。",
)
NEGATIVE = Phrase("It is negative for {share} of them.", "系数为负的{@样本}占 {share}。")
NO_NEGATIVE = Phrase("None is negative.", "没有系数为负的{@样本}。")
RESAMPLED = Phrase(
    "In a check of {bootstrap} with {resamples} resamples, {@a row} stayed with its cluster {mean:.1%} of "
    "the time.",
    "以 {resamples} 次重抽样检验{bootstrap}，{@样本}仍归原类的比例平均为 {mean:.1%}。",
)
ARI = Phrase("the adjusted Rand index (ARI{@cite inside})", "调整兰德指数（ARI）{@cite}")
SEE_SENSITIVITY = Phrase(
    "The analysis was repeated with one choice changed at a time, and each result was compared with the "
    "reported one by {ari}; see {table}.",
    "每次变动一项设定后重新聚类，并以{ari}衡量其与原结果的一致程度，结果见{table}。",
)

SIZED = Phrase("{name} ({share})", "“{name}”（{share}）")
CONCLUSION = Phrase(
    "K-means divides the {rows:,} {@rows} into {k} clusters, which account for {explained:.1%} of the "
    "variance: {clusters}.",
    "K 均值聚类将 {rows:,} 个{@样本}分为 {k} 类，可解释总变异的 {explained:.1%}，各类依次为{clusters}。",
)
SEMICOLON = Phrase("{first}; {second}", "{first}、{second}")
MAINLY = Phrase("They differ most in {names}.", "各类的差异主要体现在{names}上。")
QUOTED = Phrase("{name}", "“{name}”")
NATURE = {
    "clear": Phrase("The data support reading them as distinct types.", "各类界限分明，可视为不同的类型。"),
    "weak": Phrase(
        "The clusters overlap in part, and are better read as tendencies than as distinct types.",
        "各类之间有所重叠，宜视为不同的倾向，而非截然不同的类型。",
    ),
    "none": Phrase(
        "The data do not show them to be distinct types.",
        "该分类仅是对数据的概括，不宜视为截然不同的类型。",
    ),
}
# What each finding on robustness comes to. It has the finding's values.
UPSHOTS = {
    evidence.FIRM: Phrase(
        "The result held in all {count} sensitivity checks.", "该结果在 {count} 项敏感性检验中均保持稳定。"
    ),
    evidence.NOT_FIRM: Phrase(
        "The result held in {held} of {count} sensitivity checks, so it depends in part on the choices made.",
        "该结果在 {count} 项敏感性检验中有 {held} 项保持稳定，在一定程度上依赖于分析设定。",
    ),
    evidence.SOME_RECOVERED: Phrase("The findings are safest for {firm}.", "其中关于{firm}的结论最为可靠。"),
    evidence.VERDICT_TURNS: Phrase(
        "Other choices can change the number of groups or their clarity.",
        "改变设定后，类数或分组的清晰程度可能有所不同。",
    ),
}
OPTIMAL = Phrase(
    "For this number of clusters, the partition is provably optimal to within 0.01%.",
    "在该类数下，所得划分经证明为全局最优（误差不超过 0.01%）。",
)

READING = Phrase("How the file was read, and remarks on the run", "文件的读取方式及运行提示")
STEP = Phrase("Decision or remark", "处理或提示")
OPTION = Phrase("Option", "相关选项")
SEE_FURTHER = {
    "levels": Phrase(
        "{table} gives each cluster's commonest levels.", "{table} 为各类中分类{@变量}最常见的取值。"
    ),
    "disagreeing": Phrase(
        "{table} lists the {@rows} that disagree with their class.", "{table} 列出与已知类别不一致的{@样本}。"
    ),
    "reading": Phrase(
        "{table} records how the file was read, with the option that changes each decision.",
        "{table} 记录了文件的读取方式，以及可改变各项处理的选项。",
    ),
    "centres": Phrase(
        "{table} gives the final centres beside the overall means.", "{table} 为最终聚类中心及总体均值。"
    ),
    "categories": Phrase(
        "{table} counts each cluster's members by the categories that took no part.",
        "{table} 为未参与聚类的分类{@变量}在各类中的分布。",
    ),
    "centre_distances": Phrase(
        "{table} gives the distances between the centres.", "{table} 为各类中心之间的距离。"
    ),
    "initial_centres": Phrase("{table} gives the centres at the start.", "{table} 为初始聚类中心。"),
    "history": Phrase(
        "{table} follows the SSE and the centres' moves step by step.",
        "{table} 为各步迭代的类内平方和及中心的移动距离。",
    ),
    "data": Phrase("{figure} shows the {@rows} before clustering.", "{figure} 为聚类前的{@样本}分布。"),
    "iterations": Phrase(
        "{figure} shows how the clusters formed.", "{figure} 展示了各类在迭代中形成的过程。"
    ),
}
