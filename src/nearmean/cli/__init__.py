"""The `nearmean` command: options in, terminal text out."""

import sys
from collections.abc import Sequence

from nearmean.loading import uncollected


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        # Loading takes long enough for a Ctrl-C to land in it.
        with uncollected():
            from nearmean.fit.warming import share_first_compile

            share_first_compile()
            from nearmean.cli.commands import run

        run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        sys.exit("\nAborted!")
