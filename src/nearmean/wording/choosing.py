"""Why a number of clusters is recommended."""

from nearmean.wording import Phrase

VERDICTS = {
    "clear": Phrase(
        "These are natural groups: rows are scarce between neighbouring clusters.",
        "相邻各类之间样本明显稀疏，数据存在自然分组。",
    ),
    "weak": Phrase(
        "There are signs of groups, but some clusters run into each other.",
        "数据有一定的分组迹象，但部分类别之间界限不清。",
    ),
    "none": Phrase(
        "No gap was found between the clusters: take them as a convenient cut, not as natural groups.",
        "各类之间未发现明显的间隔，宜视为便于描述的划分，而非自然分组。",
    ),
}
ELBOW = Phrase(
    "k = {k} is recommended: it lowers the SSE by {drop:.0%} from k = {fewer}, and no further cluster "
    "that was tried lowers it by more than {later:.0%}.{runner_up}",
    "建议取 k = {k}：类内平方和较 k = {fewer} 下降 {drop:.0%}，"
    "此后每增加一类至多下降 {later:.0%}。{runner_up}",
)
EXACT = Phrase(
    "k = {k} is recommended: the rows take only {k} different values.{runner_up}",
    "建议取 k = {k}：样本只有 {k} 种不同的取值。{runner_up}",
)
EASY = Phrase(
    "k = {k} is suggested because it is easy to describe; it explains {explained:.0%} of the variance."
    "{runner_up}",
    "建议取 k = {k}：类数适中、便于解释，可解释总变异的 {explained:.0%}。{runner_up}",
)
ONLY = Phrase("k = {k} is the only value that could be tried.", "可供比较的类数只有 k = {k}。")
RUNNER_UP = Phrase(" The runner-up is k = {k}.", "其次可取 k = {k}。")
COSTLY_SAMPLED = Phrase(
    " Silhouette, gap and stability use a sample of {scored:,} rows.",
    "轮廓系数、Gap 统计量和稳定性基于 {scored:,} 个抽样样本。",
)
ALL_SAMPLED = Phrase(
    " The table is from a sample of {fitted:,} rows; silhouette, gap and stability from {scored:,}.",
    "本表基于 {fitted:,} 个抽样样本，其中轮廓系数、Gap 统计量和稳定性基于 {scored:,} 个。",
)
