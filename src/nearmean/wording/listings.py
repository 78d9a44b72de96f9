"""Titles, headers and notes of an analysis's tables."""

from nearmean.wording import Phrase

VARIABLES = Phrase("The {@variables} and their statistics", "{@变量}及其描述统计")
SIZES = Phrase("Cluster sizes", "各类{@样本}数")
CENTRES = Phrase("Final cluster centres", "最终聚类中心")
MEANS = Phrase("Cluster means", "各类均值")
SPREAD = Phrase("Means and standard deviations", "各类均值与标准差")
K_SCORES = Phrase("Scores for each k", "不同类数的评价指标")
INITIAL_CENTRES = Phrase("Initial cluster centres", "初始聚类中心")
HISTORY = Phrase("Iteration history", "迭代历史记录")
CENTRE_DISTANCES = Phrase("Distances between final centres", "最终聚类中心之间的距离")
ANOVA = Phrase("Analysis of variance", "方差分析")
CATEGORIES = Phrase("Categories by cluster", "分类{@变量}在各类中的分布")
MEMBERSHIP = Phrase("Cluster membership", "聚类成员")

CLUSTER = Phrase("Cluster", "类别")
CLUSTER_NUMBER = Phrase("Cluster {number}", "第{number}类")
NAME = Phrase("Name", "名称")
SIZE = Phrase("{@Rows}", "{@样本}数")
PERCENT = Phrase("Share (%)", "占比（%）")
SILHOUETTE = Phrase("Silhouette", "轮廓系数")
TYPICAL = Phrase("Typical {@row}", "典型{@样本}")
RADIUS = Phrase("Radius (km)", "半径（千米）")
TRIMMED = Phrase("Trimmed", "已剔除")
COLUMN = Phrase("{@Column}", "{@变量}")
OVERALL = Phrase("Overall", "总体")
MEAN_OF = Phrase("Mean {number}", "第{number}类均值")
SD_OF = Phrase("SD {number}", "第{number}类标准差")
EXPLAINED = Phrase("Explained (%)", "解释率（%）")
IN_THE_FILE = Phrase("In the source", "原表中的名称")
STATISTICS = (
    Phrase("Mean", "均值"),
    Phrase("SD", "标准差"),
    Phrase("Min", "最小值"),
    Phrase("Max", "最大值"),
)
JACCARD = Phrase("Jaccard", "Jaccard")
STABILITY = Phrase("Stability", "稳定性")
SMALLEST = Phrase("Smallest", "最小类")
STEP = Phrase("Step", "步骤")
BETWEEN = Phrase("Between MS", "组间均方")
BETWEEN_DF = Phrase("Between df", "组间自由度")
WITHIN = Phrase("Within MS", "组内均方")
WITHIN_DF = Phrase("Within df", "组内自由度")
LEVEL = Phrase("Level", "取值")
BLANK = Phrase("(blank)", "（缺失）")
OTHERS = Phrase("(others)", "（其他）")
ROW = Phrase("Row", "原表行号")
DISTANCE = Phrase("Distance", "到中心的距离")
SECOND = Phrase("Next nearest", "次近类")
OUTLIER = Phrase("Outlier", "离群")
YES = Phrase("yes", "是")

IN_ORIGINAL_UNITS = Phrase("In {@original units}.", "按{@原始单位}列示。")
VARIABLES_NOTE = Phrase("In {@original units}.{weighted}{levels}", "按{@原始单位}列示。{weighted}{levels}")
WEIGHTED = Phrase(" Means and SDs are weighted.", "均值和标准差均已加权。")
OF_LEVELS = Phrase(
    " A category has a line for each level, whose mean is its share.",
    "分类变量的每个取值各占一行，其均值即所占比例。",
)
IN_PERCENT = Phrase("In percent of {@a row}'s total.", "按占本行合计的比重（%）列示。")
IN_SCALED_UNITS = Phrase("In the scaled space.", "按标准化后的数值列示。")
MEMBER_MEANS = Phrase("The members' means, in {@original units}.", "为各类成员的均值，按{@原始单位}列示。")
SUPERSEDED = Phrase(
    "The start and the iterations led to another partition, which the search then replaced by the one "
    "reported.",
    "初始中心及其后的迭代得到的是另一划分，本文报告的是随后搜索到的更优划分。",
)
HISTORY_NOTE = Phrase(
    "How far each centre moved, in the scaled space.", "表中为各类中心在标准化空间中的移动距离。"
)
K_SCORES_NOTE = Phrase(
    "CH is Calinski–Harabasz; DB is Davies–Bouldin, where lower is better; SE is the gap statistic's "
    "standard error. Stability is the clusters' mean Jaccard index under resampling, and Smallest the size "
    "of the smallest cluster.{sample}",
    "SSE 为类内平方和；DB 越小越好；SE 为 Gap 统计量的标准误；稳定性为重抽样下各类 Jaccard 系数的平均值；"
    "最小类为规模最小一类的{@样本}数。{sample}",
)
ANOVA_NOTE = Phrase(
    "Descriptive only: the clusters were chosen to differ, so the p values are not tests. {units}",
    "聚类本身即以类间差异最大为目标，故 F 值和 p 值仅用于描述，不能作为各类均值是否相等的检验。{units}",
)
COUNTED = {
    False: Phrase("Numbers of {@rows}.", "表中为{@样本}数。"),
    True: Phrase("Total weights.", "表中为总权重。"),
}
CATEGORIES_NOTE = Phrase(
    "{counted} These {@columns} took no part in the clustering.",
    "{counted}这些{@变量}未参与聚类。",
)
MEMBERSHIP_NOTE = Phrase(
    "Distance is in the scaled space. Stability is the share of {resamples} bootstrap fits{drawn} in which "
    "the {@row} stays with its cluster.{sample}",
    "距离在标准化空间中计算；稳定性为 {resamples} 次自助法重抽样{drawn}中该{@样本}仍归原类的比例。{sample}",
)
DRAWN_FROM = Phrase(" (from a sample of {rows:,} {@rows})", "（取自随机抽取的 {rows:,} 个{@样本}）")
REFERENCE = Phrase(
    " Silhouettes are against a reference sample of about {rows:,} {@rows}.",
    "轮廓系数以约 {rows:,} 个抽样{@样本}为参照。",
)
