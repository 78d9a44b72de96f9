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
        "No gap was found between the clusters: take them as a convenient cut, not as natural groups.",
        "各类之间未发现明显的间隔，宜视为便于描述的划分，而非自然分组。",
        formal="No gap was found between the clusters: they are a convenient division rather than natural "
        "groups.",
    ),
}
ELBOW = Phrase(
    "k = {k} {@is recommended}: it lowers the SSE by {drop:.0%} from k = {fewer}, and no further cluster "
    "that was tried lowers it by more than {later:.0%}.{runner_up}",
    "{@建议取} k = {k}：类内平方和较 k = {fewer} 下降 {drop:.0%}，此后每增加一类至多下降 {later:.0%}。"
    "{runner_up}",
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
RUNNER_UP = Phrase(" The runner-up is k = {k}.", "{@其次可取} k = {k}。")
RIVAL = Phrase(
    " The runner-up is k = {k}, which is ahead on {scores}. Its clusters would hold {smallest:.0%} to "
    "{largest:.0%} of the {@rows} and explain {explained:.0%} of the variance; it is passed over because "
    "{why}.",
    "{@其次可取} k = {k}：该方案在{scores}上占优，各类{@样本}占比介于 {smallest:.0%}～{largest:.0%}，"
    "可解释总变异的 {explained:.0%}；但{why}，故未采用。",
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
MERGES_GROUPS = Phrase(
    "it stops short of the elbow, where {explained:.0%} is explained",
    "其尚未到达类内平方和的拐点（拐点处可解释 {explained:.0%}）",
)
TOO_COARSE = Phrase(
    "it is too coarse: these scores favour few clusters, and the chosen k explains {explained:.0%}",
    "该划分过粗，解释率低于所选方案的 {explained:.0%}，而上述指标本身偏向较少的类数",
)
PAST_THE_ELBOW = Phrase(
    "it lies past the elbow, where {explained:.0%} is explained, and no later cluster marks so sharp a one",
    "其已越过类内平方和的拐点（拐点处可解释 {explained:.0%}），此后再无同样明显的拐点",
)
TOO_FINE = Phrase("more clusters are harder to describe", "类数较多，不便解释")
COSTLY_SAMPLED = Phrase(
    " Silhouette, gap and stability use a sample of {scored:,} {@rows}.",
    "轮廓系数、Gap 统计量和稳定性基于 {scored:,} 个抽样{@样本}。",
)
ALL_SAMPLED = Phrase(
    " The table is from a sample of {fitted:,} {@rows}; silhouette, gap and stability from {scored:,}.",
    "本表基于 {fitted:,} 个抽样{@样本}，其中轮廓系数、Gap 统计量和稳定性基于 {scored:,} 个。",
)
