"""The commands' options and help. Values stay text here, and are checked with those given in Python."""

from functools import partial
from itertools import pairwise
from typing import Any

import click

from nearmean.analysis.options import DECIMALS, LANGUAGES, flag
from nearmean.analysis.prepare.scaling import SCALES
from nearmean.api.saved import PREDICT_OPTIONS
from nearmean.cli import jobs
from nearmean.cli.terminal import Terminal
from nearmean.fit.settings import ALGORITHMS, INITS, METRICS
from nearmean.table import MISSING
from nearmean.version import __version__
from nearmean.wording import Language, Phrase, usage

VALUES: dict[str, str | tuple[str, ...] | None] = {
    "k": "N|N..M",
    "output": "PATH",
    "scale": SCALES,
    "trim": "SHARE",
    "lang": LANGUAGES,
    "as_json": None,
    "with_trace": None,
    "save": "MODEL",
    "columns": "LIST",
    "drop": "LIST",
    "name": "COLUMN|none",
    "sheet": "SHEET",
    "header": "ROW|none",
    "encoding": "NAME",
    "decimal": DECIMALS,
    "missing": MISSING,
    "keep_totals": None,
    "metric": METRICS,
    "algorithm": ALGORITHMS,
    "init": INITS,
    "start_rows": "LIST",
    "start": "FILE",
    "n_init": "N",
    "refine": "auto|off|FACTOR",
    "max_iter": "N",
    "tol": "auto|NUMBER",
    "min_gain": "NUMBER",
    "seed": "N",
    "memory": "SIZE",
    "scheduler": "ADDRESS",
}
"""What each option takes, in the order of the help. None is a switch."""
SPELLINGS = {"output": ["-o", "--output"], "as_json": ["--json"], "with_trace": ["--trace"]}
REPEATABLE = ("output", "columns", "drop", "start_rows")


def run(words: list[str]) -> None:
    # The help is worded before the options are parsed.
    asked = [value for name, value in pairwise(" ".join(words).replace("=", " ").split()) if name == "--lang"]
    terminal = Terminal(asked[-1] if asked else None)
    if words[:1] == ["predict"]:
        predict_command(terminal).main(words[1:], "nearmean predict")
    else:
        cluster_command(terminal).main(words, "nearmean")


def cluster_command(terminal: Terminal) -> click.Command:
    language = terminal.language
    options = [_option(name, usage.OPTIONS[name], language) for name in VALUES]
    command = _command(usage.CLUSTER, ["file"], options, partial(jobs.cluster, terminal), language)
    version_help = usage.VERSION().render(language)
    return click.version_option(__version__, message="nearmean %(version)s", help=version_help)(command)


def predict_command(terminal: Terminal) -> click.Command:
    helps = usage.OPTIONS | usage.PREDICT_OPTIONS
    options = [
        _option(name, helps[name], terminal.language) for name in ("output", "as_json", *PREDICT_OPTIONS)
    ]
    return _command(
        usage.PREDICT, ["model", "file"], options, partial(jobs.predict, terminal), terminal.language
    )


def _command(
    about: Phrase, arguments: list[str], options: list[click.Option], job: Any, language: Language
) -> click.Command:
    command = click.Command(
        "nearmean",
        params=[*(click.Argument([name]) for name in arguments), *options],
        callback=job,
        help=about().render(language),
        no_args_is_help=True,
        context_settings={"max_content_width": 110},
    )
    return click.help_option("-h", "--help", help=usage.HELP().render(language))(command)


def _option(name: str, about: Phrase, language: Language) -> click.Option:
    takes = VALUES[name]
    return click.Option(
        [*SPELLINGS.get(name, [flag(name)]), name],
        is_flag=takes is None or None,
        multiple=name in REPEATABLE,
        metavar="|".join(takes) if isinstance(takes, tuple) else takes,
        help=about().render(language),
    )
