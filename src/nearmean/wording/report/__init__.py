"""The headings and the connecting text of a report."""

from nearmean.wording import Phrase

TITLE = Phrase("K-means cluster analysis", "K 均值聚类分析报告")
SOURCE = Phrase("Data: {source}", "数据：{source}")
SOURCE_SHEET = Phrase("Data: {source}, sheet {sheet}", "数据：{source}，工作表“{sheet}”")
ANSWER = Phrase("Answer", "主要结论")
CLUSTERS = Phrase("Clusters", "各类特征")
CENTRES = Phrase("Sizes and centres", "各类的规模与中心")
SHADING = Phrase(
    "Red is above the overall mean and blue below; the shade deepens at {steps} standard deviations.",
    "红色表示高于总体均值，蓝色表示低于总体均值；偏离达到 {steps} 个标准差时颜色依次加深。",
)
FIGURES = Phrase("Figures to copy", "可复制的插图")
WHY_K = Phrase("Why k = {k}", "类数的确定")
K_GIVEN = Phrase(
    "k = {k} was given, and not chosen from the data.", "类数 k = {k} 为事先给定，未依据数据选择。"
)
READING = Phrase("How the table was read", "数据的读取与处理")
DRIVERS = Phrase("What sets them apart", "类间差异")
ROBUSTNESS = Phrase("How firm it is", "稳健性")
METHOD = Phrase("Method", "分析方法")
MEMBERSHIP = Phrase("Members", "聚类成员")
MORE_TABLES = Phrase("Further tables", "其他统计表")
REPRODUCE = Phrase("Reproducing this result", "结果复现")
MADE_WITH = Phrase(
    "Made with nearmean {version}. On the same kind of processor, this gives the same result, with files "
    "named without their folders:",
    "本报告由 nearmean {version} 生成，在同类处理器上运行以下命令可得到相同结果（文件名不含所在文件夹）：",
)
MEMBERS = Phrase("Members, most typical first: {names}.", "成员（按距中心由近到远）：{names}。")
SOME_MEMBERS = Phrase("Most typical members: {names}.", "最典型的成员：{names}。")
SOME_ROWS = Phrase("Most typical {@rows}: {names}.", "最典型的{@样本}（序号）：{names}。")
ROWS_ARE_SAMPLE = Phrase(
    "{@Rows} named and listed here come from a sample of {sample:,} of the {rows:,}.",
    "此处列出的{@样本}取自 {rows:,} 个{@样本}中随机抽取的 {sample:,} 个。",
)
FIRST_ROWS = Phrase(
    "The first {shown:,} of {rows:,} lines are listed.", "全表共 {rows:,} 行，此处列出前 {shown:,} 行。"
)
REST_IN_WORKBOOK = Phrase("The .xlsx output has them all.", "完整内容见 .xlsx 输出。")
CHOSEN_ROW = Phrase("* marks the chosen k.", "* 为选定的类数。")
FIGURE = Phrase("Figure {number}.", "图 {number}")
TABLE = Phrase("Table {number}.", "表 {number}")
CONTINUED = Phrase("Table {number} (continued)", "续表 {number}")
NOTE = Phrase("Note. {note}", "注：{note}")

REPLAY = Phrase("Replay the iterations", "迭代过程回放")
REPLAY_HINT = Phrase(
    "Drag the slider to go through the steps. Point at a dot to name its row.",
    "拖动滑块可逐步查看迭代过程，指向任一点可显示对应的样本。",
)
PLAY = Phrase("Play", "播放")
SEARCH_IN_VAIN = Phrase("Search (found nothing better)", "搜索（未发现更优划分）")
STEP = Phrase("{step}: SSE = {sse}", "{step}：SSE = {sse}")
ROW = Phrase("Row {name}", "样本 {name}")
SEARCH = Phrase("Search by name", "按名称搜索")
SEARCH_NUMBER = Phrase("Search by row number", "按序号搜索")
ALL_CLUSTERS = Phrase("All clusters", "全部类别")
OUTLIERS = Phrase("Outliers", "离群{@样本}")
SHOW_MORE = Phrase("Show more", "显示更多")
ONLY_CLUSTER_LISTED = Phrase(
    "Rows after the first {rows:,} are listed without their scores.",
    "前 {rows:,} 行之后的样本不列出各项指标。",
)
ACTIONS = {
    "fit": Phrase("Whole figure", "显示全图"),
    "copyFigure": Phrase("Copy figure", "复制图片"),
    "savePng": Phrase("Save PNG", "保存 PNG"),
    "saveSvg": Phrase("Save SVG", "保存 SVG"),
    "copyTable": Phrase("Copy table", "复制表格"),
    "saveCsv": Phrase("Save CSV", "保存 CSV"),
}
# The page's script puts its values in place of %1, %2 and %3.
SCRIPT = {
    "play": PLAY,
    "pause": Phrase("Pause", "暂停"),
    "centre": Phrase("Centre of %1", "聚类中心（%1）"),
    "more": Phrase("and %1 more here", "此处另有 %1 个样本"),
    "showing": Phrase("Showing %1 of %2", "显示 %1 条，共 %2 条"),
    "filtered": Phrase("Filtered: %1 of all %2 rows (%3)", "已筛选：全部 %2 条中的 %1 条（%3）"),
    "containing": Phrase("containing “%1”", "含“%1”"),
    "comma": Phrase("; ", "；"),
    "yes": Phrase("yes", "是"),
    "copied": Phrase("Copied", "已复制"),
    "failed": Phrase("The browser did not allow it", "浏览器未允许此操作"),
}

CLUSTER_COLUMN = Phrase("cluster", "类别")
DISTANCE_COLUMN = Phrase("distance", "距离")
SHEETS = {
    "rows": Phrase("Rows", "数据与类别"),
    "summary": Phrase("Summary", "结论"),
    "variables": Phrase("Variables", "描述统计"),
    "sizes": Phrase("Sizes", "各类规模"),
    "centres": Phrase("Centres", "最终聚类中心"),
    "spread": Phrase("Mean and SD", "均值与标准差"),
    "k_scores": Phrase("Choosing k", "类数评价"),
    "initial_centres": Phrase("Initial centres", "初始聚类中心"),
    "history": Phrase("Iterations", "迭代历史"),
    "centre_distances": Phrase("Centre distances", "中心间距离"),
    "anova": Phrase("ANOVA", "方差分析"),
    "categories": Phrase("Categories", "交叉表"),
    "levels": Phrase("Levels", "常见取值"),
    "scores": Phrase("Scores", "维度与信度"),
    "components": Phrase("Components", "主成分"),
    "loadings": Phrase("Loadings", "主成分载荷"),
    "profile": Phrase("Profile", "各类的构成"),
    "classes": Phrase("Known classes", "已知类别对照"),
    "disagreeing": Phrase("Disagreeing", "不一致的样本"),
    "groups": Phrase("Groups", "各组对照"),
    "group_clusters": Phrase("Clusters", "各组的类"),
    "group_centres": Phrase("Centres", "聚类中心"),
    "changes": Phrase("Changes", "类别变化"),
    "differences": Phrase("Differences", "类间差异"),
    "importance": Phrase("Importance", "变量重要性"),
    "rules": Phrase("Rules", "分类规则"),
    "sensitivity": Phrase("Sensitivity", "敏感性分析"),
    "proof": Phrase("Proof", "最优性证明"),
    "membership": Phrase("Membership", "聚类成员"),
}
