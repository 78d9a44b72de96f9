"""Lines and tables for a terminal, in one language. Whatever a table holds stays inert text."""

import io
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text as Styled

from nearmean.report.plain import spoken, wrapped
from nearmean.wording import Language, Text

UNLIMITED = 1_000_000
WIDEST_LABEL = 64
GAP = 3
ASCII_HEAD = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


class TerminalText:
    def __init__(
        self, language: Language, width: int = UNLIMITED, encoding: str = "utf-8", styled: bool = False
    ) -> None:
        self.language: Language = language
        self.width, self.encoding = max(width, 40), encoding
        self._console = Console(
            file=io.StringIO(), width=UNLIMITED, force_terminal=styled, force_jupyter=False
        )
        self._lines: list[str] = []

    def text(self) -> str:
        return "\n".join(self._lines)

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def heading(self, text: Text | str) -> None:
        self.gap()
        for line in self._wrapped(text, self.width):
            self._render(Styled(line, style="bold"))

    def say(self, text: Text | str) -> None:
        """An indented paragraph."""
        first, *rest = self._wrapped(text, self.width - 4)
        self._lines += [f"  {first}", *(f"    {line}" for line in rest)]

    def section(self, title: Text, paragraphs: Sequence[Text]) -> None:
        if paragraphs:
            self.heading(title)
        for text in paragraphs:
            self.say(text)

    def table(
        self, header: Sequence[Text | str], rows: Sequence[Sequence[Text | str]], labels: int = 1
    ) -> None:
        """The first `labels` columns are words, and the rest figures. What is too wide goes on below."""
        columns = [[self._shown(cell) for cell in column] for column in zip(header, *rows, strict=True)]
        widest = min(WIDEST_LABEL, self.width // 2)
        widths = [min(widest, max(map(cell_len, column))) + GAP for column in columns]
        parts = [list(range(labels))]
        for index in range(labels, len(columns)):
            if len(parts[-1]) > labels and sum(widths[j] for j in parts[-1]) + widths[index] > self.width:
                parts.append(list(range(labels)))
            parts[-1].append(index)
        for part in parts:
            rule = box.SIMPLE_HEAD if self._encodes("─") else ASCII_HEAD
            table = Table(box=rule, show_edge=False, pad_edge=False)
            for index in part:
                justify: JustifyMethod = "left" if index < labels else "right"
                table.add_column(
                    Styled(columns[index][0]), justify=justify, max_width=widest, overflow="fold"
                )
            for row in range(1, len(rows) + 1):
                table.add_row(*(Styled(columns[index][row]) for index in part))
            self._render(table, indent="  ")
            if part is not parts[-1]:
                self.gap()

    def _render(self, item: Table | Styled, indent: str = "") -> None:
        with self._console.capture() as capture:
            self._console.print(item)
        self._lines += [indent + line.rstrip() for line in capture.get().splitlines()]

    def _shown(self, text: Text | str) -> str:
        return spoken(text, self.language).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def _encodes(self, text: str) -> bool:
        return self._shown(text) == text

    def _wrapped(self, text: Text | str, width: int) -> list[str]:
        words = self._shown(text)
        return [words] if cell_len(words) <= width else wrapped(words, width)
