"""What only the terminal shows."""

from nearmean.wording import Phrase

ERROR = Phrase("Error: {cause}", "错误：{cause}")
COMPILING = Phrase(
    "Compiling for this machine. This takes some seconds, and is kept for later runs.",
    "正在为本机编译计算内核，需要数秒，以后运行无需重复。",
)
COMPILING_KERNELS = Phrase("Compiling", "正在编译")
COMPILED = Phrase("The kernels are in {folder}", "计算内核已存入 {folder}")
NO_CACHE = Phrase(
    "No folder for the kernels can be written to. Set NUMBA_CACHE_DIR to one that can.",
    "没有可写入的文件夹来存放计算内核。请将 NUMBA_CACHE_DIR 设为可写入的文件夹。",
)
READING = Phrase("Reading", "正在读取")
CHOOSING = Phrase("Choosing k", "正在选择类数")
STAGES = {
    "seeding": Phrase("Seeding", "正在选取初始中心"),
    "lloyd": Phrase("Iterating", "正在迭代"),
    "search": Phrase("Searching", "正在搜索"),
}
DESCRIBING = Phrase("Describing", "正在汇总")
WRITING = Phrase("Writing", "正在写入")
WROTE = Phrase("Wrote {path}", "已写入 {path}")

READ = Phrase("Reading", "数据读取")
METHOD = Phrase("Method", "方法")
NOTES = Phrase("Notes", "提示")
WHY_K = Phrase("Why k = {k}", "类数的选择")
MEMBERS = Phrase("Members, most typical first: {rows}", "成员（由典型到边缘）：{rows}")
TYPICAL = Phrase("Most typical: {rows}", "典型样本：{rows}")
CENTRES = Phrase("Centres, in {@original units}", "聚类中心（{@原始单位}）")
MEANS = Phrase("Means of the members, in {@original units}", "各类均值（{@原始单位}）")
SHARES = Phrase("Centres, in percent of {@a row}'s total", "聚类中心（占本行合计的比重，%）")
EXPLAINED = Phrase("Expl. %", "解释率%")
MORE_COLUMNS = Phrase(
    "These {@columns} differ most; -o and --json have the other {count}.",
    "仅列出类间差异最大的{@变量}，其余 {count} 个见 -o 或 --json 的输出。",
)
MORE_CLUSTERS = Phrase(
    "-o and --json have the other {count} clusters.", "其余 {count} 类见 -o 或 --json 的输出。"
)
STAGE = Phrase(
    "{title}: SSE {sse}, sum of distances {distances}", "{title}：类内平方和 {sse}，距离之和 {distances}"
)
STAGE_CLUSTER = Phrase("{number}  centre ({centre})  {rows}", "{number}  中心 ({centre})  {rows}")
START_CLUSTER = Phrase("{number}  centre ({centre})", "{number}  中心 ({centre})")
SCALED_START = Phrase("Start, in the scaled space", "初始（标准化后的数值）")

ASSIGNED = Phrase(
    "{rows:,} rows are assigned by a model of {k} clusters.", "已按模型（共 {k} 类）判别 {rows:,} 个样本。"
)
ONE_ASSIGNED = Phrase("1 row is assigned by a model of {k} clusters.", ASSIGNED.zh)
CLUSTER_NAME = Phrase("cluster_name", "类别名称")
FAR = Phrase("far", "离群")
FAR_ROWS = Phrase(
    "Far from every cluster or mostly blank, so their clusters are only a guess: {rows}.",
    "以下样本远离各类中心或大部分数值缺失，归类结果仅供参考：{rows}。",
)
MORE_ROWS = Phrase("-o and --json have every row's cluster.", "各样本的类别见 -o 或 --json 的输出。")
SHARE = Phrase("Share", "占比")
