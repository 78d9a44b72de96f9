"""The `nearmean` command: options in, terminal text out."""

import sys
from collections.abc import Sequence
from itertools import pairwise

from nearmean.cli.options import cluster_command, predict_command
from nearmean.cli.terminal import Terminal


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    # The help is worded before the options are parsed.
    asked = [value for name, value in pairwise(" ".join(words).replace("=", " ").split()) if name == "--lang"]
    terminal = Terminal(asked[-1] if asked else None)
    if words[:1] == ["predict"]:
        predict_command(terminal).main(words[1:], "nearmean predict")
    else:
        cluster_command(terminal).main(words, "nearmean")
