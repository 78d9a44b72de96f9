"""What only the app shows. Its script puts values in place of %1 and %2."""

from nearmean.wording import Phrase, listings, questions, report
from nearmean.wording.table import deriving

ABOUT = Phrase(
    "Do the whole job in a browser. It needs no network, and the data stays on this machine.",
    "在浏览器中完成全部分析。无需联网，数据不会离开本机。",
)
SHORTCUT = Phrase("Put a launcher on the desktop, and end.", "在桌面上创建启动图标后退出。")
NO_BROWSER = Phrase("Only print the address.", "只显示网址，不打开浏览器。")
LANG = Phrase("The page's first language. Default: the locale's.", "页面的初始语言，默认依系统而定。")
RUNNING = Phrase(
    "nearmean is running at the address above. To end it, close this window or press Ctrl-C.",
    "nearmean 已在上面的网址运行。关闭本窗口或按 Ctrl-C 即可退出。",
)

STARTING = Phrase("Getting ready", "正在准备")
GATHERING = Phrase("Gathering the evidence", "正在计算各项检验")
DRAWING = Phrase("Drawing the figures", "正在绘图")
GONE = Phrase("The app no longer has this file. Open it again.", "程序中已没有该文件，请重新打开。")
CRASHED = Phrase(
    "The work ended unexpectedly. The window that started nearmean may say why.",
    "计算意外中止，启动 nearmean 的窗口中可能有详细信息。",
)

BEFORE = Phrase("Before: {headline}", "调整前：{headline}")
SAME_COMPANIONS = Phrase("The same rows are together as before.", "样本的分组与调整前相同。")
WENT = Phrase("The earlier cluster {number} → {parts}", "原第{number}类 → {parts}")
PART = Phrase("{rows:,} in cluster {number}", "第{number}类 {rows:,} 个")
PART_LEFT = Phrase("{rows:,} no longer in a cluster", "不再归类 {rows:,} 个")
KEPT = Phrase("Kept their rows: {clusters}.", "成员未变：{clusters}。")
RENUMBERED = Phrase("cluster {number} (was {old})", "第{number}类（原第{old}类）")
SAME_NUMBER = Phrase("cluster {number}", "第{number}类")
MOVERS = Phrase("Changed sides: {rows}.", "改变归属的样本：{rows}。")
SET_ASIDE = Phrase("Now set aside: {rows}.", "现已剔除的样本：{rows}。")
JOINED = Phrase("In no cluster before: {rows}.", "新归类的样本：{rows}。")

EQUAL_LOADS = Phrase(
    "Equal loads are those within {share:.0%} of the mean load.",
    "“均等”指各类的总量与平均值相差不超过 {share:.0%}。",
)
IN_NO_CLUSTER = Phrase(
    "Set aside, in no cluster: {count:,}.", "另有 {count:,} 个样本被剔除，未归入任何一类。"
)
MORE_FACTS = Phrase(
    "There are {count} more such notes. Each group shows its own.", "另有 {count} 条类似说明，见各组的结果。"
)

RESULT_FILE = Phrase("{table}-clusters", "{table}-聚类结果")
FIGURES_FILE = Phrase("{table}-figures", "{table}-图")
MODEL_FILE = Phrase("{table}-model", "{table}-模型")

PAGE = {
    "otherLanguage": Phrase("中文", "English"),
    "title": Phrase("Find the groups in your table", "找出表格中的类别"),
    "lead": Phrase(
        "How many there are, what sets each apart, and a report fit for a paper.",
        "分几类、各有什么特点，并附论文可用的报告。",
    ),
    "drop": Phrase("Drop a file here, or paste cells", "把文件拖到这里，或直接粘贴单元格"),
    "formats": Phrase(
        "Excel, CSV, SPSS, Stata and more, just as it is. Up to 1 GB.",
        "支持 Excel、CSV、SPSS、Stata 等格式，无需整理，最大 1 GB。",
    ),
    "choose": Phrase("Choose a file", "选择文件"),
    "examples": Phrase("Or try an example. All are made up.", "也可以试试示例（均为虚构数据）"),
    "recent": Phrase("Go back to", "继续分析"),
    "haveModel": Phrase("Assign new rows with a saved model", "用已保存的模型对新样本归类"),
    "private": Phrase("Your data stays on this computer.", "数据只在本机处理，不会上传到网络。"),
    "pastedFile": Phrase("pasted.tsv", "粘贴的数据.tsv"),
    "another": Phrase("Open a table", "打开表格"),
    "return": Phrase("Back", "返回结果"),
    "result": Phrase("Result", "聚类结果"),
    "table": Phrase("Table", "数据表"),
    "assign": Phrase("New rows", "新样本归类"),
    "fewer": Phrase("One cluster fewer", "减少一类"),
    "more": Phrase("One cluster more", "增加一类"),
    "chooseK": Phrase("Auto", "自动选择"),
    "automatic": Phrase("Automatic", "自动"),
    "automaticIs": Phrase("Automatic (%1)", "自动（%1）"),
    "automaticChip": Phrase("%1 (automatic)", "%1（自动）"),
    "settings": Phrase("Settings", "设置"),
    "inForce": Phrase("Settings in force", "当前设置"),
    "choices": Phrase("Scale, filter and more", "标准化、筛选及其他"),
    "jobChoices": Phrase("%1: choices and filter", "%1的设置与筛选"),
    "remove": Phrase("Remove %1", "取消“%1”"),
    "comma": Phrase(", ", "、"),
    "andMore": Phrase("%1 and %2 more", "%1及另外 %2 个"),
    "no": Phrase("No", "不使用"),
    "allTogether": Phrase("No: all rows together", "不分组"),
    "score": Phrase("%1 clusters: silhouette %2, %3% explained", "分 %1 类：轮廓系数 %2，解释 %3% 的方差"),
    "suggestedScore": Phrase(
        "%1 clusters (suggested): silhouette %2, %3% explained",
        "分 %1 类（建议）：轮廓系数 %2，解释 %3% 的方差",
    ),
    "separation": Phrase("separation", "轮廓系数"),
    "explained": Phrase("explained", "方差解释率"),
    "suggested": Phrase("suggested", "建议"),
    "filter": Phrase("Filter the rows", "筛选样本"),
    "column": Phrase("By column", "依据的列"),
    "tickValues": Phrase("Tick the values whose rows are to be used.", "勾选要保留的取值。"),
    "search": Phrase("Search", "搜索"),
    "all": Phrase("All", "全选"),
    "none": Phrase("None", "全不选"),
    "from": Phrase("From", "从"),
    "to": Phrase("to", "到"),
    "isOneOf": Phrase("is one of (with commas between)", "取值为（多个用逗号分隔）"),
    "firstRowsOnly": Phrase("These are the values of the first %1 rows.", "以上取值来自前 %1 行。"),
    "options": Phrase("More options", "更多选项"),
    "advanced": Phrase("Advanced", "高级选项"),
    "oneALine": Phrase("One on each line.", "每行一项。"),
    "undo": Phrase("Undo", "撤销"),
    "redo": Phrase("Redo", "重做"),
    "apply": Phrase("Apply", "应用"),
    "reset": Phrase("Clear all", "全部清除"),
    "cancel": Phrase("Cancel", "取消"),
    "close": Phrase("Close", "关闭"),
    "retry": Phrase("Try again", "重试"),
    "goBack": Phrase("Back to the last result", "返回上一个结果"),
    "noAnswer": Phrase("No result for %1 with these settings", "按当前设置无法分析 %1"),
    "noReport": Phrase("The figures and the evidence could not be made", "未能生成图表与检验结果"),
    "notOpened": Phrase("%1 could not be opened", "无法打开 %1"),
    "notWritten": Phrase("The download could not be written", "未能生成要下载的文件"),
    "notAssigned": Phrase("The rows of %1 could not be assigned", "无法对 %1 中的样本归类"),
    "writing": Phrase("%1: writing the file", "%1：正在生成文件"),
    "waiting": Phrase("%1: waiting its turn", "%1：等待生成"),
    "questions": Phrase("Questions about the table", "请确认"),
    "resume": Phrase("Show the figures and the evidence", "显示图表与检验结果"),
    "changes": Phrase("What changed", "与调整前相比"),
    "include": Phrase("Cluster it", "参与"),
    "leaveOut": Phrase("Leave it out", "不参与"),
    "setting": Phrase("%1: %2", "%1：%2"),
    "show": Phrase("Show", "显示"),
    "sideBySide": questions.SIDE_BY_SIDE,
    "rename": Phrase("Rename", "重命名"),
    "renaming": Phrase("Name the clusters", "为各类命名"),
    "namesInGroups": Phrase("A name holds for that number in every group.", "名称适用于各组中同一编号的类。"),
    "groupAlone": Phrase("Go on with %1 alone", "只分析 %1"),
    "unusedNames": Phrase(
        "No cluster has the rows that you called %1. Rename offers those names again.",
        "原先命名为 %1 的类，成员已有变化。可在“重命名”中再次选用这些名称。",
    ),
    "cluster": Phrase("Cluster %1", "第%1类"),
    "download": Phrase("Download", "下载"),
    "command": Phrase("The command for the same result", "可得到相同结果的命令"),
    "commandHint": Phrase(
        "Run it in the table's folder. Add -o report.docx to write a file, or --save model.json.",
        "在表格所在的文件夹中运行。加上 -o 报告.docx 可输出文件，加上 --save 模型.json 可保存模型。",
    ),
    "commandFollows": Phrase("It comes with the answer.", "得出结果后显示。"),
    "copy": Phrase("Copy", "复制"),
    "copied": report.SCRIPT["copied"],
    "source": Phrase("Save the table as %1", "将原始数据保存为 %1"),
    "reading": report.READING,
    "readingHint": Phrase(
        "The first rows. What is grey takes no part in the clustering. Change a column's role above it.",
        "以下为前几行，灰色部分不参与聚类。可在各列上方更改其用途。",
    ),
    "roleOf": Phrase("Role of %1", "“%1”列的用途"),
    "line": listings.ROW,
    "headerRow": Phrase("Row %1", "第 %1 行"),
    "noHeader": Phrase("None", "无表头"),
    "moreColumns": Phrase(
        "%1 more columns are not shown. More options can name them.",
        "另有 %1 列未显示，可在“更多选项”中指定。",
    ),
    "assignHint": Phrase(
        "Each row goes to the nearest of a model's clusters. Columns are matched by name.",
        "把每个新样本归入模型中最近的一类，变量按名称对应。",
    ),
    "model": Phrase("Model", "模型"),
    "thisModel": Phrase("The clusters of %1", "%1 的当前聚类结果"),
    "noModel": Phrase("None yet", "尚未选择"),
    "chooseModel": Phrase("Choose a saved model", "选择已保存的模型"),
    "useThisModel": Phrase("Use the present result", "使用当前结果"),
    "file": Phrase("File", "文件"),
    "whichSheet": Phrase("Which sheet holds the new rows?", "新样本在哪个工作表中？"),
    "whichGroup": Phrase(
        "Each group has clusters of its own. Choose the group whose clusters the new rows go to.",
        "各组的聚类结果不同，请选择按哪一组的结果归类。",
    ),
    "boundsNotKept": Phrase(
        "These clusters were held to bounds on their sizes, and new rows are not. So a row that the bounds "
        "kept from its nearest cluster goes there now.",
        "聚类时限制了各类规模，归类时则不作限制。因此，原先因规模限制未归入最近一类的样本，在此会归入最近的类。",
    ),
    "sending": Phrase("Opening %1", "正在打开 %1"),
    "tooLarge": Phrase(
        "The app takes files of up to 1 GB. The command nearmean FILE takes larger ones.",
        "页面可打开的文件最大为 1 GB。更大的文件请使用命令 nearmean 文件名。",
    ),
    "unreadable": Phrase(
        "The browser could not read %1. If it is a folder, open a file in it.",
        "浏览器无法读取 %1。如果它是文件夹，请打开其中的文件。",
    ),
    "ended": Phrase(
        "nearmean is no longer running. Start it again, and it opens a new page.",
        "nearmean 已退出。请重新启动，届时会打开新的页面。",
    ),
}
JOBS = {
    "logJob": Phrase("A log", "流水记录"),
    "whoseRows": Phrase("What to cluster", "聚类对象"),
    "eachOwner": Phrase("Each %1", "每个%1"),
    "eachLine": Phrase("Each line as it is", "每条记录（不汇总）"),
    "compareBy": Phrase("Compare them by", "比较依据"),
    "byMeasures": Phrase("These measures", "下列指标"),
    "hour": Phrase("These, by hour of the day", "下列指标在一天各小时的分布"),
    "weekday": Phrase("These, by day of the week", "下列指标在一周各天的分布"),
    "month": Phrase("These, by month", "下列指标在各月的分布"),
    "recency": deriving.RECENCY,
    "count": deriving.FREQUENCY,
    "sum": Phrase("total %1", "%1合计"),
    "mean": Phrase("mean %1", "%1均值"),
    "max": Phrase("largest %1", "%1最大值"),
    "min": Phrase("smallest %1", "%1最小值"),
    "sd": Phrase("spread of %1", "%1标准差"),
    "distinct": Phrase("number of different %1", "不同%1的个数"),
    "addMeasure": Phrase("Add a measure", "添加指标"),
    "measureHint": Phrase(
        "For the money spent, take the total of quantity times price. For the orders placed, take the number "
        "of different order numbers.",
        "例如，消费金额是“数量”乘以“单价”的合计，购买次数是不同订单号的个数。",
    ),
    "namePart": Phrase("Name (optional)", "名称（可不填）"),
    "countHint": Phrase("counts lines", "按记录条数计"),
    "purchases": Phrase("purchases", "购买次数"),
    "rfm": Phrase("Use RFM", "采用 RFM"),
    "rfmHint": Phrase("Recency, frequency and money", "最近一次消费、购买次数和消费金额"),
    "howPart": Phrase("Measure", "汇总方式"),
    "firstPart": Phrase("Of column", "列"),
    "secondPart": Phrase("Times (optional)", "乘以（可不选）"),
    "panelJob": Phrase("Several periods", "面板数据"),
    "pooled": Phrase("All periods together", "各期合并"),
    "pooledHint": Phrase("Each %1 counts once in each %2.", "每个%1在每个%2各算一个样本。"),
    "onePeriod": Phrase("One period", "只用一期"),
    "onePeriodHint": Phrase("Choose the %2.", "选择一个%2。"),
    "eachPeriod": Phrase("Each period, side by side", "各期分别聚类并对比"),
    "eachPeriodHint": Phrase("Shows which %1 changes cluster.", "可看出哪些%1改变了类别。"),
    "course": Phrase("The whole course", "按整个变化过程"),
    "courseHint": Phrase("One row for each %1, with every %2.", "每个%1一行，各%2的数据并列。"),
    "surveyJob": Phrase("A questionnaire", "问卷"),
    "itemsAlone": Phrase(
        "Each of the %1 items counts by itself. Items that measure one thing are better taken as one score.",
        "现按 %1 个题项逐题聚类。测量同一维度的题项宜合成维度得分。",
    ),
    "scoreFamilies": Phrase("Make the scores %1", "按 %1 合成维度得分"),
    "scoreOf": Phrase("%1 score", "%1得分"),
    "addScore": Phrase("Add a score", "添加维度"),
    "alterScore": Phrase("Change the score", "修改维度"),
    "scoreName": Phrase("Name of the score", "维度名称"),
    "nthScore": Phrase("Score %1", "维度%1"),
    "scoreHint": Phrase(
        "Tick its items. Their mean takes their place. Reverse an item that is worded the other way round.",
        "勾选该维度的题项，将以其均值代替这些题项。反向题请勾选“反向计分”。",
    ),
    "reversed": Phrase("reverse", "反向计分"),
    "isReversed": Phrase("Reverse %1", "%1 反向计分"),
    "itemCount": Phrase("%1 items", "%1 题"),
    "opposed": Phrase(
        "%2 is unreliable: %1 seems to be worded the other way round.", "“%2”不可靠：“%1”似为反向题。"
    ),
    "reverseThem": Phrase("Reverse", "反向计分"),
    "curvesJob": Phrase("Curves", "曲线"),
    "level": Phrase("By level", "按水平高低"),
    "levelHint": Phrase("High curves apart from low ones.", "数值大小相近的归为一类。"),
    "shape": Phrase("By shape", "按形状"),
    "shapeHint": Phrase(
        "When they rise and fall, whatever their size.", "涨落规律相近的归为一类，不论大小。"
    ),
    "placesJob": Phrase("Places", "地点"),
    "location": Phrase("By location alone", "只按位置"),
    "locationHint": Phrase("Areas, measured in kilometres.", "按千米距离划分片区。"),
    "everything": Phrase("By all columns", "按全部变量"),
    "everythingHint": Phrase("Location counts as two of them.", "经纬度只是其中两个变量。"),
    "balance": Phrase("Share out evenly", "均衡各类"),
    "noBalance": Phrase("No", "不均衡"),
    "equalCounts": Phrase("An equal number of places", "地点数相等"),
    "equalLoads": Phrase("An equal total of %1", "%1总量相等"),
}
"""The choices of each kind of job."""
ROLES = {
    "measurement": Phrase("Measurement", "数值变量"),
    "category": Phrase("Category", "分类变量"),
    "name": Phrase("Name", "样本名称"),
    "label": Phrase("Known class", "已知类别"),
    "weight": Phrase("Weight", "权重"),
    "profile": Phrase("Describes only", "仅用于描述"),
    "item": Phrase("In a score", "计入维度"),
    "unused": Phrase("Unused", "不使用"),
}
EXAMPLES = {
    "towns.csv": Phrase("Spending in 24 towns", "24 个城镇的家庭支出（英文）"),
    "customers.csv": Phrase("Card customers", "信用卡客户（英文）"),
    "spending_zh.csv": Phrase("24 cities, in Chinese", "24 个城市的消费支出"),
}
DOWNLOADS = {
    "docx": (Phrase("Word", "Word"), Phrase("A section for a paper", "可写入论文的分析报告")),
    "xlsx": (
        Phrase("Excel", "Excel"),
        Phrase("Each row's cluster, and every table", "带类别的数据和全部统计表"),
    ),
    "html": (Phrase("Web page", "网页"), Phrase("This report, as one file", "本报告，单个文件，便于分享")),
    "zip": (Phrase("Figures", "图片"), Phrase("PNG, SVG and PDF", "PNG、SVG 和 PDF 格式")),
    "csv": (Phrase("CSV", "CSV"), Phrase("The rows with their clusters", "带类别的数据")),
    "json": (PAGE["model"], Phrase("To assign new rows later", "以后用于新样本归类")),
}
"""By suffix: its name, and what it holds."""

OPTION_LABELS = {
    "k": Phrase("Clusters", "类数"),
    "scale": Phrase("Scale", "标准化"),
    "where": Phrase("Filter the rows", "筛选样本"),
    "size": Phrase("Cluster sizes", "各类规模"),
    "by": Phrase("Analyse each value of", "分组分析"),
    "trim": Phrase("Outliers", "离群样本"),
    "missing": Phrase("Blank cells", "缺失值"),
    "per": Phrase("One row for each", "汇总到每个"),
    "derive": Phrase("Computed", "计算变量"),
    "ratings": Phrase("Words as marks", "选项计分"),
    "score": Phrase("Score", "维度得分"),
    "reverse": Phrase("Reversed items", "反向计分"),
    "profile": Phrase("Only to describe", "仅用于描述"),
    "pca": Phrase("Principal components", "先提取主成分"),
    "pivot": Phrase("Spread into columns", "长表转宽表"),
    "transpose": Phrase("Cluster the columns", "对变量聚类"),
    "prove": Phrase("Prove it best", "证明最优"),
    "rename": Phrase("Rename columns", "变量改名"),
    "columns": Phrase("Columns to use", "使用的列"),
    "categories": Phrase("Categories to add", "加入的分类变量"),
    "drop": Phrase("Columns to leave out", "排除的列"),
    "name": ROLES["name"],
    "label": ROLES["label"],
    "weight": ROLES["weight"],
    "sheet": Phrase("Sheet", "工作表"),
    "header": Phrase("Header", "表头"),
    "encoding": Phrase("Encoding", "文本编码"),
    "decimal": Phrase("Decimal mark", "小数点"),
    "keep": Phrase("Also cluster", "另外纳入的列"),
    "drop_rows": Phrase("Leave out rows", "排除的行"),
    "keep_rows": Phrase("Keep rows", "保留的行"),
    "keep_totals": Phrase("Keep totals", "保留合计行"),
    "keep_codes": Phrase("Keep codes", "保留缺失值代码"),
    "metric": Phrase("Distance", "距离"),
    "algorithm": Phrase("Algorithm", "算法"),
    "init": Phrase("First centres", "初始中心"),
    "start_rows": Phrase("Starting rows", "初始样本"),
    "n_init": Phrase("Starts", "运行次数"),
    "refine": Phrase("Search effort", "搜索力度"),
    "max_iter": Phrase("Iterations", "迭代次数"),
    "tol": Phrase("Tolerance", "收敛容差"),
    "min_gain": Phrase("Least gain", "最小降幅"),
    "seed": Phrase("Seed", "随机种子"),
    "memory": Phrase("Memory", "内存"),
    "device": Phrase("Device", "计算设备"),
}
"""An option that has none goes by its name."""
VALUE_LABELS = {
    "size": {"equal": Phrase("Equal", "均等")},
    "pca": {
        "0.85": Phrase("Enough for 85%", "累计贡献率达 85%"),
        "2": Phrase("The first two", "前两个"),
        "3": Phrase("The first three", "前三个"),
    },
    "per": {"none": Phrase("line", "记录")},
    "ratings": {"none": PAGE["no"]},
    "header": {"none": PAGE["noHeader"]},
    "pivot": {"none": PAGE["no"]},
    "name": {"none": PAGE["no"]},
}
"""Words among the values of options that take others too."""
CHOICE_LABELS = {
    "scale": {
        "auto": PAGE["automatic"],
        "z": Phrase("Z-scores", "Z 分数"),
        "none": Phrase("As they are", "不标准化"),
        "minmax": Phrase("From 0 to 1", "极差（0–1）"),
        "robust": Phrase("Robust", "稳健标准化"),
        "log": Phrase("Logarithms", "取对数"),
        "within": Phrase("Spread within clusters", "按类内离散程度"),
        "log-within": Phrase("Logarithms, then spread within", "取对数后按类内离散程度"),
        "share": Phrase("Shares of a row", "行内占比"),
        "shape": Phrase("Shape of a row", "按曲线形状"),
        "clr": Phrase("Log-ratios", "中心对数比"),
        "km": Phrase("Places (km)", "经纬度（千米）"),
    },
    "missing": {
        "skip": Phrase("Use the cells present", "只用非缺失值"),
        "mean": Phrase("Fill with the mean", "以均值填补"),
        "median": Phrase("Fill with the median", "以中位数填补"),
        "zero": Phrase("Read as 0", "按 0 计"),
        "drop": Phrase("Leave the row out", "剔除该样本"),
    },
    "decimal": {"point": Phrase("Point (1.5)", "句点（1.5）"), "comma": Phrase("Comma (1,5)", "逗号（1,5）")},
}
