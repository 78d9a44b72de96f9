"""The text of the Word file, which reads as a section of a paper. `{figure}` and `{table}` are references."""

from dataclasses import replace

from nearmean.wording import Phrase, Text, reading, remarks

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
CITATION = Phrase(" ({author_year})", "[{number}]")
CITATION_INSIDE = Phrase("; {author_year}", "[{number}]")
FIGURE = Phrase("Figure {number}", "图 {number}")
TABLE = Phrase("Table {number}", "表 {number}")

FROM_FILE = Phrase("The data are from {source}.", "数据取自 {source}。")
FROM_SHEET = Phrase("The data are from sheet {sheet} of {source}.", "数据取自 {source} 的工作表“{sheet}”。")
SAMPLE = Phrase(
    "The analysis covers {rows:,} {@rows} of {columns}{see}.",
    "参与分析的{@样本}共 {rows:,} 个，聚类依据 {columns}{see}。",
)
IN_TABLE = Phrase(" ({table})", "（见{table}）")
SOME_LISTED = Phrase(
    "{note} Of the {columns:,} {@columns}, {shown} are listed: those named in the text, and those "
    "that best tell the clusters apart.",
    "{note}表中为 {columns:,} 个{@变量}中的 {shown} 个，即正文提到的和最能区分各类的{@变量}。",
)
VECTORS = Phrase(
    "The analysis covers {rows:,} {@rows}, each a vector of {length:,} numbers.",
    "参与分析的{@样本}共 {rows:,} 个，每个{@样本}为一个 {length:,} 维向量。",
)

K_MEANS = Phrase("k-means clustering{@cite}", "K 均值聚类{@cite}")
METHOD = Phrase("The {@rows} were grouped by {method}.", "本文采用 {method}对{@样本}进行分类。")
SEARCHED = Phrase(
    "Since these iterations can stop at a local optimum, a search for a lower SSE was made as well.",
    "上述迭代可能止于局部最优，故另行搜索类内平方和更小的划分。",
)
SEE_APPENDIX = Phrase(
    "The analysis used nearmean {version}; the appendix gives the start, the seed and the search.",
    "全部计算由 nearmean {version} 完成，初始化方式、随机种子及计算过程见附录。",
)

SILHOUETTE = Phrase("the mean silhouette{@cite}", "平均轮廓系数{@cite}")
CALINSKI_HARABASZ = Phrase("the Calinski–Harabasz index (CH{@cite inside})", "CH 指数{@cite}")
DAVIES_BOULDIN = Phrase("the Davies–Bouldin index (DB{@cite inside})", "DB 指数{@cite}")
GAP = Phrase("the gap statistic{@cite}", "Gap 统计量{@cite}")
COMPARED = Phrase(
    "Partitions with k = {ks} were compared by the dips in density between adjacent clusters, along the line "
    "that best separates each pair, and by the elbow in the SSE.",
    "对 k = {ks} 分别聚类，沿最能区分相邻两类的方向考察其间是否存在低密度区域，并考察类内平方和有无拐点。",
)
FOR_REFERENCE = Phrase(
    "For reference, {table} gives {indices}; see also {figure}.",
    "另以{indices}作为参考（{table}、{figure}）。",
)
CRITERION = Phrase(
    "Dips and elbow are combined in nearmean's own index, which reads like a z score and indicates natural "
    "groups from {threshold:g}; for k = {k} it is {strength}.",
    "二者合成为 nearmean 自定义的分组证据指数（类似 z 值，达到 {threshold:g} 即认为存在自然分组），"
    "k = {k} 时为 {strength}。",
)
PEAKS = Phrase(
    "The silhouette is highest at k = {silhouette} and CH at k = {ch}, and DB is lowest at k = {db}.",
    "轮廓系数在 k = {silhouette} 时最大，CH 指数在 k = {ch} 时最大，DB 指数在 k = {db} 时最小。",
)
PEAKS_AGREE = Phrase(
    "The silhouette, CH and DB are all best at k = {k}.", "轮廓系数、CH 指数和 DB 指数均在 k = {k} 时最优。"
)
GAP_RULE = Phrase(
    "The gap statistic's one-standard-error rule gives k = {k}.",
    "按 Gap 统计量的一倍标准误准则，应取 k = {k}。",
)
GAP_OF_ONE = Phrase(
    "The gap statistic's one-standard-error rule gives k = 1, that is, no groups (its gap is {gap:.3f}).",
    "按 Gap 统计量的一倍标准误准则，应取 k = 1，即不分类（k = 1 时 Gap 值为 {gap:.3f}）。",
)
GAP_UNMET = Phrase(
    "The gap statistic's one-standard-error rule is not met in this range.",
    "Gap 统计量在此范围内未满足一倍标准误准则。",
)
K_GIVEN = Phrase(
    "The number of clusters was set in advance at k = {k}, and not chosen from the data.",
    "类数事先给定为 k = {k}，未依据数据选择。",
)

SOLUTION = Phrase(
    "The {k}-cluster solution accounts for {explained:.1%} of the total variance (SSE {sse}).",
    "{k} 类的划分可解释总变异的 {explained:.1%}（类内平方和 {sse}）。",
)
MIXED_SOLUTION = Phrase(
    "The {k}-cluster solution accounts for {own:.1%} of the variance of the scaled {@variables}, and for "
    "{explained:.1%} in the transformed space that was clustered (SSE {sse}).",
    "{k} 类的划分可解释标准化{@变量}总变异的 {own:.1%}；在实际用于聚类的变换空间中为 {explained:.1%}"
    "（类内平方和 {sse}）。",
)
FAR_ROWS = Phrase(
    "Outliers, whose distance from every centre passes Tukey's outer fence, were retained (n = {count:,}).",
    "有 {count:,} 个离群{@样本}（到各类中心的距离均超出 Tukey 外界限），已予保留。",
)
BARELY_APART = Phrase(
    "With a mean silhouette of {mean:.2f}, the clusters are barely separated.",
    "平均轮廓系数仅为 {mean:.2f}，类间界限不清。",
)
MEMBERS_TITLE = Phrase("The clusters and their members", "各类的规模与成员")
MEMBERS = Phrase("Members", "成员")
TYPICAL_MEMBERS = Phrase("Most typical members", "典型成员")
MEMBERS_NOTE = Phrase(
    "Members are in order of distance from their centre.", "成员按到类中心的距离由近到远排列。"
)
MEMBERS_BY_LINE = Phrase("Numbers are those of their lines in the source.", "数字为{@样本}在原表中的行号。")
SEE_PARTITION = Phrase(
    "{table} lists the clusters, and {figure} shows them.", "各类的概况见{table}，分布见{figure}。"
)
FOR_THE_RECORD = Phrase(
    "This partition fails the robustness checks below, and is described only for the record.",
    "以下划分未通过后文的稳健性检验，仅作记录。",
)
SEE_PROFILES = Phrase("{figure} compares the standardised centres.", "{figure} 对比了各类的标准化中心。")
PORTRAIT = Phrase("Cluster {number} ({name}) has {sentence}", "第{number}类（{name}）{sentence}")

MEAN_SILHOUETTE = Phrase(
    "For this partition, {silhouette} is {mean:.2f}.", "该划分的{silhouette}为 {mean:.2f}。"
)
ARI = Phrase("the adjusted Rand index (ARI{@cite inside})", "调整兰德指数（ARI）{@cite}")
SEE_SENSITIVITY = Phrase(
    "The analysis was repeated with one choice changed at a time, and each result was compared with the "
    "reported one by {ari}; see {table}.",
    "每次变动一项设定后重新聚类，并以{ari}衡量其与原结果的一致程度，结果见{table}。",
)

SIZED = Phrase("cluster {number} ({name}; {share})", "第{number}类“{name}”（{share}）")
CONCLUSION = Phrase("K-means identified {k} clusters: {clusters}.", "K 均值聚类得到 {k} 类：{clusters}。")
MANY_CONCLUDED = Phrase(
    "K-means identified {k} clusters, which hold {least} to {most} of the {@rows}.",
    "K 均值聚类得到 {k} 类，各类{@样本}占比为 {least}～{most}。",
)
NATURE = {
    "clear": Phrase("The data support reading them as distinct types.", "各类界限分明，可视为不同的类型。"),
    "weak": Phrase(
        "The data show groups, but between some of them the density dips only partly, so their boundaries "
        "are not sharp.",
        "数据存在分组，但部分类别之间的密度只是有所下降，界限并不分明。",
    ),
    "none": Phrase(
        "The data do not show them to be distinct types.",
        "该分类仅是对数据的概括，不宜视为截然不同的类型。",
    ),
}
WITH_CARE = Phrase(
    "Statements about the clusters should be made with that reservation.", "对各类的解释应有所保留。"
)
NO_TYPE = Phrase(
    "A single {@row} makes up {clusters}, which should not be read as a type.",
    "{clusters}仅含 1 个{@样本}，只是个案，不宜视为一种类型。",
)
NO_FINDINGS = Phrase(
    "The {k} clusters are one of several ways to cut these data, and should not be reported as findings.",
    "上述 {k} 类只是多种可能的划分之一，不宜作为研究结论。",
)

READING = Phrase("How the file was read", "文件的读取方式")
STEP = Phrase("Decision", "处理")
TO_CHECK = Phrase("To check: {doubt}", "待核对：{doubt}")
OPTION = Phrase("Option", "相关选项")
SEE = {
    "differences": Phrase(
        "{table} gives each cluster's means and standard deviations.", "{table} 列出各类的均值和标准差。"
    ),
    "centres": Phrase("{table} gives the clusters' means.", "{table} 列出各类的均值。"),
    "scores": Phrase("{table} gives the scales and their reliability.", "各量表的构成及信度见{table}。"),
    "components": Phrase("{table} gives the principal components.", "各主成分的方差贡献见{table}。"),
    "loadings": Phrase("{table} gives their loadings.", "主成分载荷见{table}。"),
    "profile": Phrase(
        "{table} compares the clusters on {@columns} that took no part.",
        "{table} 比较了各类在未参与聚类的{@变量}上的差异。",
    ),
    "rules": Phrase(
        "{table} describes the clusters by a few thresholds.", "{table} 用少数几个阈值刻画各类。"
    ),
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
    "categories": Phrase(
        "{table} counts each cluster's members by the categories that took no part.",
        "{table} 为未参与聚类的分类{@变量}在各类中的分布。",
    ),
    "initial_centres": Phrase("{table} gives the centres at the start.", "{table} 为初始聚类中心。"),
    "history": Phrase(
        "{table} follows the SSE and the centres' moves step by step.",
        "{table} 为各步迭代的类内平方和及中心的移动距离。",
    ),
}


def _fitted(en: str, zh: str) -> Phrase:
    return Phrase(
        f"Of the scalings that were compared, the within-cluster Mahalanobis distance{en} gave the strongest "
        "evidence of groups, and was adopted. As it is fitted to the clusters, the indices below are "
        "optimistic.",
        f"在所比较的几种尺度中，{zh}基于类内协方差的马氏距离给出的分组证据最强，故予采用；"
        "由于该距离依据分类结果估计，下文各指标偏于乐观。",
    )


# What a paper says in place of a remark to the user. It has the remark's values.
_IN_A_PAPER = {
    reading.BLANKS["skip"]: Phrase(
        "The {count:,} missing values were not filled in.", "数据中的 {count:,} 个缺失值未作填补。"
    ),
    remarks.TOOK_SCALE["within"]: _fitted("", ""),
    remarks.TOOK_SCALE["log-within"]: _fitted(" on logarithms", "取对数后"),
    remarks.SKEWED: Phrase(
        "Of the {columns} {@variables}, {count} were strongly right-skewed, and were not transformed.",
        "{columns} 个{@变量}中有 {count} 个严重右偏，未作变换。",
    ),
    remarks.REPEATS: Phrase(
        "Exact repeats of another {@row} (n = {count:,}) were kept in the fit, and counted once in assessing "
        "separation.",
        "有 {count:,} 个{@样本}与其他{@样本}完全重复，聚类时予以保留，评估分组证据时只计一次。",
    ),
}


def reworded(text: Text) -> Text:
    return replace(text, phrase=_IN_A_PAPER.get(text.phrase, text.phrase))
