"""The page's templates, styles and script."""

from functools import cache
from html import escape
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from nearmean.wording import Language

_SCRIPTS = ("page.js", "plane.js", "pointing.js", "overview.js", "replay.js", "members.js", "saving.js")


def stylesheet() -> str:
    return _asset("page.css")


def script() -> str:
    """Defines `mountReport(element)`, which brings `sections` to life once they are in a document."""
    return "".join(map(_asset, _SCRIPTS))


@cache
def template(name: str) -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.from_string(_asset(name))


def framed(page: str) -> str:
    """A page inside another, with styles, ids and a script that touch nothing else."""
    rights = 'sandbox="allow-scripts allow-downloads" allow="clipboard-write *"'
    size = 'width="100%" height="720" frameborder="0"'
    return f'<iframe title="nearmean" {rights} {size} srcdoc="{escape(page)}"></iframe>'


def language_tag(language: Language) -> str:
    return "zh-CN" if language == "zh" else "en"


def _asset(name: str) -> str:
    return (files("nearmean.report.page") / name).read_text("utf-8")
