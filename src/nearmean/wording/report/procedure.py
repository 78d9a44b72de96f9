"""The flowchart's boxes and the method paragraph. Between dollar signs stands a formula."""

from nearmean.wording import Phrase

INPUT = Phrase(
    "Read the table ({rows:,} × {columns:,})", "输入数据：{rows:,} 个{@样本}，{columns:,} 个{@变量}"
)
RATE = Phrase("Answers in words coded as marks", "文字选项记为分值")
REVERSE = Phrase("Reverse-worded items rescored", "反向题反向计分")
SCORE = Phrase("Items averaged into scores", "题项平均为维度得分")
GROUP = Phrase("Records aggregated by {names}", "记录按“{names}”汇总")
DERIVE = Phrase("New {@columns} computed by formula", "按公式生成新{@变量}")
STEP_TAKEN = Phrase("{step}.", "{step}。")
BLANKS = {
    "skip": Phrase("{@Blank cells}: use the {@cells} present", "缺失值：仅用非缺失值计算"),
    "mean": Phrase("Fill {@blank cells} with the {@column}'s mean", "以{@变量}均值填补缺失值"),
    "median": Phrase("Fill {@blank cells} with the {@column}'s median", "以{@变量}中位数填补缺失值"),
    "zero": Phrase("Read {@blank cells} as zeros", "缺失值按 0 处理"),
    "drop": Phrase("Leave out {@rows} with a {@blank cell}", "剔除含缺失值的{@样本}"),
}
SCALE = {
    "z": Phrase("Standardise each {@column} (z-scores)", "对各{@变量}作 Z 分数标准化"),
    "minmax": Phrase("Rescale each {@column} to the range 0 to 1", "对各{@变量}作极差标准化"),
    "robust": Phrase(
        "Scale each {@column} by its median and interquartile range",
        "按中位数和四分位距对各{@变量}作稳健标准化",
    ),
    "log": Phrase("Take logarithms, then z-scores", "取对数后作 Z 分数标准化"),
    "share": Phrase("Take each {@row}'s proportions, then z-scores", "换算为构成比后作 Z 分数标准化"),
    "clr": Phrase("Take each {@row}'s centred log-ratios", "对各{@样本}作中心对数比变换"),
    "shape": Phrase("Standardise each {@row} (z-scores)", "对各{@样本}分别作 Z 分数标准化"),
    "km": Phrase("Put each place on the globe, in kilometres", "将经纬度换算为球面上的点（千米）"),
}
SET_ASIDE = Phrase("Set aside extreme outliers", "剔除含极端值的{@样本}")
WHITEN = Phrase("Whiten by the covariance within the clusters", "按类内协方差矩阵作白化变换")
UNIT_LENGTH = Phrase("Scale each {@row} to unit length", "将各{@样本}向量单位化")
K_CHOSEN = Phrase("Compare k = {ks}, and choose k = {k}", "比较 k = {ks} 的结果，选定 k = {k}")
K_GIVEN = Phrase("Set k = {k}", "给定类数 k = {k}")
ASSIGN = {
    "euclidean": Phrase(
        "Assign each {@row} to its nearest centre (Euclidean distance)",
        "按欧氏距离将各{@样本}分配到最近的中心",
    ),
    "cosine": Phrase(
        "Assign each {@row} to its nearest centre (cosine)", "按余弦相似度将各{@样本}分配到最近的中心"
    ),
}
MOVE_ROWS = {
    "macqueen": Phrase(
        "Take the {@rows} in turn, and move each to its nearest centre (MacQueen)",
        "依次将各{@样本}归入最近的中心（MacQueen 算法）",
    ),
    "hartigan": Phrase(
        "Take the {@rows} in turn, and move each to where it lowers the SSE most (Hartigan)",
        "依次将各{@样本}移入使类内平方和下降最多的类（Hartigan 算法）",
    ),
}
TRIM = Phrase(
    "Set aside the {percent:g}% of {@rows} farthest from their centres",
    "剔除离中心最远的 {percent:g}% 的{@样本}",
)
MOVE_CENTRES = Phrase("Move each centre to the mean of its {@rows}", "将各中心更新为类内{@样本}的均值")
MOVE_AT_ONCE = Phrase("Update the centres after each moved {@row}", "每移动一个{@样本}即更新中心")
STOP = {
    "converged": Phrase("No {@row} changed cluster?", "分类结果不再变化？"),
    "tol": Phrase("Change within the tolerance?", "变化已小于收敛阈值？"),
    "min_gain": Phrase("SSE fell by at most {min_gain}?", "类内平方和降幅 ≤ {min_gain}？"),
    "max_iter": Phrase("Reached iteration {max_iter}?", "迭代已达 {max_iter} 次？"),
}
RESULT = Phrase(
    "Result: k = {k}, SSE = {sse}",
    "输出结果：{k} 类，类内平方和 {sse}",
)

NOTATION = Phrase(
    "Let $x_ij$ be the value of {@row} $i$ on {@variable} $j$, for $i$ up to $n$ = {rows:,} and $j$ up to "
    "$p$ = {columns:,}.",
    "记 $x_ij$ 为第 $i$ 个{@样本}在第 $j$ 个{@变量}上的取值，{@样本量} $n$ = {rows:,}，{@变量数} $p$ = "
    "{columns:,}。",
)
FILLED = {
    "skip": Phrase(
        "{@Blank cells} were not filled in: sums and means are over the {@cells} present{@cite}.",
        "缺失值未作填补，以下求和与均值均只对非缺失值计算{@cite}。",
    ),
    "mean": Phrase(
        "{@Blank cells} were filled with the {@variable}'s mean.", "缺失值以相应{@变量}的均值填补。"
    ),
    "median": Phrase(
        "{@Blank cells} were filled with the {@variable}'s median.", "缺失值以相应{@变量}的中位数填补。"
    ),
    "zero": Phrase("{@Blank cells} were read as zeros.", "缺失值按 0 处理。"),
    "drop": Phrase("{@Rows} with a {@blank cell} were left out.", "含缺失值的{@样本}已剔除。"),
}
SCALED = {
    "none": Phrase(
        "The {@variables} were used in their {@original units}:", "各{@变量}不作标准化，直接使用原始取值："
    ),
    "z": Phrase(
        "Each {@variable} was standardised by its mean $μ_j$ and sample standard deviation $s_j$:",
        "为消除量纲的影响，用各{@变量}的均值 $μ_j$ 和样本标准差 $s_j$ 作 Z 分数标准化：",
    ),
    "minmax": Phrase(
        "Each {@variable} was rescaled to the range from 0 to 1:",
        "为消除量纲的影响，对各{@变量}作极差标准化：",
    ),
    "robust": Phrase(
        "Each {@variable} was scaled by its median $M_j$ and interquartile range $Q_j$ (its standard "
        "deviation where that range is zero):",
        "为消除量纲的影响，用各{@变量}的中位数 $M_j$ 和四分位距 $Q_j$（为 0 时改用标准差）作稳健标准化：",
    ),
    "log": Phrase(
        "Logarithms $y_ij$ were taken, with $a_j$ = 1 for {@a variable} that has zeros and 0 otherwise, and "
        "standardised by their mean $μ_j$ and sample standard deviation $s_j$:",
        "先取对数得 $y_ij$（{@变量}含 0 值时 $a_j$ = 1，否则 $a_j$ = 0），再用其均值 $μ_j$ 和样本标准差 "
        "$s_j$ 作标准化：",
    ),
    "share": Phrase(
        "Each {@row} was turned into proportions $y_ij$ of its total, which were standardised by their mean "
        "$μ_j$ and sample standard deviation $s_j$:",
        "先将各{@样本}换算为构成比 $y_ij$，再用其均值 $μ_j$ 和样本标准差 $s_j$ 作标准化：",
    ),
    "clr": Phrase(
        "The {@rows} are parts of a whole, and were turned into centred log-ratios{@cite}:",
        "{@样本}为成分数据，故作中心对数比变换{@cite}：",
    ),
    "shape": Phrase(
        "To compare shapes and not levels, each {@row} was standardised by its own mean $μ_i$ and sample "
        "standard deviation $s_i$ (one that does not vary became zeros):",
        "为比较形态而非水平，用各{@样本}自身的均值 $μ_i$ 和样本标准差 $s_i$ 作标准化（取值不变者记为 0）：",
    ),
    "km": Phrase(
        "Each latitude $φ_i$ and longitude $λ_i$ was turned into a point on a sphere of radius "
        "$R$ = 6,371 km, so that distances are in kilometres:",
        "将纬度 $φ_i$ 和经度 $λ_i$ 换算为半径 $R$ = 6,371 千米的球面上的点，使距离以千米计：",
    ),
}
ALREADY_STANDARD = Phrase(
    "These values are standard scores, and were not scaled again:", "上述取值已是标准分，不再另作标准化："
)
ZEROS_REPLACED = Phrase(
    "A zero was replaced by 0.65 of its {@variable}'s least positive share, or of 1/$p$ if that is less, and "
    "the rest shrunk to match{@cite}.",
    "0 值以该{@变量}最小正占比（至多取 1/$p$）的 0.65 倍作乘法替换{@cite}。",
)
GROSS = Phrase(
    "{@Rows} with a gross outlier took no part in the scaling or the clustering.",
    "含极端异常值的{@样本}不参与标准化和聚类。",
)
LONE = Phrase(
    "{@Rows} so far from the rest that they took a cluster alone were set aside, and the analysis was "
    "repeated without them.",
    "远离其余{@样本}而独占一类的{@样本}予以剔除，再重新进行分析。",
)
COMPLETED = Phrase(
    "{@Blank cells} were given their expected values in the cluster that is nearest over the {@cells} "
    "present.",
    "先按非缺失值确定最近的类，再以该类中的条件期望值代替缺失值。",
)
SIGNED_LOG = Phrase(
    "{@A variable} with negative values took a signed logarithm instead, where $g_j$ is the geometric mean "
    "of its non-zero magnitudes:",
    "含负值的{@变量}改取带符号的对数，其中 $g_j$ 为其非零绝对值的几何平均数：",
)
WHITENED = Phrase(
    "The pooled within-cluster covariance matrix $W$ was estimated in turn with the clusters{@cite}, and "
    "shrunk towards a diagonal matrix. Each {@row} was then multiplied by the inverse square root $A$ of "
    "$W$, so that the Euclidean distance below is the Mahalanobis distance:",
    "交替估计分类与合并类内协方差矩阵 $W${@cite}，并将 $W$ 向对角阵收缩；再以其逆平方根 $A$ 对各{@样本}"
    "作白化变换，使下文的欧氏距离等价于马氏距离：",
)
DISTANCE = {
    "euclidean": Phrase(
        "{@Row} $z_i$ was compared with centre $c_g$ by the squared Euclidean distance:",
        "{@样本} $z_i$ 与聚类中心 $c_g$ 的相异程度用欧氏距离的平方度量：",
    ),
    "cosine": Phrase(
        "Each {@row} $z_i$ and centre $c_g$ was scaled to unit length, so that their squared distance "
        "depends only on the angle $θ_ig$ between them{@cite}:",
        "{@样本} $z_i$ 与聚类中心 $c_g$ 均作单位化，二者距离的平方只取决于其夹角 $θ_ig${@cite}：",
    ),
}
OBJECTIVE = Phrase(
    "K-means seeks the $k$ = {k} clusters $C_g$ with the least sum of squared errors:",
    "K 均值聚类将{@样本}划分为 $k$ = {k} 个类 $C_g$，使类内平方和（SSE）最小：",
)
TRIMMED = Phrase(
    "The {percent:g}% of {@rows} farthest from their centres were set aside in every iteration, and belong "
    "to no cluster{@cite}.",
    "每次迭代均剔除离中心最远的 {percent:g}% 的{@样本}，这些{@样本}不属于任何一类{@cite}。",
)
ITERATION = {
    "assign": Phrase(
        "Each centre was last computed from the $n_g$ {@rows} that its cluster then had:",
        "各中心由最后一次更新时类内的 $n_g$ 个{@样本}算得：",
    ),
    "lloyd": Phrase(
        "In each iteration every {@row} goes to its nearest centre, and then each centre is recomputed from "
        "its $n_g$ {@rows}{@cite}:",
        "每次迭代先将各{@样本}分配到最近的中心，再由类内的 $n_g$ 个{@样本}重新计算中心{@cite}：",
    ),
    "macqueen": Phrase(
        "In MacQueen's algorithm the {@rows} go in turn to their nearest centre, and after each move a "
        "centre is recomputed from its $n_g$ {@rows}{@cite}:",
        "采用 MacQueen 算法，依次将各{@样本}归入最近的中心，每移动一个{@样本}即由类内的 $n_g$ "
        "个{@样本}重新计算中心{@cite}：",
    ),
    "hartigan": Phrase(
        "In Hartigan's algorithm the {@rows} go in turn to the cluster where they lower the SSE most, and "
        "after each move a centre is recomputed from its $n_g$ {@rows}{@cite}:",
        "采用 Hartigan 算法，依次将各{@样本}移入使 SSE 下降最多的类，每移动一个{@样本}即由类内的 $n_g$ "
        "个{@样本}重新计算中心{@cite}：",
    ),
}
