"""The lettering and the captions of the figures."""

from nearmean.wording import Phrase

CENTRE = Phrase("Centre (outlined)", "聚类中心（带黑边）")
TRIMMED = Phrase("Trimmed", "已剔除的{@样本}")
CLUSTER = Phrase("Cluster", "类别")
STANDARDISED_CENTRE = Phrase("Standardised centre (0 = overall mean)", "标准化聚类中心（0 为总均值）")
SILHOUETTE = Phrase("Silhouette", "轮廓系数")
K = Phrase("Number of clusters, k", "类数 k")
SSE = Phrase("SSE", "类内平方和")
SILHOUETTE_UP = Phrase("Silhouette ↑", "平均轮廓系数 ↑")
CALINSKI_HARABASZ = Phrase("Calinski–Harabasz ↑", "CH 指数 ↑")
DAVIES_BOULDIN = Phrase("Davies–Bouldin ↓", "DB 指数 ↓")
GAP = Phrase("Gap statistic ↑", "Gap 统计量 ↑")
STABILITY = Phrase("Stability ↑", "稳定性 ↑")
COMPONENT = Phrase("Component {number}", "第{number}主成分")
DATA = Phrase("Data", "原始数据")
START = Phrase("Start", "初始中心")
ASSIGN = Phrase("Iteration {iteration}: assign", "第 {iteration} 次迭代：分配")
MOVE = Phrase("Iteration {iteration}: move", "第 {iteration} 次迭代：更新")
ITERATION = Phrase("Iteration {iteration}", "第 {iteration} 次迭代")
END = Phrase("End", "最终结果")
END_OF_SEARCH = Phrase("End, after the search", "搜索后的最终结果")
YES = Phrase("Yes", "是")
NO = Phrase("No", "否")

TITLES = {
    "data": Phrase("The {@rows} before clustering", "聚类前的{@样本}分布"),
    "clusters": Phrase("The clusters and their centres", "聚类结果及各类中心"),
    "profiles": Phrase("Cluster profiles", "各类的特征剖面"),
    "importance": Phrase("What each {@column} adds to the clusters", "各{@变量}对分类的贡献率"),
    "choice": Phrase("Criteria for the number of clusters", "不同类数下的评价指标"),
    "elbow": Phrase(
        "SSE, silhouette and gap statistic by k", "类内平方和、轮廓系数和 Gap 统计量随类数的变化"
    ),
    "silhouette": Phrase("Silhouette of each {@row}", "各{@样本}的轮廓系数"),
    "iterations": Phrase("The iterations, step by step", "迭代过程"),
    "flowchart": Phrase("Flowchart of the procedure", "聚类分析流程"),
}
ON_COMPONENTS = Phrase(
    "The {columns} {@columns}, as clustered, are projected on their first two principal components, "
    "which hold {share:.1%} of the variance.",
    "{columns} 个{@变量}投影到前两个主成分，累计方差贡献率为 {share:.1%}。",
)
LOADINGS = Phrase(
    "The first correlates most with {first}; the second with {second}.",
    "与第1主成分相关最强的是{first}；与第2主成分相关最强的是{second}。",
)
UNTRANSFORMED = Phrase("Each r is with the untransformed {@column}.", "r 按变换前的取值计算。")
WITH_LOADING = Phrase("{column} (r = {loading})", "“{column}”（r = {loading}）")
ON_STRIP = Phrase(
    "Marks are spread vertically only to keep them apart.", "各点沿纵向错开仅为避免重叠，纵向位置无含义。"
)
CUTS = Phrase("Dashed lines are the cuts, at {cuts}.", "虚线为各类的分界点：{cuts}。")
SAMPLED = Phrase(
    "A random sample of {drawn:,} of the {rows:,} {@rows} is drawn.",
    "图中为从 {rows:,} 个{@样本}中随机抽取的 {drawn:,} 个。",
)
OUT_OF_VIEW = Phrase(
    "Extreme points outside the plotted range: {rows}.", "为便于观察，{rows} 个极端{@样本}未纳入坐标范围。"
)
BLANKS_FILLED = Phrase(
    "A {@blank cell} is drawn at its cluster's centre.", "绘图时缺失值以所属类中心的相应取值代替。"
)
PROFILE_UNITS = Phrase(
    "Values are standard deviations above or below the overall mean.",
    "数值表示高于或低于总均值多少个标准差。",
)
PROFILE_UNITS_TRANSFORMED = Phrase(
    "Values are standard deviations above or below the overall mean, after the transformation.",
    "数值表示变换后的{@变量}高于或低于总均值多少个标准差。",
)
SOME_COLUMNS = Phrase(
    "Of the {columns:,} {@columns}, the {drawn} that best tell the clusters apart are drawn.",
    "图中为 {columns:,} 个{@变量}中最能区分各类的 {drawn} 个。",
)
CHOSEN = Phrase(
    "The dashed line marks the choice, k = {k}. An arrow points to the better side. Bars are ± 1 SE.",
    "虚线为选定的 k = {k}；箭头指向较优的一侧；竖线为 ±1 个标准误。",
)
MEAN_SILHOUETTE = Phrase(
    "The dashed line is the mean, {mean:.3f}. {@A row} below 0 is nearer, on average, to another cluster.",
    "虚线为平均轮廓系数 {mean:.3f}。系数小于 0 表示该{@样本}平均而言离另一类更近。",
)
ALONE = Phrase("{@A row} that is alone in its cluster scores 0.", "单独成类的{@样本}记为 0。")
AGAINST_SAMPLE = Phrase(
    "Each {@row} is measured against a sample of {rows:,} {@rows}.",
    "各{@样本}的系数依据 {rows:,} 个参照{@样本}计算。",
)
PATHS = Phrase(
    "Outlined marks are the centres; lines trace their paths from the small circles.",
    "带黑边的标记为聚类中心，实线为其自小圆圈出发的移动轨迹。",
)
JUMPS = Phrase("Dotted lines are the moves of the search.", "点线为搜索阶段中心的移动。")
