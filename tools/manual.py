"""Keep the manual true: `python tools/manual.py [PAGE ...]` rewrites the parts that the product supplies.

A page's `sh` and `python` blocks are run in order, in a scratch folder that holds the examples. A comment
before a block or a table says what fills it:

    <!-- prints -->                      all that the last command or Python block printed
    <!-- prints: Cluster | Reading -->   only the paragraphs of it that start with these words
    <!-- head: 4 members.csv -->         the first lines of a file
    <!-- script: examples/topics.py -->  a whole script
    <!-- options: app -->                a command's options

tests/test_docs.py fails where a page differs from what this would write.
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nearmean.cli import main
from nearmean.cli.commands import APP_OPTIONS, CLUSTER_OPTIONS
from nearmean.declaring import flag

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])

_PART = re.compile(
    r"^```(?P<language>sh|python)\n(?P<code>(?s:.*?))^```\n"
    r"|^(?P<comment><!-- (?P<kind>prints|head|script|options):? ?(?P<argument>.*?) -->\n)"
    r"(?:```(?:text|py)\n(?s:.*?)^```\n|(?:\|.*\n)*)",
    re.MULTILINE,
)
_COMMANDS = {"nearmean": CLUSTER_OPTIONS, "app": APP_OPTIONS}
_NOT_RUN = ("pip", "pytest", "mkdocs")
"""CI runs these itself."""


def refreshed(page: Path) -> str:
    """The page with its blocks run in the current folder, and its marked parts filled afresh."""
    names = {"__name__": "__main__"}
    printed = ""

    def filled(part: re.Match[str]) -> str:
        nonlocal printed
        if part["language"]:
            printed = (
                _run_python(part["code"], names) if part["language"] == "python" else _run_sh(part["code"])
            )
            return part[0]
        if part["kind"] == "options":
            return part["comment"] + _options(part["argument"])
        if part["kind"] == "script":
            return f"{part['comment']}```py\n{Path(part['argument']).read_text(encoding='utf-8')}```\n"
        text = _head(part["argument"]) if part["kind"] == "head" else _paragraphs(printed, part["argument"])
        return f"{part['comment']}```text\n{text}\n```\n"

    return _PART.sub(filled, page.read_text(encoding="utf-8"))


def _run_python(code: str, names: dict[str, object]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, names)
    return output.getvalue()


def _run_sh(code: str) -> str:
    """What the last command printed."""
    printed = ""
    for command in code.replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(command, comments=True)
        if program == "nearmean":
            printed = _run_command(arguments)
        elif program not in _NOT_RUN:
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            printed = subprocess.check_output(
                ["sh", "-c", command], env=os.environ | {"PATH": path}, text=True
            )
    return printed


def _run_command(arguments: list[str]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            main(arguments)
        except SystemExit as ended:
            if ended.code:
                raise RuntimeError(f"nearmean {shlex.join(arguments)} failed") from None
    return output.getvalue()


def _paragraphs(printed: str, wanted: str) -> str:
    paragraphs = printed.strip("\n").split("\n\n")
    starts = tuple(wanted.split(" | "))
    for start in starts:
        if not any(paragraph.lstrip().startswith(start) for paragraph in paragraphs):
            raise ValueError(f"No paragraph starts with {start!r} in:\n{printed}")
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.lstrip().startswith(starts))


def _head(argument: str) -> str:
    count, path = argument.split()
    return "\n".join(Path(path).read_text(encoding="utf-8-sig").splitlines()[: int(count)])


def _options(command: str) -> str:
    lines = ["| option | meaning |", "| --- | --- |"]
    for name, option in _COMMANDS[command].items():
        typed = "-o" if name == "output" else flag(name)
        values = ", ".join(f"`{value}`" for value in (option.takes.placeholder or "").split("|") if value)
        meaning = option.help().render("en").replace("*", r"\*")
        lines.append(f"| {f'`{typed}` {values}'.strip()} | {meaning} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    os.environ |= {"LANGUAGE": "en", "MPLBACKEND": "agg"}
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(ROOT / "examples", Path(scratch, "examples"))
            os.chdir(scratch)
            page.write_text(refreshed(page), encoding="utf-8")
            os.chdir(ROOT)
