"""The report as one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from typing import TYPE_CHECKING

from nearmean.report.page.assets import language_tag, script, stylesheet, template
from nearmean.report.plain import printable
from nearmean.wording import report as say

if TYPE_CHECKING:
    from nearmean.analysis import Analysis

__all__ = ["render", "script", "stylesheet"]


def render(analysis: "Analysis", sections: str) -> str:
    """The document around a `.report` element from `body`."""
    language = analysis.language
    return template("page.html").render(
        language=language_tag(language),
        title=f"{printable(analysis.source)} · {say.TITLE().render(language)}",
        css=stylesheet(),
        script=f'{script()}mountReport(document.querySelector(".report"));',
        sections=sections,
        digest=lambda text: f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}",
    )
