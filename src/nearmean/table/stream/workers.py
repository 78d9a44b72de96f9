"""Hand the pieces of a table to the workers of a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from nearmean.wording import InputError, large

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_SECONDS_TO_CONNECT = 10


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client that is Dask's default for as long as it is open."""
    try:
        import distributed
    except ImportError as error:
        raise InputError(large.NO_DASK()) from error
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise InputError(large.NO_SCHEDULER(address=address, reason=error)) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _SECONDS_TO_CONNECT)
            yield client
        except (TimeoutError, distributed.KilledWorker, distributed.CancelledError) as error:
            raise InputError(large.CLUSTER_FAILED(address=address, reason=error)) from error


def on_workers(
    client: Any, work: Callable[[Item], Answer], items: Sequence[Item], progress: Callable[[int, int], None]
) -> Iterator[Answer]:
    """The results in order. Each is let go on the cluster once it has arrived."""
    futures = [client.submit(work, item, pure=False) for item in items][::-1]
    while futures:
        yield futures.pop().result()
        progress(len(items) - len(futures), len(items))
