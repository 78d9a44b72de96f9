"""Standard output and standard error: language, encoding, progress and failure."""

import errno
import io
import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from nearmean.analysis.options import locale_language
from nearmean.api.terminal_text import UNLIMITED, TerminalText
from nearmean.loading import uncollected
from nearmean.report.plain import spoken
from nearmean.table.watching import Watcher, unwatched
from nearmean.wording import InputError, Language, Text, refusals
from nearmean.wording import terminal as say


class Terminal:
    def __init__(self, asked: str | None) -> None:
        self._is_fixed = asked in ("zh", "en")
        self.language: Language = "zh" if asked == "zh" else "en"
        self._encoding = sys.stdout.encoding or "utf-8"
        self.prefer(locale_language())
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")

    def prefer(self, language: Language) -> None:
        """Use this language, unless the user chose one or the terminal cannot show it."""
        if not self._is_fixed:
            self.language = language if "类".encode(self._encoding, "ignore") else "en"

    def screen(self) -> TerminalText:
        """Lines are left whole in a pipe or a file, where they may be searched."""
        is_terminal = sys.stdout.isatty()
        width = shutil.get_terminal_size().columns if is_terminal else UNLIMITED
        return TerminalText(self.language, width, self._encoding, styled=is_terminal)

    def show(self, screen: TerminalText) -> None:
        self.print([screen.text()])

    def show_json(self, pieces: Iterable[str]) -> None:
        """JSON is UTF-8, so on any other terminal it keeps to ASCII."""
        is_utf8 = "é".encode(self._encoding, "ignore") == "é".encode()
        unsafe = re.compile(
            "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]" if is_utf8 else "[^\x00-\x7e]+"
        )
        self.print(unsafe.sub(lambda found: json.dumps(found[0])[1:-1], piece) for piece in pieces)

    def tell(self, text: Text) -> None:
        with suppress(OSError):  # Nobody is listening, and the work goes on.
            print(spoken(text, self.language), file=sys.stderr, flush=True)

    @contextmanager
    def failing_plainly(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MemoryError) as error:
            cause = error.text if isinstance(error, InputError) else refusals.OUT_OF_MEMORY()
            self.tell(say.ERROR(cause=cause))
            sys.exit(1)

    @contextmanager
    def working(self) -> Iterator[Watcher]:
        """Load the engine, say when kernels compile, and show progress if a person is looking."""
        with uncollected():
            from nearmean.engine.jit import on_compile
            from nearmean.fit.warming import share_first_compile

            share_first_compile()
        with on_compile(lambda: self.tell(say.COMPILING())):
            if not sys.stderr.isatty():
                yield unwatched
                return
            from rich import progress
            from rich.console import Console

            times = progress.TimeElapsedColumn(), progress.TimeRemainingColumn()
            columns = "{task.description}", progress.BarColumn(), *times
            with progress.Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            ) as bar:
                task = bar.add_task("")
                yield lambda text, done, total: bar.update(
                    task, description=text.render(self.language), completed=done, total=total + 1
                )

    def print(self, pieces: Iterable[str]) -> None:
        try:
            sys.stdout.writelines(pieces)
            print(flush=True)
        except OSError as error:
            sys.stdout = io.StringIO()  # Python would flush the lost text again on exit.
            if error.errno in (errno.EPIPE, errno.EINVAL):  # A closed pipe; Windows gives the second.
                sys.exit(1)
            raise InputError(refusals.CANNOT_PRINT(cause=error.strerror)) from error
