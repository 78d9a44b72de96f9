"""The `nearmean` command: options in, terminal text out."""

import sys
from collections.abc import Sequence

from nearmean.loading import collect_seldom, do_without_pandas, uncollected


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:  # The process is the command's own.
        arguments = sys.argv[1:]
        collect_seldom()
        # Dask and PyTorch look for pandas themselves.
        if not any(word.startswith(("--scheduler", "--device")) for word in arguments):
            do_without_pandas()
    try:
        # Loading takes long enough for a Ctrl-C to land in it.
        with uncollected():
            from nearmean.cli.commands import run

        run(list(arguments))
    except KeyboardInterrupt:
        sys.exit("\nAborted!")
