"""Answers in words, such as "Strongly agree" or 非常满意, as marks from 1."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from nearmean.declaring import list_items
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Column, Mask, unless_empty
from nearmean.table.select.surveys import MOST_POINTS
from nearmean.table.value import Matrix
from nearmean.wording import InputError, Text, reading
from nearmean.wording.table import deriving as say

Marks = Mapping[str, float]
"""By `word_key`. 0 is no answer."""
_Rank = tuple[int, int]
"""One of five steps from the lowest, and a place among the wordings of that step."""

# A scale has five steps. A step lists patterns in rising order, and each that the file uses is a mark of
# its own, which gives the scales of six or seven points.
_NEUTRAL = (
    r"neutral|neither.*|undecided|unsure|notsure|uncertain|一般般?|中立|不确定|说不准|不一定|无所谓|普通"
)
_UTMOST, _VERY = "extremely|completely|totally|完全|极其?", "strongly|very|highly|非常|十分|特别|强烈"
_MILD = "somewhat|slightly|mildly|partly|tendto|有点儿?|有些|稍微|略|部分"
_FAIRLY = "moderately|mostly|fairly|quite|rather|比?较为?|基本"


def _bipolar(yes: str, no: str, *other_noes: str) -> list[list[str]]:
    return [
        [f"({_UTMOST})({no})", f"({_VERY})({no})", f"很({no})"],
        [no, "|".join([f"({_FAIRLY})({no})", *other_noes]), f"({_MILD})({no})"],
        [_NEUTRAL],
        [f"({_MILD})({yes})", f"({_FAIRLY})({yes})", yes],
        [f"很({yes})", f"({_VERY})({yes})", f"({_UTMOST})({yes})"],
    ]


_CHINESE_STEMS = "同意 赞同 赞成 认同 认可 满意 符合 重要 愿意 喜欢 了解 熟悉 关注 信任 可能 需要 支持 担心"
_ENGLISH_STEMS = "agree satisfied important likely favorable favourable comfortable interested true easy"
_SCALES = [
    *((stem, _bipolar(stem, f"不{stem}", f"不[太大很]{stem}")) for stem in _CHINESE_STEMS.split()),
    *((stem, _bipolar(stem, f"(dis|un|not){stem}")) for stem in _ENGLISH_STEMS.split()),
    ("good bad 好 差", _bipolar("good|好", "bad|poor|差|不好", "不太好")),
    (
        "good poor",
        [["terrible", "verypoor"], ["poor"], ["fair|average|ok(ay)?"], ["good"], ["verygood", "excellent"]],
    ),
    (
        "very slightly extremely moderately",
        [
            [r"notatall\w*|notimportant"],
            [r"notvery\w+|notso\w+", r"(slightly|alittle)\w*"],
            [r"somewhat\w*", r"moderately\w*"],
            [r"quite\w*", r"very\w*"],
            [r"extremely\w*"],
        ],
    ),
    (
        "never rarely sometimes often always 从 少 偶尔 有时 经常 总是",
        [
            ["never|从不|从[来未](不|没有)?|没有", "almostnever|hardlyever|几乎(不|没有|从不)"],
            ["rarely|seldom|很少|较少|极少", "occasionally|偶尔"],
            ["sometimes|有时候?|一般"],
            ["often|frequently|经常|常常|较多", "usually|veryoften|mostofthetime|通常"],
            ["almostalways|几乎总是", "always|allthetime|总是|一直|每次"],
        ],
    ),
]
"""Each with some words, one of which a column must have. That spares other tables the patterns."""
_NO_ANSWER = re.compile(
    r"i?(dont|donot)know.*|notapplicable|noanswer|noopinion|refused?|prefernot.*|不知道|不清楚|说不清|拒答"
)
_NUMBERING = re.compile(r"^(?:\(?\d\d?\)?|[a-g][.、)])\W*(?=[^\W\d])|(?<=\D)\W*\d\d?\W*$")
_KNOWN_SHARE = 0.95
_FEWEST_COLUMNS, _FEWEST_MARKS = 2, 3
"""A lone column of good and poor is more likely a class than an item."""


def word_key(text: str) -> str:
    return cells.folded(text)


def usual_marks(columns: Sequence[Column]) -> dict[str, Marks]:
    """For the columns in one of the usual wordings. Columns with the same wording share their marks."""
    ranks: dict[int, dict[str, _Rank]] = defaultdict(dict)
    scale_of: dict[str, int] = {}
    no_answers: dict[str, float] = {}
    for column in columns:
        counts = _word_counts(column)
        silent = {word for word in counts if _NO_ANSWER.fullmatch(_bare(word))}
        if len(answers := [word for word in counts if word not in silent]) < 2:
            continue
        found = {at: _ranks(answers, scale) for at, (cue, scale) in enumerate(_SCALES) if _has(cue, answers)}
        if not found:
            continue
        best = max(found, key=lambda scale: len(found[scale]))
        if sum(map(counts.__getitem__, found[best])) >= _KNOWN_SHARE * sum(map(counts.__getitem__, answers)):
            scale_of[column.name] = best
            ranks[best] |= found[best]
            no_answers |= dict.fromkeys(silent, 0.0)
    marks = {scale: _marks(own) for scale, own in ranks.items() if len({*own.values()}) >= _FEWEST_MARKS}
    rated = {name: marks[scale] | no_answers for name, scale in scale_of.items() if scale in marks}
    return dict(rated) if len(rated) >= _FEWEST_COLUMNS else {}


def given_marks(columns: Sequence[Column], entries: Sequence[str]) -> dict[str, Marks]:
    """For the columns that are mostly in the words of --ratings. Several lists are several scales."""
    lists = [list(list_items([entry], is_name=lambda entry: False)) for entry in entries]
    rated: dict[str, Marks] = {}
    for words in lists if all(len(words) > 1 for words in lists) else [list(entries)]:
        marks = {word_key(word): float(mark) for mark, word in enumerate(words, 1)}
        if len(marks) < max(2, len(words)):
            raise InputError(say.BAD_RATINGS(words=words))
        counts = {column.name: _word_counts(column) for column in columns}
        own = [
            name for name, n in counts.items() if 2 * sum(n.get(word, 0) for word in marks) > sum(n.values())
        ]
        if not own:
            seen = dict.fromkeys(
                text for one in columns if counts[one.name] for text in one.levels.texts if text
            )
            raise InputError(say.NO_RATINGS(words=words, found=reading.some(list(seen), 12)))
        rated |= dict.fromkeys(own, marks)
    return rated


def notes(columns: Sequence[Column], rated: Mapping[str, Marks]) -> list[Text]:
    """A line for each scale, in the file's own spelling."""
    alike: dict[tuple[object, ...], list[Column]] = defaultdict(list)
    for column in (column for column in columns if column.name in rated):
        alike[tuple(rated[column.name].items())].append(column)
    found = []
    for own in alike.values():
        spelt = {word_key(text): text for column in own for text in column.levels.texts}
        marks = [
            f"{spelt[key]} = {mark:g}" for key, mark in rated[own[0].name].items() if mark and key in spelt
        ]
        found.append(say.RATED(columns=reading.some([cells.quoted(one.name) for one in own]), marks=marks))
    return found


def as_marks(column: Column, marks: Marks) -> Column:
    """Any other word stays, and is reported as a stray. The spelling keeps the words for exports."""
    levels = column.levels
    found = np.array([marks.get(word_key(text), np.nan) for text in levels.texts])[levels.codes]
    is_word = ~np.isnan(found)
    return recoded(column, np.where(is_word, np.where(found > 0, found, np.nan), column.numbers), is_word)


def recoded(column: Column, numbers: Matrix, changed: Mask) -> Column:
    """With other numbers, and with the `changed` cells spelt as the file has them."""
    nothing = np.full(len(numbers), None)
    texts = np.array(column.levels.texts, object)[column.levels.codes]
    spelling = np.where(changed | column.spelt_rows(), texts, nothing)
    typed = None if column.typed is None else unless_empty(np.where(changed, nothing, column.typed))
    heading = replace(column.heading, measured=True, float32=False)
    return replace(column, heading=heading, numbers=numbers, typed=typed, spelling=unless_empty(spelling))


def _word_counts(column: Column) -> dict[str, int]:
    """Empty unless the column is a few words that repeat."""
    if column.typed is None or column.heading.nested:
        return {}
    top = column.take(np.arange(min(len(column.numbers), 10 * MOST_POINTS)))
    if len(top.levels) > MOST_POINTS or len(column.levels) > 2 * MOST_POINTS or not column.is_worded():
        return {}
    counts: dict[str, int] = defaultdict(int)
    for text, count in zip(column.levels.texts, np.bincount(column.levels.codes).tolist(), strict=True):
        if text and (not cells.is_mark(text) or text.casefold() in ("none", "无")):
            counts[word_key(text)] += count
    return dict(counts)


def _bare(word: str) -> str:
    """Without punctuation, or the number in "5 - Always"."""
    return re.sub(r"\W", "", _NUMBERING.sub("", unicodedata.normalize("NFKC", word)))


def _has(cues: str, words: Sequence[str]) -> bool:
    return any(cue in word for cue in cues.split() for word in words)


def _ranks(words: Sequence[str], scale: list[list[str]]) -> dict[str, _Rank]:
    ranked = [((step, at), pattern) for step, own in enumerate(scale) for at, pattern in enumerate(own)]
    return {word: rank for word in words for rank, pattern in ranked if re.fullmatch(pattern, _bare(word))}


def _marks(ranks: Mapping[str, _Rank]) -> dict[str, float]:
    """A step that nobody chose keeps its mark, if the step opposite was chosen and the scale lacks it."""
    used = set(ranks.values())
    steps = {step for step, _ in used}
    unchosen = {(4 - step, 0) for step in steps if 4 - step not in steps}
    order = sorted(used | unchosen if len(used | unchosen) in (4, 5, 7) else used)
    return {word: order.index(rank) + 1.0 for word, rank in sorted(ranks.items(), key=lambda pair: pair[1])}
