"""Known classes, weights, categories, bounded sizes and groups: help, findings and refusals."""

from nearmean.wording import Phrase

LABEL_HELP = Phrase(
    "The column of known classes: not clustered, but compared with the clusters.",
    "已知类别所在的列： 不参与聚类， 只与聚类结果对照。",
)
CATEGORIES_HELP = Phrase(
    "Cluster these columns too, as categories, even if numbers stand for their levels.",
    "这些列作为分类变量一并参与聚类， 取值为数字编码的也可以。",
)
WEIGHT_HELP = Phrase(
    "The column that says how many times each row counts.", "权重所在的列， 即每行按几个样本计。"
)
SIZE_HELP = Phrase(
    "Bounds on each cluster's rows, or its total --weight: equal, 10..14, 10.. or ..14.",
    "每类的样本数或总权重的范围： equal（均分）、 10..14、 10.. 或 ..14。",
)

ONE_COLUMN = Phrase("{option} takes one column, not {columns}.", "{option} 只能指定一列，现为：{columns}。")
TWO_ROLES = Phrase(
    "Column {column} is given to {option}, so it cannot be clustered too (--columns).",
    "“{column}”列已用于 {option}，不能同时参与聚类（--columns）。",
)
NOT_TOGETHER = Phrase("{first} cannot go with {second}: {why}.", "{first} 不能与 {second} 同用：{why}。")
OF_ROWS = Phrase("it is about rows, and the columns are clustered", "该选项针对样本，而此时是对变量聚类")
A_CATEGORY = Phrase("The category {column}", "分类变量“{column}”")
NEEDS_NUMBERS = Phrase("that takes only numbers", "后者只适用于数值")
TOO_MANY_LEVELS = Phrase(
    "Column {column} would be a category, but its {count:,} different values are too many for one.",
    "“{column}”列有 {count:,} 种不同取值，不宜作为分类变量。",
)
LEVEL_COUNT = Phrase(
    "{option} needs from 2 to {most:,} different values, and column {column} has {count:,}.",
    "{option} 要求有 2 到 {most:,} 种不同取值，而“{column}”列有 {count:,} 种。",
)
BAD_WEIGHT = Phrase(
    "{place}: {cell} is no weight. A weight is a number from 0 (--weight).",
    "{place}：{cell} 不能作为权重，权重应为非负数（--weight）。",
)
NO_WEIGHT = Phrase("No row has a weight above 0 (--weight).", "没有权重大于 0 的行（--weight）。")
UNWEIGHED = Phrase(
    "Left out for having no weight ({count:,}): {items}.", "{count:,} 行缺少权重，未参与分析：{items}。"
)
WEIGHED = Phrase(
    "Each {@row} counts as many times as its {column}, {total} in all{@option}.",
    "各{@样本}以“{column}”为权重，总权重为 {total}{@option}。",
    option="--weight",
)
WEIGHED_SUMS = Phrase(
    "Every count, sum and mean below takes {@a row} as many times as its weight.",
    "以下计数、求和与均值均按{@样本}的权重计算。",
)
WEIGHT = Phrase("Weight", "总权重")
WITH_WEIGHT = Phrase(
    "{size:,} {@rows} with a weight of {weight} ({share})",
    "共 {size:,} 个{@样本}，总权重 {weight}（{share}）",
)
ONE_WITH_WEIGHT = Phrase(
    "1 {@row} with a weight of {weight} ({share})", "仅 1 个{@样本}，权重 {weight}（{share}）"
)

CODED = Phrase(
    "Categories take part as a 0/1 column for each level, whose mean is the level's share: {columns}.",
    "分类变量按取值展开为 0/1 变量后参与聚类，其均值即该取值的占比：{columns}。",
)
CODED_SCALE = Phrase(
    "The 0/1 {@columns} of the categories were instead divided by the root of their mean Gini impurity, so "
    "that a category weighs about as much as a number.",
    "分类{@变量}的 0/1 {@变量}则统一除以平均基尼不纯度的平方根，"
    "使每个分类{@变量}与一个数值{@变量}的作用相当。",
)
LEVEL_SHARE = Phrase(
    "{column} is {level} in {share} (overall {overall})",
    "“{column}”为“{level}”的占 {share}（总体 {overall}）",
)
LEVEL_TRAIT = Phrase("{column} {level}", "{column}为{level}")
LEVELS = Phrase("Commonest levels in each cluster", "各类中最常见的取值")
WITH_SHARE = Phrase("{level} ({share})", "{level}（{share}）")

CLASSES = Phrase("Known classes by cluster", "已知类别与聚类结果的交叉表")
MATCH = Phrase("Matched with", "对应的类")
CLASSES_NOTE = Phrase(
    "Classes and clusters are paired one to one so that most {@rows} agree. {@Rows} with no class or no "
    "cluster are not counted.",
    "已知类别与各类一一配对，使一致的{@样本}最多；类别缺失或未归类的{@样本}不计在内。",
)
AGREEMENT = Phrase(
    "Against {column}, which took no part, {accuracy:.1%} of the {@rows} agree under the best matching "
    "({right} of {total}), and the adjusted Rand index is {ari:.3f}.",
    "与未参与聚类的“{column}”对照，最优配对下的准确率为 {accuracy:.1%}（{right}/{total}），调整兰德指数为 "
    "{ari:.3f}。",
)
DISAGREE = Phrase("These disagree: {rows}.", "不一致的样本：{rows}。")
DISAGREEING = Phrase("{@Rows} that disagree with their class", "与已知类别不一致的{@样本}")
CLUSTERS_CLASS = Phrase("Its cluster's class", "该类对应的类别")
SEE_CLASSES = Phrase(
    "{table} crosses the clusters with the known classes.", "{table} 为聚类结果与已知类别的对照。"
)

A_SIZE = Phrase("equal, or bounds such as 10..14, 10.. or ..14", " equal，或形如 10..14、10..、..14 的范围")
ALL_ARE_PLACED = Phrase("bounds place every row", "限定规模时每个样本都须归类")
ALL_AT_ONCE = Phrase("bounds place all rows at once", "限定规模时须同时分配全部样本")
ALL_ROWS = Phrase("the {total} rows", "样本总数 {total}")
ALL_WEIGHT = Phrase("the total weight, {total}", "总权重 {total}")
TOO_LITTLE_ROOM = Phrase(
    "--size {size}: {k} clusters of at most {bound} hold {product}, which is less than {whole}.",
    "--size {size}：{k} 类、每类至多 {bound}，共可容纳 {product}，小于{whole}。",
)
TOO_LITTLE_TO_FILL = Phrase(
    "--size {size}: {k} clusters of at least {bound} need {product}, which is more than {whole}.",
    "--size {size}：{k} 类、每类至少 {bound}，共需 {product}，大于{whole}。",
)
WOULD_FIT = Phrase("{refusal} -k {ks} would fit.", "{refusal}可改用 -k {ks}。")
GIVE_K = Phrase(
    "--size {size} allows k = {ks}, too many clusters to choose among. Give one with -k.",
    "--size {size} 允许的类数为 {ks}，类数过多，无法自动选择，请用 -k 指定。",
)
TOO_HEAVY = Phrase(
    "--size {size}: row {row} alone weighs {weight}, and a cluster may hold {bound}.",
    "--size {size}：样本 {row} 的权重为 {weight}，已超过每类的上限 {bound}。",
)
UNMET = Phrase(
    "--size {size}: no way was found to share these weights among {k} clusters of {bounds}. Widen them.",
    "--size {size}：未能把这些权重分成 {k} 类且每类{bounds}，请放宽范围。",
)
BETWEEN = Phrase("{low} to {high}", "介于 {low}～{high}")
EXACTLY = Phrase("{low}", "为 {low}")
AT_LEAST = Phrase("at least {low}", "不少于 {low}")
AT_MOST = Phrase("at most {high}", "不超过 {high}")
SIZED = Phrase(
    "Each cluster was held to {bounds} {@rows}{@option}.",
    "限定每类的{@样本}数{bounds}{@option}。",
    option="--size",
)
SIZED_BY_WEIGHT = Phrase(
    "Each cluster was held to a total weight of {bounds}{@option}.",
    "限定每类的总权重{bounds}{@option}。",
    option="--size",
)
DISPLACED = Phrase(
    "For the bounds' sake, {count:,} of the {@rows} are not in the cluster with the nearest centre.",
    "为满足规模限制，有 {count:,} 个{@样本}未归入距离最近的类。",
)
ASSIGN_SIZED = Phrase(
    "Assign the {@rows} at the least SSE that keeps the clusters' sizes within their bounds",
    "在满足规模限制的前提下分配{@样本}，使类内平方和最小",
)
ITERATION_SIZED = Phrase(
    "In each iteration the {@rows} are assigned at the least SSE that keeps the sizes within their bounds, "
    "and then each centre is recomputed from its $n_g$ {@rows}:",
    "每次迭代先在满足规模限制的前提下分配{@样本}，使类内平方和最小，再由类内的 $n_g$ 个{@样本}重新计算中心：",
)

BY_HELP = Phrase(
    "One analysis for each value of this column, side by side.", "按该列的取值分组， 各组分别聚类并对照。"
)
BY_GIVES_MANY = Phrase(
    "--by gives an analysis for each group, and one is needed here.", "--by 会得到多组结果，此处只能有一组。"
)
GROUP = Phrase("{column} = {value}", "{column} = {value}")
IN_GROUP = Phrase("Where {group}: {cause}", "在 {group} 一组中：{cause}")
NO_ONE_MODEL = Phrase(
    "--save cannot go with --by: each group has a model of its own. Choose one with --where.",
    "--save 不能与 --by 同用：每组各有一个模型，请用 --where 选定一组。",
)
NO_GROUP = Phrase(
    "Left out for having no {column} ({count:,}): {items}.",
    "{count:,} 行缺少“{column}”，未参与分析：{items}。",
)
GROUPS_HEADLINE = Phrase(
    "{rows:,} {@rows} are clustered apart for each of the {count} values of {column}, each on its own scale.",
    "按“{column}”将 {rows:,} 个{@样本}分为 {count} 组，各组分别标准化并聚类。",
)
MATCHED_BY_MEMBERS = Phrase(
    "Where a group has as many clusters as the one before, each keeps its number, matched by its members.",
    "相邻两组类数相同时，共同成员最多的类编号相同。",
)
MATCHED_BY_CENTRES = Phrase(
    "Where a group has as many clusters as the one before, each keeps its number, matched by its profile.",
    "相邻两组类数相同时，特征最接近的类编号相同。",
)
SOME_CHANGED = Phrase(
    "Of the {shared:,} names that are in several groups, {changed:,} changed cluster.",
    "在多组中出现的 {shared:,} 个对象里，有 {changed:,} 个改变了类别。",
)
SIDE_BY_SIDE = Phrase("The groups side by side", "各组对照")
GROUP_CLUSTERS = Phrase("Clusters of each group", "各组的聚类结果")
GROUP_CENTRES = Phrase("Centres in each group", "各组的聚类中心")
CHANGES = Phrase("Who changed cluster", "类别发生变化的对象")
CHANGES_NOTE = Phrase(
    "Cluster numbers. Where k differs between groups, a cluster that is only split or joined moves no one.",
    "表中为类别编号；两组类数不同时，整类的拆分或合并不计为改变类别。",
)
ARI_WITH_LAST = Phrase("ARI with the last", "与上一组的 ARI")
SCALING = Phrase("Scaling", "标准化")
SEE_GROUPS = {
    "groups": Phrase("{table} compares the groups.", "{table} 为各组的总体情况。"),
    "group_clusters": Phrase("{table} lists their clusters.", "{table} 列出各组的类。"),
    "group_centres": Phrase("{table} gives the centres.", "{table} 为各组的聚类中心。"),
    "changes": Phrase("{table} shows who changed cluster.", "{table} 列出类别发生变化的对象。"),
}
METHOD_OF_FIRST = Phrase("Data and method, shown for {group}", "数据与方法（以 {group} 为例）")
ONE_GROUP_LEFT = Phrase(
    "The filter {conditions} leaves one value of {column}, and --by needs two or more. Widen --where, or "
    "leave out --by.",
    "筛选条件 {conditions} 只留下“{column}”的一种取值，而 --by 至少需要两种。请放宽 --where，或去掉 --by。",
)
