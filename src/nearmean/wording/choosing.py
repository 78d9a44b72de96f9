"""Why a number of clusters is recommended."""

from nearmean.wording import Phrase

VERDICTS = {
    "clear": Phrase(
        "These are natural groups: {@rows} are scarce between neighbouring clusters.",
        "相邻各类之间{@样本}明显稀疏，数据存在自然分组。",
    ),
    "weak": Phrase(
        "There are signs of groups, but some clusters run into each other.",
        "数据有一定的分组迹象，但部分类别之间界限不清。",
    ),
    "none": Phrase(
        "No clear gap was found between the clusters: take them as a convenient cut, not as natural groups.",
        "各类之间未发现明显的间隔，宜视为便于描述的划分，而非自然分组。",
        formal="No clear gap was found between the clusters: they are a convenient division rather than "
        "natural groups.",
    ),
}
BEST_SUPPORTED = Phrase(
    "k = {k} {@is recommended}: it has the strongest evidence of groups, judged by the gaps between "
    "clusters, the elbow in the SSE and the size of the smallest cluster. {gaps}{runner_up}",
    "{@建议取} k = {k}：综合类间间隔、类内平方和的拐点和最小类的规模，该方案的分组证据最强。"
    "{gaps}{runner_up}",
)
ONE_GAP = Phrase("A gap parts the two clusters.", "两类之间存在间隔。")
ALL_GAPS = Phrase("Gaps part all {pairs} pairs of neighbouring clusters.", "{pairs} 对相邻类之间均存在间隔。")
SOME_GAPS = Phrase(
    "Gaps part {gaps} of the {pairs} pairs of neighbouring clusters.",
    "{pairs} 对相邻类中有 {gaps} 对存在间隔。",
)
FAINT_GAPS = Phrase("No single gap is clear by itself.", "单看任何一对相邻类，间隔都不明显。")
LEANS_TO_TWO = Phrase(
    "k = {k} {@is suggested} because there is some sign of two groups, though too little to be sure; it "
    "explains {explained:.0%} of the variance.{runner_up}",
    "{@建议取} k = {k}：数据有分为两类的迹象，但证据尚不充分；可解释总变异的 {explained:.0%}。{runner_up}",
)
EXACT = Phrase(
    "k = {k} {@is recommended}: the {@rows} take only {k} different values.{runner_up}",
    "{@建议取} k = {k}：{@样本}只有 {k} 种不同的取值。{runner_up}",
)
EASY = Phrase(
    "k = {k} {@is suggested} because it is easy to describe; it explains {explained:.0%} of the "
    "variance.{runner_up}",
    "{@建议取} k = {k}：类数适中、便于解释，可解释总变异的 {explained:.0%}。{runner_up}",
)
ONLY = Phrase("k = {k} is the only value that could be tried.", "可供比较的类数只有 k = {k}。")
FROM_TO = Phrase("{low} to {high}", "{low}～{high}")
RUNNER_UP = Phrase(" The runner-up is k = {k}.", "{@其次可取} k = {k}。")
RIVAL = Phrase(
    " The runner-up is k = {k}, which is ahead on {scores}. Its clusters would hold {smallest:.0%} to "
    "{largest:.0%} of the {@rows} and explain {explained:.0%} of the variance; it is passed over because "
    "{why}.",
    "{@其次可取} k = {k}：该方案在{scores}上占优，各类{@样本}占比介于 {smallest:.0%}～{largest:.0%}，"
    "可解释总变异的 {explained:.0%}；但{why}，故未采用。",
)
LEARNT_FOR_K = Phrase(
    "{reason} The usual scores are measured in the space that was learnt for k = {k}, which favours it.",
    "{reason}各项常用指标均在按 k = {k} 估计的空间中计算，因而对该方案较为有利。",
)
WITHOUT_BOUNDS = Phrase(
    "{reason} These figures are of fits without size bounds, for the values of k that the bounds allow.",
    "{reason}以上仅比较规模限制所允许的类数，各项指标均按不限规模的聚类计算。",
)
SILHOUETTE = Phrase("silhouette", "轮廓系数")
STABILITY = Phrase("stability", "稳定性")
TOO_TINY = Phrase(
    "its smallest cluster has too few {@rows} ({size:,})", "其最小的一类仅有 {size:,} 个{@样本}"
)
MERGES_GROUPS = Phrase("it joins clusters that have a gap between them", "其合并了彼此存在间隔的类")
CUTS_GROUPS = Phrase(
    "some of its neighbouring clusters have no clear gap between them", "其部分相邻类之间没有明显的间隔"
)
LESS_SUPPORTED = Phrase("its evidence of groups is weaker", "其分组证据较弱")
TOO_COARSE = Phrase(
    "it shows no clear gap either, and without one these scores favour few clusters, which say little",
    "其同样没有明显的间隔，此时上述指标本身偏向较少的类数，而类数过少不利于区分层次",
)
TOO_FINE = Phrase("more clusters are harder to describe", "类数较多，不便解释")
OWN_DISTANCE = Phrase("each sets how distance is measured", "二者都规定了距离的度量方式")
TOO_WIDE = Phrase(
    "{scale} takes up to {most} columns, and there are {count:,}.",
    "{scale} 至多支持 {most} 个变量，现有 {count:,} 个。",
)
COSTLY_SAMPLED = Phrase(
    " Silhouette, gap and stability use a sample of {scored:,} {@rows}.",
    "轮廓系数、Gap 统计量和稳定性基于 {scored:,} 个抽样{@样本}。",
)
ALL_SAMPLED = Phrase(
    " The table is from a sample of {fitted:,} {@rows}; silhouette, gap and stability from {scored:,}.",
    "本表基于 {fitted:,} 个抽样{@样本}，其中轮廓系数、Gap 统计量和稳定性基于 {scored:,} 个。",
)
