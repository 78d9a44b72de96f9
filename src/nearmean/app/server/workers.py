"""Worker processes. A file that crashes a reader costs one of them, and no tab waits for another's work."""

import multiprocessing
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from nearmean.app.work.order import STOP, Failure, JobStatus, Order, Reply
from nearmean.loading import collect_seldom, do_without_pandas, uncollected
from nearmean.wording import app as say

_MOST_WORKERS = 4
_GLANCE = 0.03
_PATIENCE = 0.8
"""Seconds to wait for a busy worker, which has the last result at hand, before starting another."""
_GRACE = 3
"""Seconds that a worker has to stop by itself."""


def _work(pipe: Any) -> None:
    """Runs in the new process, which alone loads the engine. A Ctrl-C meanwhile is the server's to act on."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    do_without_pandas()
    with uncollected():
        from nearmean.app.work.process import work

    work(pipe)


class Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=[theirs], daemon=True)
        self._process.start()
        theirs.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def carry_out(
        self, order: Order, tell: Callable[[JobStatus], None], is_wanted: Callable[[], bool]
    ) -> Any:
        deadline = None
        with suppress(EOFError, OSError):
            self._pipe.send(order)
            while deadline is None or time.monotonic() < deadline:
                if deadline or not is_wanted():
                    deadline = deadline or time.monotonic() + _GRACE
                    self._pipe.send(STOP)
                if self._pipe.poll(_GLANCE):
                    if not isinstance(message := self._pipe.recv(), JobStatus):
                        return message
                    tell(message)
        self.kill()
        return None if deadline else Failure(say.CRASHED())

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._all = [Worker()]
        self._idle = self._all.copy()

    def close(self) -> None:
        for worker in self._all:
            worker.kill()

    def carry_out(
        self, order: Order, tell: Callable[[JobStatus], None], is_wanted: Callable[[], bool]
    ) -> Reply | Failure | None:
        """None if it was stopped."""
        if (worker := self._take(is_wanted)) is None:
            return None
        try:
            outcome: Reply | Failure | None = worker.carry_out(order, tell, is_wanted)
            return outcome
        finally:
            with self._changed:
                self._idle.append(worker)
                self._changed.notify()

    def _take(self, is_wanted: Callable[[], bool]) -> Worker | None:
        with self._changed:
            while is_wanted():
                self._changed.wait_for(lambda: self._idle or not self._all, _PATIENCE)
                if self._idle:
                    if (worker := self._idle.pop()).is_alive:
                        return worker
                    self._all.remove(worker)
                elif len(self._all) < _MOST_WORKERS:
                    self._all.append(worker := Worker())
                    return worker
        return None
