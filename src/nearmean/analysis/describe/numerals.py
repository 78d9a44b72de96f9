"""Numbers as people read them."""

import math
from collections.abc import Iterable

BLANK = "-"


def format_numbers(values: Iterable[float], digits: int = 4) -> list[str]:
    """With the same decimals throughout: enough to give the largest `digits` significant figures."""
    values = list(values)
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0.0) or 1.0
    if 1e-9 <= largest < 1e15:
        decimals = max(0, digits - 1 - math.floor(math.log10(largest)))
        # Adding zero turns a rounded -0.0 into 0.0.
        return [
            BLANK if math.isnan(value) else f"{round(value, decimals) + 0.0:,.{decimals}f}"
            for value in values
        ]
    return [BLANK if math.isnan(value) else f"{value:.{digits}g}" for value in values]


def format_number(value: float, digits: int = 4) -> str:
    """With `digits` significant figures or all the whole ones, and no trailing zeros."""
    [text] = format_numbers([value], digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def format_exactly(value: float) -> str:
    """With at least four decimals, for checking against a textbook or another program."""
    whole_digits = len(str(int(abs(value)))) if math.isfinite(value) and 1 <= abs(value) < 1e8 else 0
    return format_number(value, whole_digits + 4)


def format_share(share: float) -> str:
    """A percentage that never rounds something to nothing."""
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def stated_p(p: float) -> str:
    """What follows the letter p in a sentence."""
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"
