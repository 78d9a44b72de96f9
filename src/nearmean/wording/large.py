"""Tables that are larger than memory."""

from nearmean.wording import Phrase

STREAMED = Phrase(
    "The table is too large to analyse in {megabytes:,} MB, so its {rows:,} rows were read block by "
    "block{@option}.",
    "数据量超出 {megabytes:,} MB 的内存预算，{rows:,} 行数据已分块读取{@option}。",
    option="--memory",
)
DISTRIBUTED = Phrase(
    "The {rows:,} rows were read and clustered by the workers at {address}{@option}.",
    "{rows:,} 行数据由集群 {address} 的工作节点读取并聚类{@option}。",
    option="--scheduler",
)
SAMPLED = Phrase(
    "Sizes, centres, SDs and the SSE come from all rows. The reading decisions, k, category counts and the "
    "rows named come from a sample of {rows:,}.",
    "各类样本数、类中心、标准差和类内平方和按全部数据计算；读取方式、k 的选择、"
    "分类变量的频数及列出的样本依据随机抽取的 {rows:,} 行。",
)
ROWS_NOT_LISTED = Phrase(
    'Above {limit:,} rows, "rows" is empty. Write them with -o rows.parquet or -o rows.csv.',
    "超过 {limit:,} 行时“rows”为空，请用 -o rows.parquet 或 -o rows.csv 导出。",
)

MEASURING = Phrase("Pass over the file: column statistics", "遍历文件：计算各列统计量")
SCALING = Phrase("Pass over the file: scaling", "遍历文件：标准化")
FITTING = Phrase("Pass {number} over the rows", "第 {number} 遍迭代")
DESCRIBING = Phrase("Pass over the file: cluster statistics", "遍历文件：计算各类统计量")
LABELLING = Phrase("Pass over the file: labelling the rows", "遍历文件：标注各行所属的类")

BAD_MEMORY = Phrase(
    "--memory takes a size of 1MB or more, such as 500MB or 4GB; not {size}.",
    "--memory 应为不小于 1MB 的容量，如 500MB 或 4GB，不能是 {size}。",
)
NO_SCRATCH = Phrase(
    "Cannot write a scratch file in {folder}: {reason}. Set TMPDIR to a folder on a disk with more room.",
    "无法在 {folder} 写入临时文件：{reason}。请将 TMPDIR 设为空间更大的磁盘上的文件夹。",
)
CHANGED = Phrase(
    "The file has changed since it was first read, so the clusters no longer fit its rows. Run it again.",
    "文件在首次读取之后发生了变化，聚类结果已不能对应其中的数据，请重新运行。",
)
NEEDS_MEMORY = Phrase(
    "{what} needs all rows in memory. Leave it out, or raise --memory and leave out --scheduler.",
    "{what} 需要将全部数据载入内存。请去掉该选项，或调高 --memory 且不使用 --scheduler。",
)
NO_WORKBOOK = Phrase(
    "{path} needs all rows in memory. Write .csv or .parquet, or raise --memory and leave out --scheduler.",
    "写出 {path} 需要将全部数据载入内存。请改为 .csv 或 .parquet，或调高 --memory 且不使用 --scheduler。",
)
NOT_PARQUET = Phrase(
    "--scheduler needs a Parquet file, or a folder of them, that the workers can read.",
    "--scheduler 要求输入为各工作节点都能读取的 Parquet 文件或其所在的文件夹。",
)
NO_DASK = Phrase(
    '--scheduler needs Dask: pip install "nearmean[dask]".',
    '--scheduler 需要 Dask：pip install "nearmean[dask]"。',
)
NO_SCHEDULER = Phrase(
    "No Dask scheduler answers at {address}: {reason}", "无法连接 Dask 调度器 {address}：{reason}"
)
CLUSTER_FAILED = Phrase(
    "The cluster at {address} could not do the work: {reason}", "集群 {address} 未能完成计算：{reason}"
)
