"""What passes between the server and a worker."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from nearmean.analysis.options import OPTIONS
from nearmean.wording import Text

EXAMPLES = Path(__file__).parents[1] / "examples"
STOP = "stop"
"""Sent in place of an order, to end the one in hand."""
Task = Literal["source", "answer", "scores", "report", "write"]
OFFERED = {
    name: option
    for name, option in OPTIONS.items()
    if option.takes.placeholder not in ("FILE", "PATH", "ADDRESS")
}
"""No request may name a path or an address."""


@dataclass(frozen=True)
class Wish:
    """What a page asks for. The same wish always has the same answer."""

    task: Task
    files: tuple[tuple[str, str], ...]
    """The key of the "table". With a "model", its rows are assigned. "before" is an earlier partition."""
    options: tuple[tuple[str, Any], ...]
    kind: str | None = None
    """Which download to write."""
    group: str | None = None
    """Under --by, the value to show."""
    names: tuple[tuple[str, str], ...] = ()
    """The user's names for clusters, each under the fingerprint of the rows that it was given to."""


@dataclass(frozen=True)
class Order:
    wish: Wish
    files: dict[str, Path]
    folder: Path
    """Empty, for the one file that the task may leave."""


@dataclass(frozen=True)
class JobStatus:
    task: Text
    share: float | None


@dataclass(frozen=True)
class Reply:
    content: dict[str, Any]


@dataclass(frozen=True)
class Failure:
    cause: Text
