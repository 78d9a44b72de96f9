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
    "within": Phrase(
        "{@Columns} are z-scored, then whitened by the covariance within the clusters{@option}",
        "各{@变量}作 Z 分数标准化，再按类内协方差矩阵作白化变换{@option}",
        option="--scale within",
    ),
    "log-within": Phrase(
        "{@Columns} are z-scored logarithms, then whitened by the covariance within the clusters{@option}",
        "各{@变量}取对数并作 Z 分数标准化，再按类内协方差矩阵作白化变换{@option}",
        option="--scale log-within",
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
    "shape": Phrase(
        "Each {@row} is z-scored by its own mean and SD{@option}",
        "各{@样本}按自身的均值和标准差作标准化{@option}",
        option="--scale shape",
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

GROSS = Phrase(
    "Set aside as gross outliers, in cluster 0 ({count:,}): {cells}{more}.",
    "{count:,} 个{@样本}含极端异常值，未参与聚类，记为第 0 类：{cells}{more}。",
    formal="Gross outliers (n = {count:,}) were set aside as cluster 0: {cells}{more}.",
    advice=Phrase("--trim 0 keeps every {@row}.", "--trim 0 可保留全部{@样本}。"),
)
LONE = Phrase(
    "Set aside in cluster 0, being so far from the rest as to take a cluster alone ({count:,}): "
    "{cells}{more}.",
    "{count:,} 个{@样本}远离其余{@样本}，会独占一类，故未参与聚类，记为第 0 类：{cells}{more}。",
    formal="Outliers that took a cluster alone (n = {count:,}) were set aside as cluster 0: {cells}{more}.",
    advice=GROSS.advice,
)
GROSS_CELL = Phrase("{row} ({column} = {value})", "{row}（{column} = {value}）")
MORE_CELLS = Phrase(" and {count:,} more {@cells}", "，另有 {count:,} 处")
_WITHOUT_LOGARITHMS = Phrase("--scale z does without.", "--scale z 可不取对数。")
_PLAIN_Z = Phrase("--scale z gives the answer on plain z-scores.", "--scale z 可得到仅作标准化的结果。")
TAMED_SKEW = Phrase(
    "Logarithms were taken, since a few very large values would otherwise steer the clusters.",
    "{@变量}严重偏斜，少数极端值会左右分类，故已取对数。",
    advice=_WITHOUT_LOGARITHMS,
)
TOOK_SCALE = {
    "log": Phrase(
        "Logarithms were taken, since they show groups that skew blurs.",
        "{@变量}偏斜，取对数后分组更为清晰，故已取对数。",
        advice=_WITHOUT_LOGARITHMS,
    ),
    "within": Phrase(
        "Distance was measured by the spread within the clusters (the Mahalanobis distance), since this "
        "shows groups that z-scores alone blur.",
        "仅作 Z 分数标准化时分组不够清晰，故改按类内离散程度度量距离（马氏距离）。",
        advice=_PLAIN_Z,
    ),
    "log-within": Phrase(
        "Logarithms were taken and distance was measured by the spread within the clusters (the Mahalanobis "
        "distance), since this shows groups that z-scores alone blur.",
        "仅作 Z 分数标准化时分组不够清晰，故先取对数，再按类内离散程度度量距离（马氏距离）。",
        advice=_PLAIN_Z,
    ),
    "km": Phrase(
        "The {@columns} are a latitude and a longitude, so distance is in kilometres and the SSE in km².",
        "两个{@变量}为经纬度，故距离以千米计，类内平方和以平方千米计。",
        advice=Phrase("--scale z takes them as plain numbers.", "--scale z 可将其视为普通数值。"),
    ),
}
REPEATS = Phrase(
    "{count:,} of the {rows:,} {@rows} are exact repeats of another. They count towards the centres, but "
    "not as evidence of groups.",
    "{rows:,} 个{@样本}中有 {count:,} 个与其他{@样本}完全重复；它们参与计算类中心，但不作为存在分组的证据。",
)
REPEATS_IN_SAMPLE = Phrase(
    "In a sample of {rows:,} {@rows}, {count:,} are exact repeats of another. Repeats count towards the "
    "centres, but not as evidence of groups.",
    "抽取的 {rows:,} 个{@样本}中有 {count:,} 个与其他{@样本}完全重复；"
    "重复者参与计算类中心，但不作为存在分组的证据。",
)
WIDENED = Phrase(
    "The range of k was widened, since the evidence points to {k} groups.",
    "数据呈现 {k} 个分组，故扩大了类数的范围。",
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
