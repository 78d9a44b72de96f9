"""A plain thread pool. Unlike OpenMP it survives a fork, and the caller stays open to Ctrl-C."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from multiprocessing import parent_process
from threading import Event, current_thread, get_ident, main_thread
from typing import Any, TypeVar

import joblib
import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Cell = TypeVar("Cell", bound=np.generic)

# In multiply-adds: below the first, waking a thread costs more than it saves; above the second, Ctrl-C lags.
_LEAST_WORK, _MOST_WORK = 4_000_000, 2_000_000_000
_FINEST_SHARE = 32
"""The shortest span is so small a part of a thread's work."""
_BYTE_WORK = 2


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max_workers=1024, thread_name_prefix="nearmean")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def thread_count(n_jobs: int | None) -> int:
    """-1 is all the CPUs allowed, and -2 all but one. None also follows other libraries' limits."""
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    cpus = min(len(os.sched_getaffinity(0)), _quota()) if hasattr(os, "sched_getaffinity") else _quota()
    if n_jobs is not None:
        return max(1, cpus + 1 + n_jobs)
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    wanted = int(asked) if asked.isdecimal() and int(asked) else 1 if _in_joblib_worker() else cpus
    limit = min([cpus, *(pool.num_threads or cpus for pool in _native_pools("sklearn" in sys.modules))])
    return min(wanted, limit) if limit < cpus else wanted


@cache
def _quota() -> int:
    """A container's share of the CPUs."""
    return int(joblib.cpu_count())


def _in_joblib_worker() -> bool:
    """joblib tells its own processes their share through OMP_NUM_THREADS, but not its threads."""
    if current_thread() is main_thread() and not parent_process():
        return False
    return bool(joblib.parallel.get_active_backend()[0].nesting_level)


@cache
def _native_pools(with_sklearn: bool) -> list[Any]:
    """What `threadpool_limits` sets: OpenMP, which scikit-learn's k-means follows, or else BLAS."""
    pools = ThreadpoolController()
    found: list[Any] = pools.select(user_api="openmp" if with_sklearn else "blas").lib_controllers
    return found


def per_thread(make: Callable[[], Answer]) -> Callable[[], Answer]:
    """A function that gives each thread its own result of `make`, made once."""
    made: dict[int, Answer] = {}

    def own() -> Answer:
        if (thread := get_ident()) not in made:
            made[thread] = make()
        return made[thread]

    return own


def run_all(job: Callable[[Task], Answer], tasks: Iterable[Task], threads: int) -> list[Answer]:
    """The result of each task, in the tasks' order."""
    if threads == 1:
        return [job(task) for task in tasks]
    # A worker that wakes late still holds `work`. So that must reach the job's arrays only through these two,
    # which are emptied.
    waiting = deque((number, job, task) for number, task in enumerate(tasks))
    results: dict[int, Answer] = {}

    def work() -> None:
        while True:
            try:
                number, do, task = waiting.popleft()
            except IndexError:
                return
            results[number] = do(task)

    others = [_pool().submit(work) for _ in range(min(threads, len(waiting)) - 1)]
    try:
        work()
    finally:
        waiting.clear()
        for other in others:
            if not other.cancel():
                other.result()
    return [results.pop(number) for number in range(len(results))]


def run_aside(job: Callable[[], Answer]) -> Answer:
    """Do a long job on another thread, so that Ctrl-C reaches this one. The caller must then end the job."""
    return _pool().submit(job).result()


def run_spans(job: Callable[[int, int], Answer], count: int, work_each: float, threads: int) -> list[Answer]:
    """Call `job(start, stop)` on spans that cover `count` items, each of `work_each` multiply-adds.

    The cuts depend on `threads`, so the job's result must not depend on them.
    """
    work = count * work_each
    if work < 2 * _LEAST_WORK:
        return [job(0, count)]
    # Spans shrink, so that the threads end together (guided self-scheduling: Polychronopoulos and Kuck 1987).
    least, most = max(_LEAST_WORK / work_each, count / (_FINEST_SHARE * threads)), _MOST_WORK / work_each
    edges = [0]
    while (left := count - edges[-1]) > 0:
        edges.append(min(edges[-1] + math.ceil(min(max(left / (2 * threads), least), most)), count))
    return run_all(lambda span: job(*span), pairwise(edges), threads)


def sum_spans(job: Callable[[int, int], int], count: int, work_each: float, threads: int) -> int | None:
    """The total of `run_spans`. None if a span gives up, by returning -1: no other is then begun."""
    gave_up = Event()

    def span(start: int, stop: int) -> int:
        answer = -1 if gave_up.is_set() else job(start, stop)
        if answer < 0:
            gave_up.set()
        return answer

    total = sum(run_spans(span, count, work_each, threads))
    return None if gave_up.is_set() else total


def filled(out: NDArray[Cell], values: ArrayLike, threads: int) -> NDArray[Cell]:
    """`out[:] = values`. The first write to a large array is slow, as the system must clear its pages."""
    if out.nbytes * _BYTE_WORK < 2 * _LEAST_WORK:
        out[:] = values
    else:
        values = np.broadcast_to(values, out.shape)
        work = out[0].nbytes * _BYTE_WORK
        run_spans(lambda start, stop: np.copyto(out[start:stop], values[start:stop]), len(out), work, threads)
    return out
