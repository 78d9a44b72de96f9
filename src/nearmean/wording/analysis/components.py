"""Principal components before the clustering."""

from nearmean.wording import Phrase

HELP = Phrase(
    "Cluster so many principal components, as in 2, or enough for a share of the variance, as in 0.85.",
    "先提取主成分再聚类： 整数为主成分个数， 小数如 0.85 为累计方差贡献率。",
)
WANTED = Phrase("a whole number from 1, or a share below 1", "正整数，或小于 1 的比例")
TOO_MANY = Phrase(
    "--pca {asked} asks for more components than the {most} that these columns have.",
    "--pca {asked} 超过了这些变量的主成分个数 {most}。",
)
TOO_WIDE = Phrase(
    "--pca takes at most {most:,} columns, and there are {count:,}.",
    "--pca 最多处理 {most:,} 列，现有 {count:,} 列。",
)
OWN_DISTANCE = Phrase("Each measures distance in its own way.", "两者各有自己的距离度量。")

CLUSTERED = Phrase(
    "Of {columns:,} principal components, the first {count:,} were clustered, with {share:.1%} of the "
    "variance{@option}.",
    "从 {columns:,} 个主成分中取前 {count:,} 个聚类，累计方差贡献率为 {share:.1%}{@option}。",
    option="--pca",
)
ADEQUACY = Phrase(
    "KMO = {kmo:.3f}; Bartlett's test of sphericity gives χ²({df:,}) = {statistic:,.1f}, p {p}.",
    "KMO = {kmo:.3f}；Bartlett 球形检验 χ²({df:,}) = {statistic:,.1f}，p {p}。",
)
SINGULAR = Phrase(
    "KMO and Bartlett's test are undefined, as the correlation matrix has no inverse.",
    "相关矩阵不可逆，无法计算 KMO 和 Bartlett 球形检验。",
)
UNSUITED = Phrase(
    "With a KMO under 0.5, the {@columns} have too little in common for a few components to stand for them.",
    "KMO 低于 0.5，各{@变量}的共同成分较少，不宜用少数主成分代替。",
)
BOX = Phrase("Keep the first {count} principal components", "提取前 {count} 个主成分")
PROJECTED = Phrase(
    "Each {@row} was then projected on the first $m$ = {count} eigenvectors $v_l$ of the covariance matrix "
    "of $z$. The distance below is thus that between the scores on these principal components:",
    "再将各{@样本}投影到 $z$ 的协方差矩阵的前 $m$ = {count} 个特征向量 $v_l$ 上，"
    "故下文的距离即主成分得分之间的距离：",
)
AT_MEAN = Phrase(
    "{@Blank cells} were given their {@variable}'s mean for the principal components.",
    "计算主成分时，缺失值以相应{@变量}的均值代替。",
)

VARIANCES = Phrase("Principal components", "主成分的特征值与方差贡献率")
COMPONENT, NUMBERED = Phrase("Component", "主成分"), Phrase("PC{number}", "主成分{number}")
EIGENVALUE = Phrase("Eigenvalue", "特征值")
SHARE, CUMULATIVE = Phrase("% of variance", "方差贡献率（%）"), Phrase("Cumulative %", "累计贡献率（%）")
LOADINGS = Phrase("Component loadings", "主成分载荷")
COMMUNALITY = Phrase("Communality", "共同度")
LOADINGS_NOTE = Phrase(
    "A loading is the correlation of {@a variable} with an unrotated component.",
    "载荷为{@变量}与主成分（未旋转）的相关系数。",
)
NOTE = Phrase("{text}", "{text}")
