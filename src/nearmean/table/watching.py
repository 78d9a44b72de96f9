"""How long work tells of its progress."""

from collections.abc import Callable

from nearmean.wording import Text

Watcher = Callable[[Text, int, int], None]
"""Told what is being done, how much of it is done, and how much there can be."""


def unwatched(task: Text, done: int, total: int) -> None:
    """The watcher that shows nothing."""
