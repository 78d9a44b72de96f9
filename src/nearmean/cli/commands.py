"""The commands and their help. Values stay text here, and are checked with those given in Python."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import click

from nearmean.analysis.options import OPTIONS, PREDICT_OPTIONS
from nearmean.cli import jobs
from nearmean.cli.terminal import Terminal
from nearmean.declaring import SWITCH, Option, Takes, flag
from nearmean.version import __version__
from nearmean.wording import Phrase, app, usage

_PATHS = Takes("PATH", is_list=True)
CLUSTER_OPTIONS = {
    "k": OPTIONS["k"],
    "output": Option(_PATHS, usage.OUTPUT),
    "json": Option(SWITCH, usage.JSON),
    "trace": Option(SWITCH, usage.TRACE),
    "save": Option(Takes("MODEL"), usage.SAVE),
} | OPTIONS
"""Those of an analysis, and those that say where its result goes."""
APP_OPTIONS = {
    "shortcut": Option(SWITCH, app.SHORTCUT),
    "no_browser": Option(SWITCH, app.NO_BROWSER),
    "lang": replace(OPTIONS["lang"], help=app.LANG),
}


def run(words: list[str]) -> None:
    # The help is worded before the options are parsed.
    asked = [value for name, value in pairwise(" ".join(words).replace("=", " ").split()) if name == "--lang"]
    terminal = Terminal(asked[-1] if asked else None)
    if words[:1] == ["predict"]:
        options = {"output": Option(_PATHS, usage.PREDICT_OUTPUT), "json": CLUSTER_OPTIONS["json"]}
        command = _command(
            usage.PREDICT, ["model", "file"], options | PREDICT_OPTIONS, jobs.predict, terminal
        )
        command.main(words[1:], "nearmean predict")
    elif words[:1] == ["compile"]:
        _command(usage.COMPILE, [], {}, jobs.compile_kernels, terminal).main(words[1:], "nearmean compile")
    elif words[:1] == ["app"]:
        command = _command(app.ABOUT, [], APP_OPTIONS, jobs.serve_app, terminal)
        command.params.insert(0, click.Argument(["file"], required=False))
        command.main(words[1:], "nearmean app")
    else:
        command = _command(usage.CLUSTER, ["file"], CLUSTER_OPTIONS, jobs.cluster, terminal)
        command.params.append(
            _printing(["--version"], usage.VERSION, lambda _: f"nearmean {__version__}", terminal)
        )
        command.main(words, "nearmean")


def _command(
    about: Phrase,
    arguments: list[str],
    options: dict[str, Option],
    job: Callable[..., None],
    terminal: Terminal,
) -> click.Command:
    language = terminal.language
    parameters: list[click.Parameter] = [click.Argument([name]) for name in arguments]
    parameters += [
        click.Option(
            [*(["-o"] if name == "output" else []), flag(name), name],
            is_flag=option.takes is SWITCH or None,
            multiple=option.takes.is_list,
            metavar=option.takes.placeholder,
            help=option.help().render(language),
        )
        for name, option in options.items()
    ]
    parameters.append(_printing(["-h", "--help"], usage.HELP, click.Context.get_help, terminal))
    return click.Command(
        "nearmean",
        params=parameters,
        callback=partial(job, terminal),
        help=about().render(language),
        no_args_is_help=bool(arguments),
        context_settings={"max_content_width": 110, "help_option_names": ["-h", "--help"]},
    )


def _printing(
    flags: list[str], about: Phrase, text: Callable[[click.Context], str], terminal: Terminal
) -> click.Option:
    """A switch that prints and ends. Click's own give a traceback where the output cannot be written."""

    def show(context: click.Context, _: click.Parameter, is_given: bool) -> None:
        if is_given:
            with terminal.failing_plainly():
                terminal.print([text(context)])
            context.exit()

    help = about().render(terminal.language)
    return click.Option(flags, is_flag=True, is_eager=True, expose_value=False, callback=show, help=help)
