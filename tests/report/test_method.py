"""The flowchart and the method tell the stages that ran."""

import pytest

from nearmean.report.method import derivation, flow_steps, method, narration
from nearmean.report.plain import paragraph
from nearmean.report.word.references import Bibliography

RUNS = [
    ({}, ["z-scores", "Set k = 3", "k-means++ (seed 0)", "Search for"], ["sample standard deviation"]),
    ({"scale": "none", "n_init": 1}, ["!z-scores", "!Search", "!Repeat"], ["original units"]),
    ({"scale": "minmax", "n_init": 4, "seed": 7}, ["0 to 1", "Repeat from 4", "seed 7"], ["best of 4"]),
    ({"scale": "robust", "trim": 0.07}, ["median", "Set aside the 7%"], ["interquartile", "7% of rows"]),
    ({"scale": "log", "init": "farthest"}, ["logarithms", "farthest-first"], ["Logarithms"]),
    ({"scale": "share", "algorithm": "hartigan"}, ["proportions", "after each moved row"], ["Hartigan"]),
    ({"scale": "clr"}, ["log-ratios"], ["parts of a whole", "!0.65"]),
    ({"metric": "cosine"}, ["unit length", "(cosine)"], ["angle"]),
    ({"k": None, "start_rows": ("1", "4", "7"), "max_iter": 1}, ["given centres", "iteration 1?"], ["limit"]),
    ({"k": range(2, 5)}, ["Compare k = 2 to 4"], ["least sum"]),
    ({"k": 1}, ["Set k = 1"], ["least sum"]),
]


@pytest.mark.parametrize(("options", "boxes", "prose"), RUNS)
def test_they_tell_the_preparation_and_the_start(analysed, blobs, options, boxes, prose):
    analysis = analysed("run", list("abc"), blobs(30, 3, 3), **{"k": 3} | options)
    chart = [step.text for step in flow_steps(analysis)]
    told = [sentence for sentences, _ in derivation(analysis) for sentence in sentences] + narration(analysis)
    for sentences, wanted in (chart, boxes), (told, prose):
        for words in wanted:
            assert (words.removeprefix("!") in paragraph(sentences, "en")) != words.startswith("!"), words
        assert paragraph(sentences, "zh").count("$") % 2 == 0
    assert [step.shape for step in flow_steps(analysis) if step.shape != "step"] == [
        "end",
        "loop",
        "test",
        "end",
    ]


def test_one_column_is_solved_exactly(analysed, blobs):
    analysis = analysed("single", ["a"], blobs(30, 1, 3), k=3)
    assert "dynamic programming" in str(flow_steps(analysis)[-2].text)


MARKS = {
    "k-means++": ("k-means++", "Arthur"),
    "swap": ("swapping", "Fränti"),
    "grow": ("Split one cluster", "Boley"),
    "split-merge": ("splits and merges", "Ward"),
    "exact": ("dynamic programming", "Wang"),
    "lloyd": ("to the mean", "Lloyd"),
}


@pytest.mark.parametrize(
    ("columns", "options", "stage"),
    [
        (3, {}, "swap"),
        (1, {}, "exact"),
        (64, {"refine": "auto"}, "split-merge"),
        (64, {"refine": "fast"}, "assign"),
    ],
)
def test_a_method_is_drawn_and_cited_only_if_it_ran(analysed, blobs, columns, options, stage):
    analysis = analysed("ran", [f"c{t}" for t in range(columns)], blobs(600, columns, 6), k=6, **options)
    ran, bibliography = {each.name for each in analysis.fit.stages}, Bibliography()
    assert stage in ran
    chart = paragraph([step.text for step in flow_steps(analysis)], "en")
    for sentences, _ in [*derivation(analysis), (narration(analysis), None)]:
        for sentence in sentences:
            bibliography.cite(sentence)
    cited = {work.authors.partition(",")[0] for work in bibliography.works}
    for name, (words, author) in MARKS.items():
        assert (words in chart, author in cited) == (name in ran, name in ran), name
    assert ("swapping" in paragraph(method(analysis), "en")) == ("swap" in ran)
