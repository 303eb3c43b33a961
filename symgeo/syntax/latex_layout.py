"""Estimates the width of a LaTeX formula, and cuts a long one into parts between which a line may break."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# In em. About an indented line of LaTeX's article class.
WIDEST = 30.0

_TOKEN = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![A-Za-z]) *(?:\\[A-Za-z]+|\\?.)|\\[A-Za-z]+|\\.|\S", re.DOTALL)
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\mapsto", r"\succ", r"\succeq", r"\prec", r"\preceq"}
_TALL = re.compile(r"\\(?:frac|binom|sum|prod|int|lim|begin|left)(?![A-Za-z])")
_STACKS = {r"\frac", r"\tfrac", r"\dfrac", r"\binom"}
_WORDS = re.compile(r"\\(?:arc)?(?:sin|cos|tan)h?|\\(?:log|exp|min|max|lim|det)")
_STYLES = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|bar|hat|tilde|wide[a-z]+|overline)")
_WIDTHS = {
    "+": 1.25,
    "-": 1.25,
    r"\,": 0.17,
    r"\;": 0.28,
    r"\!": 0,
    r"\cdot": 0.75,
    r"\times": 1.25,
    r"\quad": 1,
    r"\qquad": 2,
}
_WIDTHS |= {r"\sum": 1.6, r"\prod": 1.5, r"\int": 1, r"\sqrt": 1, "(": 0.4, ")": 0.4, ",": 0.45}
_WIDTHS |= dict.fromkeys(_RELATIONS, 1.35)


class Part(NamedTuple):
    latex: str
    reluctance: (
        int  # to break the line before it: least before words and at relations, more in sums, products and brackets
    )


class _Atom(NamedTuple):
    """A token or a group, with its arguments and scripts."""

    head: str
    source: str
    width: float
    inside: tuple["_Atom", ...] = ()  # between \left and \right
    closing: str = ""  # from \right on


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.tokens, self.position = source, list(_TOKEN.finditer(source)), 0

    def peek(self) -> str:
        return self.tokens[self.position].group() if self.position < len(self.tokens) else ""

    def offset(self) -> int:
        return self.tokens[self.position].start() if self.position < len(self.tokens) else len(self.source)

    def sequence(self) -> list[_Atom]:
        atoms = []
        while self.peek() not in ("", "}", r"\end") and not re.match(r"\\right(?![A-Za-z])", self.peek()):
            atoms.append(self.atom())
        return atoms

    def atom(self, scripts: bool = True) -> _Atom:
        start, head = self.offset(), self.peek()
        self.position += 1
        inside: list[_Atom] = []
        closing = 0
        if head == "{":
            size = _total(self.sequence())
            self.position += 1
        elif re.match(r"\\left(?![A-Za-z])", head):
            inside, closing = self.sequence(), self.offset()
            size = _total(inside) + 1.5
            self.position += 1
        elif head == r"\begin":
            size = self.grid()
        elif head in _STACKS:
            size = max(self.atom(False).width, self.atom(False).width) + 0.3
        elif head == r"\sqrt" or _STYLES.fullmatch(head):
            size = self.atom(False).width + _WIDTHS.get(head, 0)
        else:
            size = (
                0.5 * len(head) - 0.3 if _WORDS.fullmatch(head) else _WIDTHS.get(head, 0.75 if head.isupper() else 0.53)
            )
        raised = 0.0
        while scripts and self.peek() in ("^", "_"):
            self.position += 1
            raised = max(raised, 0.7 * self.atom(False).width)
        size = max(size, raised) if head in (r"\sum", r"\prod", r"\lim") else size + raised
        end = self.offset()
        return _Atom(head, self.source[start:end], size, tuple(inside), self.source[closing:end] if inside else "")

    def grid(self) -> float:
        self.atom(False)
        rows = [0.0]
        for atom in self.sequence():
            rows[-1] += atom.width
            rows += [0.0] * (atom.head == "\\\\")
        self.position += 1
        self.atom(False)
        return max(rows) + 2


def _total(atoms: list[_Atom]) -> float:
    return sum(atom.width for atom in atoms)


def width(latex: str) -> float:
    return _total(_Reader(latex).sequence())


def is_tall(latex: str) -> bool:
    return bool(_TALL.search(latex))


def bracketed(latex: str, opening: str = "(", closing: str = ")") -> str:
    return rf"\left{opening}{latex}\right{closing}" if is_tall(latex) else opening + latex + closing


def parts(latex: str) -> list[Part]:
    """Pieces that are each valid LaTeX and, where the formula allows, at most `WIDEST` wide."""
    atoms = list(_opened(_Reader(latex).sequence()))
    return list(_cut(atoms, list(_reluctances(atoms)), 0))


def _opened(atoms: list[_Atom]) -> Iterator[_Atom]:
    """Nothing breaks between \\left and \\right, so wide pairs get a fixed size."""
    for atom in atoms:
        if atom.inside and atom.width > WIDEST:
            size = r"\bigg" if re.search(r"\\(frac|sum|int|binom|begin)\b", atom.source) else r"\big"
            yield _Atom("(", atom.head.replace(r"\left", size + "l") + " ", 0.8)
            yield from _opened(list(atom.inside))
            yield _Atom(")", atom.closing.replace(r"\right", size + "r", 1) + " ", 0.8)
        else:
            yield atom


def _reluctances(atoms: list[_Atom]) -> Iterator[int | None]:
    """For each atom, how bad a break before it is; None where there can be none."""
    depth, previous = 0, "("
    for atom in atoms:
        if previous in ("(", "[", "+", "-", ":", *_RELATIONS):
            yield None
        elif previous in (r"\quad", r"\qquad", r"\;") and atom.head == r"\text":
            yield 4 * depth
        elif atom.head in _RELATIONS or atom.head == ":" or previous in (",", ";"):
            yield 4 * depth + 1
        elif atom.head in ("+", "-"):
            yield 4 * depth + 2
        elif atom.head in (r"\cdot", r"\times", r"\big/") or previous == r"\,":
            yield 4 * depth + 3
        else:
            yield None
        depth = max(depth + (atom.head in ("(", "[")) - (atom.head in (")", "]")), 0)
        previous = atom.head


def _cut(atoms: list[_Atom], reluctances: list[int | None], first: int) -> Iterator[Part]:
    least = min((each for each in reluctances[1:] if each is not None), default=None)
    if least is None or _total(atoms) <= WIDEST:
        written = "".join(atom.source for atom in atoms).strip()
        yield Part(written + {",": r"\,", ";": r"\,", "\\": ","}.get(written[-1:], ""), first)
        return
    starts = [0, *(index for index in range(1, len(atoms)) if reluctances[index] == least)]
    for start, end in zip(starts, [*starts[1:], len(atoms)], strict=True):
        piece = list(_cut(atoms[start:end], reluctances[start:end], least if start else first))
        if start and atoms[start].head in ("+", "-", ":", r"\cdot", r"\times", *_RELATIONS):
            # The empty group keeps the sign spaced as an operator.
            piece[0] = Part("{}" + piece[0].latex, least)
        yield from piece
