"""What is said of each stage of a fit, by its name: a sentence, and a box of the flowchart."""

from nearmean.wording import Phrase

ON_SAMPLE = Phrase(" on a sample of {rows:,} {@rows}", "在抽取的 {rows:,} 个{@样本}上，")
ITERATIONS = Phrase("{count} iterations", "迭代 {count} 次")
ONE_ITERATION = Phrase("1 iteration", "迭代 1 次")
STOPS = {
    "converged": Phrase("{@stood still} after {iterations}", "{iterations}后中心不再移动"),
    "tol": Phrase(
        "settled within the tolerance{@option} after {iterations}",
        "{iterations}后达到收敛容差{@option}",
        option="--tol",
    ),
    "min_gain": Phrase(
        "were stopped after {iterations}, when the SSE fell by no more than {min_gain:g}",
        "{iterations}后类内平方和的降幅不超过 {min_gain:g}",
    ),
    "max_iter": Phrase("were stopped at the limit of {iterations}", "{iterations}后达到次数上限"),
}
_RUN = Phrase("The centres {stop}.", "{stop}。")

SENTENCES = {
    "k-means++": Phrase(
        "The starting centres were chosen by k-means++{on_sample} (seed {seed}{@cite inside}).",
        "{on_sample}以 k-means++ 选取初始中心（随机种子 {seed}）{@cite}。",
    ),
    "random": Phrase(
        "The starting centres were {@rows} drawn at random (seed {seed}).",
        "随机抽取{@样本}作为初始中心（随机种子 {seed}）。",
    ),
    "range": Phrase(
        "The starting centres were random points in the data's range (seed {seed}).",
        "在取值范围内随机生成初始中心（随机种子 {seed}）。",
    ),
    "farthest": Phrase(
        "The starting centres were {@rows} far apart (seed {seed}{@cite inside}).",
        "以最远点法选取初始中心（随机种子 {seed}）{@cite}。",
    ),
    "given": Phrase("The starting centres were given.", "使用给定的初始中心。"),
    "grow": Phrase(
        "The clusters were grown from one{on_sample}, by splitting those whose split lowers the SSE most "
        "(seed {seed}{@cite inside}).",
        "{on_sample}从一个类出发，反复分裂使类内平方和下降最多的类，得到初始划分（随机种子 {seed}）{@cite}。",
    ),
    "split-merge": Phrase(
        "A better partition was sought{on_sample} by splitting some clusters and merging as many{@cite}.",
        "{on_sample}以分裂若干类、再合并同样多个类的方法搜索更优的划分{@cite}。",
    ),
    "swap": Phrase(
        "A better partition was sought{on_sample} by swapping centres and moving single {@rows}{@cite}.",
        "{on_sample}以交换中心、逐个调整{@样本}的方法搜索更优的划分{@cite}。",
    ),
    "exact": Phrase(
        "Dynamic programming then found the proven optimum{@cite}.", "再以动态规划求得全局最优解{@cite}。"
    ),
    "over-relaxed lloyd": Phrase(
        "Over-relaxed iterations, in which each centre steps past its mean, hastened convergence.",
        "以超松弛迭代（各中心越过类均值多走一段）加快收敛。",
    ),
    "running means": Phrase(
        "All {@rows} were then read in batches, each centre following the running mean of its {@rows}.",
        "再分批读取全部{@样本}，各中心随所含{@样本}的累计均值移动。",
    ),
    "lloyd": _RUN,
    "macqueen": _RUN,
    "hartigan": _RUN,
    "assign": Phrase("Each {@row} then went to its nearest centre.", "最后将各{@样本}归入最近的中心。"),
    "best of": Phrase("This was the best of {runs} runs.", "以上为 {runs} 次运行中最优的一次。"),
    "balance": Phrase(
        "The centres were moved towards the sizes allowed{on_sample}, by a price on each cluster.",
        "{on_sample}为各类附加代价并调整中心，使各类规模接近限制范围。",
    ),
    "size bounds": Phrase("Under the size bounds, the centres then {stop}.", "加入规模限制，{stop}。"),
    "bounded search": Phrase(
        "A better partition within the bounds was sought{on_sample} by moving a few centres at a time.",
        "{on_sample}每次扰动少数中心，搜索满足规模限制的更优划分。",
    ),
}
FROM_ROWS = Phrase("The starting centres were {rows}.", "以 {rows} 为初始中心。")
GAINED = Phrase("lowered the SSE by {gain} ({share})", "使类内平方和再降低 {gain}（{share}）")
NO_GAIN = Phrase("found nothing better", "未发现更优的划分")
SEARCHED = Phrase("The search {found}.", "搜索{found}。")
AGREED = Phrase(
    "The search {found}; {agreed} of {searches} independent searches reached this partition.",
    "搜索{found}；{searches} 次独立搜索中有 {agreed} 次得到此划分。",
)

BOXES = {
    "k-means++": Phrase(
        "Pick the starting centres by k-means++ (seed {seed})", "用 k-means++ 选取初始中心（随机种子 {seed}）"
    ),
    "random": Phrase(
        "Start from {@rows} drawn at random (seed {seed})", "随机抽取{@样本}作为初始中心（随机种子 {seed}）"
    ),
    "range": Phrase(
        "Start from random points within the data's range (seed {seed})",
        "在取值范围内随机生成初始中心（随机种子 {seed}）",
    ),
    "farthest": Phrase(
        "Start from {@rows} far apart (farthest-first, seed {seed})",
        "用最远点法选取初始中心（随机种子 {seed}）",
    ),
    "given": Phrase("Start from the given centres", "采用给定的初始中心"),
    "grow": Phrase(
        "Split one cluster into k{on_sample} (seed {seed})",
        "{on_sample}由一类逐步分裂为 k 类（随机种子 {seed}）",
    ),
    "split-merge": Phrase(
        "Search for a lower SSE by splits and merges{on_sample}", "{on_sample}分裂与合并各类，搜索更优解"
    ),
    "swap": Phrase(
        "Search for a lower SSE by swapping centres and moving {@rows}{on_sample}",
        "{on_sample}交换中心并逐个调整{@样本}，搜索更优解",
    ),
    "exact": Phrase("Find the exact optimum by dynamic programming", "用动态规划求出全局最优解"),
    "over-relaxed lloyd": Phrase("Iterate with over-relaxed steps", "作超松弛迭代"),
    "running means": Phrase(
        "Read all {@rows} in batches, and move each centre to its running mean",
        "分批读取全部{@样本}，将各中心移至累计均值",
    ),
    "lloyd": Phrase("Iterate without the size bounds", "不限规模进行迭代"),
    "assign": Phrase("Assign each {@row} to its nearest centre", "将各{@样本}分配到最近的中心"),
    "best of": Phrase(
        "Repeat from {runs} starts, and keep the lowest SSE",
        "以 {runs} 组初始中心重复计算，取类内平方和最小者",
    ),
    "balance": Phrase(
        "Move the centres towards the sizes allowed{on_sample}", "{on_sample}调整中心，使各类规模接近限制范围"
    ),
    "bounded search": Phrase(
        "Search for a lower SSE within the bounds{on_sample}", "{on_sample}在规模限制内搜索更优解"
    ),
}
