"""Formulas that are built once, and written as MathML for the page and as OMML for Word."""

from dataclasses import dataclass
from html import escape

_FUNCTIONS = ("ln", "sgn", "cos", "sin")


@dataclass(frozen=True)
class Formula:
    mathml: str
    omml: str


def row(*parts: "Formula | str") -> Formula:
    """Parts side by side. Spaces split a string into symbols; `x_ij` has a subscript; a word is upright."""
    built = [piece for part in parts for piece in (_parsed(part) if isinstance(part, str) else [part])]
    return Formula(
        f"<mrow>{''.join(piece.mathml for piece in built)}</mrow>", "".join(piece.omml for piece in built)
    )


def fraction(top: Formula | str, bottom: Formula | str) -> Formula:
    return _node("mfrac", "f", num=top, den=bottom)


def squared(base: Formula | str) -> Formula:
    return _node("msup", "sSup", e=base, sup="2")


def under(word: str, limit: str) -> Formula:
    return _node("munder", "limLow", e=word, lim=limit)


def total(index: str, top: str, term: Formula | str) -> Formula:
    """A sum of `term` over `index`, up to `top`, which may be empty."""
    low, high, body = row(index), row(top), row(term)
    hidden = "" if top else '<m:supHide m:val="1"/>'
    return Formula(
        f"<mrow><munderover><mo>∑</mo>{low.mathml}{high.mathml}</munderover>{body.mathml}</mrow>",
        f'<m:nary><m:naryPr><m:chr m:val="∑"/><m:limLoc m:val="undOvr"/>{hidden}</m:naryPr>'
        f"<m:sub>{low.omml}</m:sub><m:sup>{high.omml}</m:sup><m:e>{body.omml}</m:e></m:nary>",
    )


def fenced(inside: Formula | str, left: str = "(", right: str = ")") -> Formula:
    body = row(inside)
    return Formula(
        f'<mrow><mo stretchy="false">{left}</mo>{body.mathml}<mo stretchy="false">{right}</mo></mrow>',
        f'<m:d><m:dPr><m:begChr m:val="{left}"/><m:endChr m:val="{right}"/></m:dPr>'
        f"<m:e>{body.omml}</m:e></m:d>",
    )


def _node(mathml: str, omml: str, **slots: Formula | str) -> Formula:
    parts = {slot: row(part) for slot, part in slots.items()}
    in_order = "".join(part.mathml for part in parts.values())
    by_name = "".join(f"<m:{slot}>{part.omml}</m:{slot}>" for slot, part in parts.items())
    return Formula(f"<{mathml}>{in_order}</{mathml}>", f"<m:{omml}>{by_name}</m:{omml}>")


def _parsed(text: str) -> list[Formula]:
    return [_token(token) for token in text.split(" ")]


def _token(token: str) -> Formula:
    base, _, subscript = token.partition("_")
    if subscript:
        return _node("msub", "sSub", e=base, sub=" ".join(subscript))
    tag = "mi" if token.isalpha() else "mn" if token.isdigit() else "mo"
    upright = "<m:rPr><m:nor/></m:rPr>" if len(token) > 1 or token.isspace() else ""
    # Upright words, such as "ln", would run into their neighbours.
    text = f"\u2009{token}\u2009" if token in _FUNCTIONS else token
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    return Formula(f"<{tag}>{escape(text)}</{tag}>", f"<m:r>{upright}{font}<m:t>{escape(text)}</m:t></m:r>")
