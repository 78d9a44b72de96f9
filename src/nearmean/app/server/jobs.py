"""Orders under way and done. A page asks the same until it is answered, so a reload loses nothing."""

import threading
import time
from dataclasses import dataclass, field

from nearmean.app.server.store import Store
from nearmean.app.server.workers import Workers
from nearmean.app.work.order import Failure, JobStatus, Order, Reply, Wish

_MOST_KEPT = 40
_POLL = 0.25
_SILENCE = 10
"""Seconds after which an asker that no longer asks is taken to be a closed tab."""


@dataclass
class _Job:
    waiting: dict[str, float]
    """When each asker last asked."""
    state: JobStatus | Reply | Failure | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def is_wanted(self) -> bool:
        return time.monotonic() - max(self.waiting.copy().values(), default=-_SILENCE) < _SILENCE


class Jobs:
    def __init__(self, workers: Workers, store: Store) -> None:
        self._workers, self._store = workers, store
        self._jobs: dict[Wish, _Job] = {}
        self._lock = threading.Lock()

    def ask(self, wish: Wish, asker: str) -> JobStatus | Reply | Failure | None:
        """Waits a moment for the end, and otherwise tells how far it is."""
        with self._lock:
            job = self._jobs.pop(wish, None) or self._start(wish, asker)
            job.waiting[asker] = time.monotonic()
            self._jobs[wish] = job
            for old in [old for old, each in self._jobs.items() if each.ended.is_set()][:-_MOST_KEPT]:
                del self._jobs[old]
        if job.ended.wait(_POLL) and not isinstance(job.state, Reply):
            with self._lock:  # What failed or was stopped is tried afresh.
                self._jobs.pop(wish, None)
        return job.state

    def withdraw(self, wish: Wish, asker: str) -> None:
        """The work stops, unless another asker waits for it."""
        if job := self._jobs.get(wish):
            job.waiting.pop(asker, None)

    def _start(self, wish: Wish, asker: str) -> _Job:
        files = {role: self._store.path(key) for role, key in wish.files}
        order, job = Order(wish, files, self._store.new_folder()), _Job({asker: time.monotonic()})

        def tell(progress: JobStatus) -> None:
            job.state = progress

        def run() -> None:
            job.state = self._workers.carry_out(order, tell, job.is_wanted)
            if not isinstance(job.state, Reply):
                self._store.discard(order.folder)
            job.ended.set()

        threading.Thread(target=run, daemon=True).start()
        return job
