"""What the commands do."""

from pathlib import Path
from typing import Any

from nearmean import report
from nearmean.analysis.options import home_expanded, input_paths, locale_language
from nearmean.api import load_model
from nearmean.api.arguments import make_options
from nearmean.api.calls import answered
from nearmean.api.record import assignment_json
from nearmean.api.summary import summarise_assignment
from nearmean.cli.terminal import Terminal
from nearmean.report.files import real_path
from nearmean.table import Table
from nearmean.wording import InputError, app, large, questions, refusals
from nearmean.wording import terminal as say

Paths = tuple[str, ...]


def cluster(
    terminal: Terminal, file: str, output: Paths, save: str | None, json: bool, trace: bool, **given: Any
) -> None:
    def on_read(table: Table) -> None:
        terminal.prefer(table.language or terminal.language)
        if table.is_sample and trace:
            raise InputError(large.NEEDS_MEMORY(what="--trace"))
        for path in output:
            report.check_size(path, table.original_rows, len(table.original), in_memory=not table.is_sample)

    with terminal.failing_plainly():
        options = make_options(given)
        if save and options.reading.by is not None:
            raise InputError(questions.NO_ONE_MODEL())
        _check_outputs(output, save, input_paths(file, options.start))
        with terminal.working() as watch:
            watch(say.READING(), 0, 1)
            result = answered(home_expanded(file), options, file, watch, on_read)

            watch(say.DESCRIBING(), 0, 1)
            screen = terminal.screen()
            pieces = result.json_pieces(trace) if json else None
            if not json:
                result.show(screen, trace)

            # Files come before the text, so that a closed pipe cannot cost them.
            watch(say.WRITING(), 0, 1)
            result.write(*output)
            if save:
                result.save(save)
        terminal.show_json(pieces) if pieces else terminal.show(screen)
        for path in (*output, *filter(None, [save])):
            terminal.tell(say.WROTE(path=path))


def predict(terminal: Terminal, model: str, file: str, output: Paths, json: bool, **given: Any) -> None:
    with terminal.failing_plainly():
        saved = load_model(model)
        terminal.prefer(saved.parts.language)
        for path in output:
            report.check_output(path, input_paths(model, file), suffixes=report.ROW_SUFFIXES)
        with terminal.working() as watch:
            watch(say.READING(), 0, 1)
            prediction = saved.predict(file, **given)
            watch(say.WRITING(), 0, 1)
            for path in output:
                prediction.write(path)
        if json:
            terminal.show_json(assignment_json(prediction))
        else:
            screen = terminal.screen()
            summarise_assignment(prediction, screen)
            terminal.show(screen)
        for path in output:
            terminal.tell(say.WROTE(path=path))


def _check_outputs(output: Paths, save: str | None, inputs: tuple[Path, ...]) -> None:
    for path in output:
        report.check_output(path, inputs)
    if save is not None:
        report.check_file(save, inputs)
        if real_path(save) in map(real_path, output):
            raise InputError(refusals.SAME_OUTPUT(path=save))


def serve_app(
    terminal: Terminal, file: str | None, shortcut: bool, no_browser: bool, lang: str | None
) -> None:
    def announce(address: str) -> None:
        terminal.print([address])
        terminal.tell(app.RUNNING())

    with terminal.failing_plainly():
        asked = make_options({"lang": lang}).lang
        if shortcut:
            from nearmean.app.shortcut import put_on_desktop

            terminal.tell(say.WROTE(path=put_on_desktop(asked)))
        else:
            from nearmean.app.launch import serve

            serve(file, asked or locale_language(), announce, opens_browser=not no_browser)


def compile_kernels(terminal: Terminal) -> None:
    from nearmean.fit.warming import fill_cache

    with terminal.failing_plainly():
        with terminal.working() as watch:
            folder = fill_cache(lambda done, total: watch(say.COMPILING_KERNELS(), done, total))
        if folder is None:
            raise InputError(say.NO_CACHE())
        terminal.tell(say.COMPILED(folder=str(folder)))
