"""The answer, the method and the advice that go with an analysis."""

from nearmean.wording import Phrase

HEADLINE = Phrase(
    "{rows:,} {@rows} fall into {k} clusters on {columns}, which explain {explained:.1%} of the variance "
    "(SSE {sse}).",
    "依据 {columns}将 {rows:,} 个{@样本}分为 {k} 类，可解释总变异的 {explained:.1%}（类内平方和 {sse}）。",
    formal="The {rows:,} {@rows} fall into {k} clusters on {columns}, which explain {explained:.1%} of "
    "the variance (SSE {sse}).",
)
ONE_CLUSTER = Phrase(
    "All {@rows} are one cluster on {columns} (SSE {sse}).",
    "依据 {columns}，全部{@样本}归为一类（类内平方和 {sse}）。",
)
COLUMNS = Phrase("{count} {@columns}", "{count} 个{@变量}")
ONE_COLUMN = Phrase("1 {@column}", "1 个{@变量}")

SPACE = Phrase("{scale}; {metric}.", "{scale}；{metric}。")
SCALES = {
    "z": Phrase("{@Columns} are z-scored{@option}", "各{@变量}作 Z 分数标准化{@option}", option="--scale z"),
    "none": Phrase(
        "{@Columns} keep their own units{@option}", "各{@变量}不作标准化{@option}", option="--scale none"
    ),
    "minmax": Phrase(
        "{@Columns} run from 0 to 1{@option}", "各{@变量}作极差标准化{@option}", option="--scale minmax"
    ),
    "robust": Phrase(
        "{@Columns} are scaled by median and interquartile range{@option}",
        "各{@变量}按中位数和四分位距标准化{@option}",
        option="--scale robust",
    ),
    "log": Phrase(
        "{@Columns} are z-scored logarithms, of 1 + x where there are zeros and signed where there are "
        "negatives{@option}",
        "各{@变量}取对数（含 0 的{@变量}先加 1，含负值的取带符号的对数）后作 Z 分数标准化{@option}",
        option="--scale log",
    ),
    "share": Phrase(
        "Cells are z-scored shares of their {@row}'s total{@option}",
        "各{@变量}折算为占本行合计的比重后作 Z 分数标准化{@option}",
        option="--scale share",
    ),
    "clr": Phrase(
        "{@Rows} are centred log-ratios, with a zero taken as 0.65 of its {@column}'s least share, or of "
        "an equal share if that is less{@option}",
        "各{@样本}作中心对数比变换，0 值按该{@变量}最小占比（至多为均分时的占比）的 0.65 倍"
        "作乘法替换{@option}",
        option="--scale clr",
    ),
    "km": Phrase(
        "Places are points on the globe, in kilometres{@option}",
        "经纬度换算为球面上的点，以千米为单位{@option}",
        option="--scale km",
    ),
}
SCALED_WITHOUT_WILD = Phrase(
    "The scaling was measured without the most extreme {percent:g}% of {@rows}, which would have distorted "
    "it.",
    "为避免极端值的影响，计算标准化参数时不计最极端的 {percent:g}% {@样本}。",
)
METRICS = {
    "euclidean": Phrase(
        "distance is Euclidean{@option}", "采用欧氏距离{@option}", option="--metric euclidean"
    ),
    "cosine": Phrase("distance is by direction{@option}", "采用余弦距离{@option}", option="--metric cosine"),
}

STARTS = {
    "k-means++": Phrase(
        "k-means++ (seed {seed}{@cite inside})", "以 k-means++ 选取初始中心（随机种子 {seed}）{@cite}"
    ),
    "random": Phrase("random {@rows} (seed {seed})", "随机抽取{@样本}作为初始中心（随机种子 {seed}）"),
    "range": Phrase(
        "random points in the data's range (seed {seed})", "在取值范围内随机生成初始中心（随机种子 {seed}）"
    ),
    "farthest": Phrase(
        "{@rows} far apart (seed {seed}{@cite inside})", "以最远点法选取初始中心（随机种子 {seed}）{@cite}"
    ),
    "given": Phrase("the given centres", "使用给定的初始中心"),
}
FROM_ROWS = Phrase("{rows}", "以 {rows} 为初始中心")
BEST_OF = Phrase("{start}, the best of {runs} runs", "{start}，运行 {runs} 次取最优")
ITERATIONS = Phrase("{count} iterations", "迭代 {count} 次")
ONE_ITERATION = Phrase("1 iteration", "迭代 1 次")
STOPS = {
    "converged": Phrase(
        "Started from {start}; the centres {@stood still} after {iterations}.",
        "{start}，{iterations}后中心不再移动。",
    ),
    "tol": Phrase(
        "Started from {start}; the centres settled within the tolerance{@option} after {iterations}.",
        "{start}，{iterations}后达到收敛容差{@option}。",
        option="--tol",
    ),
    "min_gain": Phrase(
        "Started from {start}; after {iterations} the error fell by no more than {min_gain:g}.",
        "{start}，{iterations}后类内平方和的降幅不超过 {min_gain:g}。",
    ),
    "max_iter": Phrase(
        "Started from {start}; stopped at the limit of {iterations}.", "{start}，{iterations}后达到次数上限。"
    ),
}
GAINED = Phrase("lowered the SSE by {gain} ({share})", "使类内平方和再降低 {gain}（{share}）")
NO_GAIN = Phrase("found nothing better", "未发现更优的划分")
PROVEN = Phrase(
    "Dynamic programming {found}: this is the proven optimum{@cite}.",
    "动态规划{found}，所得结果为全局最优解{@cite}。",
)
SEARCHED = Phrase(
    "The search {found}; {agreed} of {searches} independent searches reached this partition.",
    "进一步搜索{found}；{searches} 次独立搜索中有 {agreed} 次得到此划分。",
)
SEARCHED_ONCE = Phrase("The search {found}.", "进一步搜索{found}。")
SEARCHED_SAMPLE = Phrase(
    "That start was first improved by a search on a sample of {rows:,} {@rows}.",
    "迭代前已在 {rows:,} 个抽样{@样本}上搜索改进初始中心。",
)

GROSS = Phrase(
    "Set aside as gross outliers, in cluster 0 ({count:,}): {cells}{more}.",
    "{count:,} 个{@样本}含极端异常值，未参与聚类，记为第 0 类：{cells}{more}。",
    formal="Gross outliers (n = {count:,}) were set aside as cluster 0: {cells}{more}.",
    advice=Phrase("--trim 0 keeps every {@row}.", "--trim 0 可保留全部{@样本}。"),
)
GROSS_CELL = Phrase("{row} ({column} = {value})", "{row}（{column} = {value}）")
MORE_CELLS = Phrase(" and {count:,} more {@cells}", "，另有 {count:,} 处")
TOOK_SCALE = {
    "log": Phrase(
        "Logarithms were taken, since they show clear groups that skew blurs.",
        "{@变量}右偏，取对数后分组更为清晰，故已取对数。",
        advice=Phrase("--scale z does without.", "--scale z 可不取对数。"),
    ),
    "km": Phrase(
        "The {@columns} are a latitude and a longitude, so distance is in kilometres and the SSE in km².",
        "两个{@变量}为经纬度，故距离以千米计，类内平方和以平方千米计。",
        advice=Phrase("--scale z takes them as plain numbers.", "--scale z 可将其视为普通数值。"),
    ),
}
WIDENED = Phrase(
    "The range of k was widened, since the error has a sharp elbow at {k}.",
    "类内平方和在 k = {k} 处有明显拐点，故扩大了类数的范围。",
    advice=Phrase("-k {usual} keeps the usual one.", "-k {usual} 可限定在常用范围内。"),
)
NO_PLACE = Phrase(
    "Lacking a coordinate, and so in no cluster ({count:,}): {rows}.",
    "{count:,} 个{@样本}缺少经度或纬度，不归入任何一类：{rows}。",
)
CUT_SHORT = Phrase(
    "The centres were still moving at the limit of iterations{@option}.",
    "达到迭代上限{@option}时尚未收敛。",
    option="--max-iter {max_iter}",
)
TRIMMED = Phrase(
    "Trimmed, and in no cluster ({count:,}): {rows}.",
    "已剔除 {count:,} 个距离最远的{@样本}，不归入任何一类：{rows}。",
    formal="The trimmed {@rows} (n = {count:,}) belong to no cluster: {rows}.",
)
NO_DIRECTION = Phrase(
    "All zeros, so with no direction and in no cluster ({count:,}): {rows}.",
    "{count:,} 个{@样本}各{@变量}均为 0，没有方向，不归入任何一类：{rows}。",
)
STRAYS = Phrase(
    "A cluster of one or two far {@rows} (number {numbers}) holds {rows}.",
    "第 {numbers} 类仅由个别离群{@样本}构成（{rows}）。",
    advice=Phrase("--trim {trim:g} sets such {@rows} aside.", "可用 --trim {trim:g} 剔除后再聚类。"),
)
OUTLIERS = Phrase(
    "Far from every cluster: {rows}.",
    "远离各类中心的离群{@样本}：{rows}。",
    formal="These {@rows} lie far from every cluster: {rows}.",
)
SKEWED = Phrase(
    "Heavily skewed {@columns} ({count} of {columns}) let a few large values steer the clusters.",
    "{columns} 个{@变量}中有 {count} 个严重右偏，少数极大值会左右分类。",
    advice=Phrase("Try --scale log.", "建议尝试 --scale log。"),
)
