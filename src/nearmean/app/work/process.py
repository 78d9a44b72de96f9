"""A worker's life: warm up, carry out orders one at a time, stop when told, and end with the server."""

import _thread
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from types import FrameType
from typing import Any

from nearmean.app.work import tasks
from nearmean.app.work.order import STOP, Failure, JobStatus, Order, Reply
from nearmean.engine.jit import on_compile
from nearmean.fit.warming import share_first_compile
from nearmean.wording import InputError, Text, refusals, terminal
from nearmean.wording import app as say

_FRAGILE = ("importlib", "numba", "llvmlite", "multiprocessing", "threading", "concurrent")
"""Stopped halfway, these would stay broken."""
_UNWINDING = 0.2
"""Seconds for stopped work to clean up. The server repeats STOP, since a callback can swallow the first."""


class _Stopped(KeyboardInterrupt):
    pass


def work(pipe: Any) -> None:
    share_first_compile()
    with suppress(ConnectionError):  # The server has ended, and nobody waits for the reply.
        _Loop(pipe).run()


class _Loop:
    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe
        self._orders: SimpleQueue[Order] = SimpleQueue()
        self._is_stoppable = self._is_told_to_stop = False
        self._stopped_at: float | None = None

    def run(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        sys.unraisablehook = _report_unless_stopped
        threading.Thread(target=self._listen, daemon=True).start()
        with self._telling_of_compiling():
            for step in tasks.WARMING:
                if self._orders.empty():
                    step()
        while True:
            self._pipe.send(self._outcome(self._orders.get()))

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                message = self._pipe.recv()
                self._is_told_to_stop = message == STOP
                _thread.interrupt_main() if self._is_told_to_stop else self._orders.put(message)
        os._exit(0)

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        """A Ctrl-C in the terminal comes here too, and is the server's to act on."""
        if not (self._is_stoppable and self._is_told_to_stop):
            return
        if (caller := _caller_of_fragile(frame)) is None:
            self._stop()
        else:  # Work spends most of its time waiting for threads, so stop at the line after the wait.
            caller.f_trace = self._stop
            sys.settrace(lambda *_: None)

    def _stop(self, *_: object) -> None:
        is_unwinding = self._stopped_at is not None and time.monotonic() < self._stopped_at + _UNWINDING
        if self._is_stoppable and not is_unwinding:
            self._stopped_at = time.monotonic()
            raise _Stopped

    def _outcome(self, order: Order) -> Reply | Failure | None:
        try:
            with self._telling_of_compiling():
                return self._reply(order)
        except _Stopped:
            return None
        except InputError as error:
            return Failure(_without_folders(error.text, order))
        except MemoryError:
            return Failure(refusals.OUT_OF_MEMORY())
        except Exception:
            traceback.print_exc()
            return Failure(say.CRASHED())

    def _reply(self, order: Order) -> Reply:
        self._is_stoppable, self._stopped_at = True, None
        try:
            return Reply(tasks.carry_out(order, self._watch))
        finally:
            self._is_stoppable = False
            sys.settrace(None)
            # Native code may have turned the interruption into another error.
            if self._stopped_at is not None:
                raise _Stopped

    def _watch(self, task: Text, done: int, total: int) -> None:
        with suppress(ConnectionError):  # The server has ended, and `_listen` is about to end this process.
            self._pipe.send(JobStatus(task, done / total if 0 < done <= total else None))

    def _telling_of_compiling(self) -> Any:
        return on_compile(lambda: self._watch(terminal.COMPILING(), 0, 1))


def _caller_of_fragile(frame: FrameType | None) -> FrameType | None:
    """The frame from which the outermost fragile call was made, if the work is inside one."""
    caller = None
    while frame and frame.f_code is not _Loop._reply.__code__:
        if frame.f_globals.get("__name__", "").startswith(_FRAGILE):
            caller = frame.f_back
        frame = frame.f_back
    return caller


def _report_unless_stopped(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python prints what is raised in a finalizer, and carries on."""
    if unraisable.exc_type is not _Stopped:
        sys.__unraisablehook__(unraisable)


def _without_folders(text: Text, order: Order) -> Text:
    """The user knows a file by its name, and not by where the app keeps it."""

    def plain(value: object) -> object:
        if isinstance(value, Text):
            return _without_folders(value, order)
        if isinstance(value, str | os.PathLike):
            value = os.fspath(value)
            for folder in (order.folder, *(path.parent for path in order.files.values())):
                value = str(value).replace(f"{folder}{os.sep}", "")
        return value

    return replace(text, values={name: plain(value) for name, value in text.values.items()})
