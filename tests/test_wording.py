"""Every phrase renders in every style, and a style changes the template's words but never a user's."""

import importlib
import pkgutil
from string import Formatter

import pytest

from nearmean import wording
from nearmean.report.word.references import CITED
from nearmean.wording import Phrase, Style, terms


def phrases_in(value):
    if isinstance(value, Phrase):
        yield value
        yield from phrases_in(value.advice)
    elif isinstance(value, dict | tuple | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from phrases_in(item)


MODULES = [one.name for one in pkgutil.walk_packages(wording.__path__, "nearmean.wording.")]


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name and name.startswith("@")}


@pytest.mark.parametrize("module", MODULES)
def test_placeholders_are_known_and_match_the_fields(module):
    known = {*terms(False, False), "@option", "@cite", "@cite inside"}
    for phrase in phrases_in(vars(importlib.import_module(module))):
        assert placeholders(phrase.formal) <= known
        for template in phrase.en, phrase.zh:
            assert placeholders(template) <= known, template
            assert ("@option" in placeholders(template)) == bool(phrase.option), template


def test_a_cited_phrase_has_a_place_for_its_citation():
    for phrase in CITED:
        assert all("{@cite" in template for template in (phrase.formal or phrase.en, phrase.zh)), phrase.en


FAR = Phrase(
    "{@Rows} far out in {names}{@option}.",
    "{names}中的离群{@样本}{@option}。",
    option="--trim {share}",
    advice=Phrase("Drop {@a row}.", "可剔除。"),
)


@pytest.mark.parametrize(
    ("style", "english", "chinese"),
    [
        (Style.PLAIN, "Rows far out in row, 样本 (--trim 0.1). Drop a row.", "样本（--trim 0.1）。可剔除。"),
        (
            Style.NO_OPTION | Style.TRANSPOSED,
            "Columns far out in row, 样本. Drop a column.",
            "变量。可剔除。",
        ),
        (Style.FORMAL, "Observations far out in row and 样本.", "样本。"),
        (Style.FORMAL | Style.TRANSPOSED, "Variables far out in row and 样本.", "变量。"),
    ],
)
def test_styles(style, english, chinese):
    text = Phrase("{inner}", "{inner}")(inner=FAR(names=["row", "样本"], share=0.1)).styled(style)
    assert (text.render("en"), text.render("zh")) == (english, f"row、样本中的离群{chinese}")
