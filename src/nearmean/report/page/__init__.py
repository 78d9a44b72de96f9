"""The report as one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from typing import TYPE_CHECKING

from nearmean.report.page.assets import language_tag, script, stylesheet, template
from nearmean.wording import report as say

if TYPE_CHECKING:
    from nearmean.report.figures import Gallery

__all__ = ["render", "stylesheet"]


def render(gallery: "Gallery") -> str:
    # It loads Matplotlib, which the app's server must not wait for when it reads the assets.
    from nearmean.report.page.body import sections

    lettering = gallery.lettering
    return template("page.html").render(
        language=language_tag(lettering.language),
        title=f"{lettering.say(lettering.analysis.source)} · {lettering.say(say.TITLE())}",
        css=stylesheet(),
        script=f'{script()}mountReport(document.querySelector(".report"));',
        sections=sections(gallery),
        digest=lambda text: f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}",
    )
