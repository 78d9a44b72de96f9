"""The `nearmean` command: options in, terminal text out."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        # Loading takes long enough for a Ctrl-C to land in it.
        from nearmean.cli.commands import run

        run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        sys.exit("\nAborted!")
