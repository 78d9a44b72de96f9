"""How a user overrules the reading decisions."""

from dataclasses import dataclass
from typing import Literal

Missing = Literal["skip", "mean", "median", "zero", "drop"]
MISSING = ("skip", "mean", "median", "zero", "drop")


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its name, its number from 1, or a span such as `3..8`.

    One string may hold several, with commas between them.
    """

    columns: tuple[str, ...] = ()
    """Cluster exactly these."""
    drop: tuple[str, ...] = ()
    name: str | None = None
    """The column that names the rows, or "none"."""
    sheet: str | None = None
    """Its name, or its number from 1."""
    header: str | None = None
    """The header's row as the file numbers it ("3"), its rows ("3..4"), or "none"."""
    encoding: str | None = None
    missing: Missing | None = None
    """None means "skip", or "zero" where the rows are compositions."""
    decimal: Literal["point", "comma"] | None = None
    keep_totals: bool = False
