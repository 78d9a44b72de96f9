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
IN_DOUBT = Phrase(
    "There are signs of groups, but they may come from a fault in the data, which should be checked first.",
    "数据有分组迹象，但可能源于数据本身的问题，应先核对。",
)
BUT_TINY = Phrase(
    "{@Rows} are scarce between the larger clusters, but there are too few in {clusters} to speak of a "
    "natural group.",
    "较大的各类之间{@样本}明显稀疏，但{clusters}的{@样本}过少，不足以视为自然分组。",
)
BY_ZEROS = Phrase(
    "The clusters only part the {@rows} that have a zero in {columns} from those that have not. They are no "
    "sign of groups among the other amounts.",
    "各类的区别仅在于“{columns}”是否为 0，并不表明非零的数值中存在分组。",
)
BEST_SUPPORTED = Phrase(
    "k = {k} {@is recommended}: it has the strongest evidence of groups, judged by the dips in density "
    "between clusters, the elbow in the SSE and the size of the smallest cluster. {gaps}{runner_up}",
    "{@建议取} k = {k}：综合类间的低密度区域、类内平方和的拐点和最小类的规模，该方案的分组证据最强。"
    "{gaps}{runner_up}",
)
ONE_GAP = Phrase("The density of {@rows} dips between the two clusters.", "两类之间存在低密度区域。")
ALL_GAPS = Phrase(
    "The density of {@rows} dips between each pair of adjacent clusters.",
    "{pairs} 对相邻类之间均存在低密度区域。",
)
SOME_GAPS = Phrase(
    "The density of {@rows} dips between {gaps} of the {pairs} pairs of adjacent clusters.",
    "{pairs} 对相邻类中有 {gaps} 对之间存在低密度区域。",
)
FAINT_GAPS = Phrase(
    "No single dip in density is clear by itself.", "单看任何一对相邻类，低密度区域都不明显。"
)
LEANS_TO_TWO = Phrase(
    "k = {k} {@is suggested} because there is some sign of two groups, though too little to be sure."
    "{runner_up}",
    "{@建议取} k = {k}：数据有分为两类的迹象，但证据尚不充分。{runner_up}",
)
EXACT = Phrase(
    "k = {k} {@is recommended}: the {@rows} take only {k} different values.{runner_up}",
    "{@建议取} k = {k}：{@样本}只有 {k} 种不同的取值。{runner_up}",
)
BY_CONVENTION = Phrase(
    "No value of k shows natural groups, so k is set for ease of description, aiming at {low} to {high} "
    "clusters. k = {k} {@is suggested} {why}.{runner_up}",
    "各类数下均未见自然分组，故从便于描述出发，优先考虑 {low}～{high} 类。{@建议取} k = {k}，{why}。"
    "{runner_up}",
)
AT_ELBOW = Phrase("because the SSE has an elbow there", "因类内平方和在此处出现拐点")
FEWEST = Phrase("as the simplest of these", "即其中最简洁的方案")
NEAREST = Phrase("as the nearest of the values compared", "即所比较的类数中最接近该范围者")
NONE_TINY = Phrase(
    "as the smallest value from {low} up without a very small cluster (under 3 {@rows}, or under "
    "{share:.0%})",
    "即 {low} 类及以上的方案中不含过小类（不足 3 个{@样本}或不足 {share:.0%}）的最简洁者",
)
ALL_TINY = Phrase(
    "because no solution compared in that range avoids a very small cluster (under 3 {@rows}, or under "
    "{share:.0%})",
    "因所比较的方案中，该范围内者均含有过小的类（不足 3 个{@样本}或不足 {share:.0%}）",
)
ONLY = Phrase("k = {k} is the only value that could be tried.", "可供比较的类数只有 k = {k}。")
FROM_TO = Phrase("{low} to {high}", "{low}～{high}")
RUNNER_UP = Phrase(" The runner-up is k = {k}.", "{@其次可取} k = {k}。")
RIVAL = Phrase(
    " The runner-up is k = {k}, with clusters of {smallest:.0%} to {largest:.0%} of the {@rows}. It is "
    "ahead on {scores}, but {why}.",
    "{@其次可取} k = {k}（各类占比 {smallest:.0%}～{largest:.0%}），其{scores}更优，但{why}。",
)
LEARNT_FOR_K = Phrase(
    "{reason} The usual scores use the metric fitted for k = {k}, and may favour that solution.",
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
MERGES_GROUPS = Phrase("it joins clusters between which the density dips", "其合并了被低密度区域隔开的类")
CUTS_GROUPS = Phrase(
    "some of its neighbouring clusters have no clear gap between them", "其部分相邻类之间没有明显的间隔"
)
LESS_SUPPORTED = Phrase("its evidence of groups is weaker", "其分组证据较弱")
TOO_COARSE = Phrase(
    "it is no natural division either: it is the coarser description, and as valid a one",
    "同样不是自然分组；若只需粗分，亦可采用",
)
NO_GROUPS_EITHER = Phrase(
    "it is no natural division either: it is another description, and as valid a one",
    "同样不是自然分组，可作为另一种描述方案",
)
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
    " The scores are from a sample of {fitted:,} {@rows}.{costly}",
    "各指标基于 {fitted:,} 个抽样{@样本}。{costly}",
)
