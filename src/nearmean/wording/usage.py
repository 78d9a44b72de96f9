"""The commands' help. A line with only \\b keeps click from rewrapping the paragraph after it."""

from nearmean.wording import Phrase

CLUSTER = Phrase(
    """Cluster the rows of a table with k-means, and explain the clusters.

FILE is delimited text, Excel, OpenDocument, SPSS, Stata, MATLAB, ARFF, JSON, Parquet or .npy,
perhaps zipped or gzipped; or - for standard input.

\b
  nearmean table.xlsx                       choose k, and say why
  nearmean table.xlsx -k 3 -o report.html   three clusters, with a report
  nearmean table.xlsx --scale share         who is alike in habit, not in level
  nearmean table.xlsx --save model.json     keep the clusters, and then:
  nearmean predict model.json new.xlsx      assign new rows to them
  nearmean app                              do it all in a browser
  nearmean compile                          compile the kernels now, for container images""",
    """对表格中的样本作 K 均值聚类，并解释各类的特征。

\b
FILE 可以是分隔文本、Excel、ODS、SPSS、Stata、MATLAB、ARFF、JSON、
Parquet 或 .npy 文件，也可以是 .zip、.gz 压缩包；- 表示标准输入。

\b
  nearmean 数据.xlsx                       自动选择类数并说明理由
  nearmean 数据.xlsx -k 3 -o 报告.docx     分为三类并生成报告
  nearmean 数据.xlsx --scale share         按结构而非水平分类
  nearmean 数据.xlsx --save 模型.json      保存模型，然后：
  nearmean predict 模型.json 新数据.xlsx   将新样本归类
  nearmean app                             在浏览器中操作
  nearmean compile                         预先编译计算内核，用于制作容器镜像""",
)
PREDICT = Phrase(
    "Assign the rows of FILE to the clusters of a MODEL written by --save. Columns are matched by name.",
    "用 --save 保存的模型 MODEL 对 FILE 中的样本归类，变量按名称对应。",
)
COMPILE = Phrase(
    "Compile every kernel for this CPU now, so that no later run waits. For container images.",
    "为本机 CPU 编译全部计算内核，以后运行无需等待。适用于制作容器镜像。",
)
HELP = Phrase("Show this help.", "显示本帮助。")
VERSION = Phrase("Show the version.", "显示版本号。")

K = Phrase(
    "The number of clusters, or a range or list to choose from. Default: chosen.",
    "类数，或供选择的范围、列表，默认自动选择。",
)
OUTPUT = Phrase(
    "Write .html, .docx, .xlsx, .csv or .parquet; a folder gets the figures. Repeatable.",
    "输出 .html .docx .xlsx .csv .parquet 文件， 或将图片存入文件夹；可多次使用。",
)
SCALE = Phrase(
    "How columns are scaled; within measures by the spread within clusters, share and clr compare "
    "proportions, shape curves, and km places. Default: auto, which is z, but log or within where they show "
    "groups that z misses, log for heavy skew, km for coordinates, and none for vectors or with cosine.",
    "标准化方法；within 按类内离散程度度量距离， share 和 clr 比较各行的构成， shape 比较曲线形态， "
    "km 用于经纬度。 "
    "默认 auto：一般取 z， log 或 within 能显示 z 看不出的分组时取之， 严重偏斜时取 log， 经纬度取 km， "
    "向量或余弦距离取 none。",
)
TRIM = Phrase(
    "Set aside this share of the farthest rows, such as 0.05. Default: auto, only gross outliers; "
    "0 keeps every row.",
    "剔除最远样本的比例，如 0.05。 默认 auto，只剔除极端异常值； 0 表示全部保留。",
)
RENAME = Phrase(
    "Call a column otherwise in the results. Repeatable.", "在结果中改用新的变量名； 可多次使用。"
)
CLUSTER_NAMES = Phrase(
    "Name the clusters in turn, as in a,b,c, or some, as in 2=b.",
    "各类的名称，如 甲,乙,丙； 或只命名部分，如 2=乙。",
)
PROVE = Phrase(
    "Prove that no partition is better, or how much better one can at most be. Up to 500 rows.",
    "证明所得划分为全局最优，或给出它与最优解差距的上限。最多 500 个样本。",
)
LANG = Phrase("Default: the table's language, then the locale's.", "输出语言，默认依表格或系统而定。")
JSON = Phrase("Print the result as JSON.", "以 JSON 格式输出结果。")
TRACE = Phrase("Show each iteration's centres, members and error.", "显示每次迭代的中心、成员和误差。")
SAVE = Phrase("Write the model, for nearmean predict.", "保存模型，供 nearmean predict 使用。")
COLUMNS = Phrase(
    "Use exactly these: names, numbers or spans, as in a,b,5..8. A category that is named takes part.",
    "只使用这些列，如 a,b,5..8； 其中的分类变量也参与聚类。",
)
DROP = Phrase("Leave out these columns.", "不使用这些列。")
NAME = Phrase("The column that names the rows.", "样本名称所在的列。")
SHEET = Phrase("A sheet's name or number.", "工作表的名称或序号。")
HEADER = Phrase("The header's row, or its rows, as in 3..4.", "表头所在的行，多行写作 3..4。")
ENCODING = Phrase("A text file's encoding, such as gbk.", "文本文件的编码，如 gbk。")
DECIMAL = Phrase("The decimal mark.", "小数点用句点还是逗号。")
MISSING = Phrase(
    "What to do with blank cells. Default: skip, which measures over the cells present.",
    "缺失值的处理方法。 默认 skip，即只按非缺失值计算。",
)
KEEP_TOTALS = Phrase("Keep rows that look like totals.", "保留疑似合计的行。")
METRIC = Phrase("Default: euclidean.", "距离，默认欧氏距离。")
ALGORITHM = Phrase("Default: auto, by the table's shape.", "迭代算法，默认按数据规模选择。")
INIT = Phrase("How the first centres are picked. Default: k-means++.", "初始中心的选法，默认 k-means++。")
START_ROWS = Phrase(
    "Start from these rows: numbers from 1, or names.", "以这些样本（序号或名称）为初始中心。"
)
START = Phrase("Start from the centres in this table, in original units.", "从文件读取初始中心（原始单位）。")
N_INIT = Phrase(
    "Keep the best of this many starts; 1 is one plain run.", "运行次数，取最优；1 表示不再搜索。"
)
REFINE = Phrase(
    "The search past a local optimum. Default: 1; a factor multiplies its effort.",
    "跳出局部最优的搜索；数值为力度倍数，默认 1。",
)
MAX_ITER = Phrase("The most iterations. Default: 300.", "最大迭代次数，默认 300。")
TOL = Phrase(
    "Stop when the centres move less than this, as in scikit-learn.", "收敛容差，含义同 scikit-learn。"
)
MIN_GAIN = Phrase(
    "Stop once an iteration lowers the SSE by no more than this.", "误差降幅不超过此值即停止迭代。"
)
MEMORY = Phrase(
    "A budget such as 500MB; a larger table is streamed. Default: half of the machine's.",
    "内存预算，如 500MB；超出时分块读取。默认为本机内存的一半。",
)
DEVICE = Phrase("cuda fits on an NVIDIA GPU. Default: cpu.", "cuda 表示在 NVIDIA GPU 上聚类。默认 cpu。")
SCHEDULER = Phrase(
    "Cluster Parquet files on the workers of this Dask scheduler.",
    "由该 Dask 调度器的工作节点对 Parquet 文件聚类。",
)
SEED = Phrase("Default: 0, so runs repeat.", "随机种子，默认 0，结果可重现。")

PREDICT_OUTPUT = Phrase(
    "Write the rows with their clusters as .csv, .xlsx or .parquet. Repeatable.",
    "将归类结果写入 .csv .xlsx .parquet 文件。",
)
PREDICT_MISSING = Phrase(
    "What to do with blank cells. Default: as the model did.", "缺失值的处理方法，默认与模型一致。"
)
PREDICT_LANG = Phrase("Default: the model's language.", "输出语言，默认与模型一致。")
