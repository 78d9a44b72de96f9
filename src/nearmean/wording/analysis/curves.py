"""Rows that are curves: their clusters' names, the advice on scaling, and the figure."""

from nearmean.wording import Phrase

RISING, FALLING = Phrase("Rising", "上升型"), Phrase("Falling", "下降型")
PEAK = Phrase("Peak at {point}", "{point} 高峰型")
PEAKS = Phrase("Peaks at {first} and {second}", "{first}、{second} 双峰型")
DIP = Phrase("Dip at {point}", "{point} 低谷型")
MIXED = Phrase("No common shape", "形态不一")
HIGHEST = Phrase("{name}, highest at {point}", "{name}（{point} 最高）")
LOWEST = Phrase("{name}, lowest at {point}", "{name}（{point} 最低）")
BY_LEVEL = Phrase(
    "The {@columns} follow one another, and the clusters differ almost only in their general level, which "
    "makes up {share} of the differences.",
    "各{@变量}有先后顺序，而各类几乎只有总体水平之别（占类间差异的 {share}）。",
    advice=Phrase(
        "To group the {@rows} by when they rise and fall, use --scale shape.",
        "如要按曲线的形态分类，请用 --scale shape。",
    ),
)
SEE_CURVES = Phrase("{figure} shows the clusters' curves.", "{figure} 给出了各类的曲线。")
IN_SDS = Phrase("SDs from own mean", "标准化值")
CAPTION = Phrase(
    "Each thick line is a cluster's mean, and the faint lines are its members, {most} at most.",
    "粗线为各类的均值，浅色细线为类内{@样本}（每类至多 {most} 条）。",
)
CAPTION_OF_MEANS = Phrase("Each line is a cluster's mean.", "每条线为一类的均值。")
