"""LaTeX source as tokens that remember their file and line."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NOTE = "%symgeo:"
_UNTYPESET = r"verbatim\*?|Verbatim|lstlisting|minted|comment|filecontents\*?|tikzpicture"
_PIECE = re.compile(
    rf"(?P<skipped>\\begin\{{(?P<name>{_UNTYPESET})\}}.*?(?:\\end\{{(?P=name)\}}|\Z)"
    r"|\\(?:verb|lstinline)\*?(?P<fence>[^A-Za-z\s{\[])[^\n]*?(?P=fence)|\\(?:url|href)\{[^{}\n#]*\})"
    r"|%+[ \t]*symgeo:(?P<note>[^\n]*)"
    r"|(?P<comment>%[^\n]*(?:\n[ \t]*(?![ \t]*\n))?)"
    r"|(?P<space>\s+)"
    r"|\\[A-Za-z@]+|\\.|.",
    re.DOTALL,
)
# fmt: off
_UNICODE = {
    "≤": r"\le", "⩽": r"\le", "≥": r"\ge", "⩾": r"\ge", "≠": r"\ne", "−": "-", "×": r"\times", "·": r"\cdot",
    "⋅": r"\cdot", "∞": r"\infty", "∈": r"\in", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "→": r"\to",
    "≈": r"\approx", "∀": r"\forall", "∇": r"\nabla", "∂": r"\partial", "‖": r"\|", "…": r"\dots", "λ": r"\lambda",
    "ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "\ufeff": " ", "\u200b": " ",
}
# fmt: on


class Token(NamedTuple):
    text: str
    file: str = ""
    line: int = 1
    final: bool = False  # stands for the built-in command of this name, whatever the document has defined since


def tokenize(source: str, file: str = "", line: int = 1) -> list[Token]:
    """Comments and verbatim text are dropped. A `% symgeo:` comment is one token, and a blank line is `\\par`."""
    tokens = []
    for match in _PIECE.finditer(source):
        piece = match.group()
        if match["note"] is not None:
            tokens.append(Token(NOTE + match["note"].strip(), file, line))
        elif match["space"]:
            tokens.append(Token(r"\par" if piece.count("\n") > 1 else " ", file, line))
        elif match["comment"] is None and match["skipped"] is None:
            tokens.append(Token(_spelling(piece), file, line))
        line += piece.count("\n")
    return tokens


def _spelling(piece: str) -> str:
    if piece.isascii() or len(piece) > 1:
        return "\\ " if piece[1:].isspace() else piece
    if piece in _UNICODE:
        return _UNICODE[piece]
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(piece, ""))
    if greek is None:
        return piece
    name = greek[2].lower().replace("lamda", "lambda")
    return "\\" + (name if greek[1] == "SMALL" else name.capitalize())


def join(pieces: Iterable[str]) -> str:
    """LaTeX that has these tokens."""
    written: list[str] = []
    for piece in pieces:
        if written and piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", written[-1]):
            written.append(" ")
        written.append(piece)
    return re.sub(" +", " ", "".join(written)).strip()


def spell(tokens: Iterable[Token]) -> str:
    return join(token.text for token in tokens)


def skip_spaces(tokens: Sequence[Token], position: int) -> int:
    while position < len(tokens) and tokens[position].text == " ":
        position += 1
    return position


def argument(tokens: Sequence[Token], position: int) -> tuple[list[Token], int]:
    """The next token, or the contents of the next pair of braces, and the position after it."""
    position = skip_spaces(tokens, position)
    if position >= len(tokens) or tokens[position].text != "{":
        return list(tokens[position : position + 1]), position + 1
    depth = 0
    for end in range(position, len(tokens)):
        depth += {"{": 1, "}": -1}.get(tokens[end].text, 0)
        if depth == 0:
            return list(tokens[position + 1 : end]), end + 1
    return list(tokens[position + 1 :]), len(tokens)


def option(tokens: Sequence[Token], position: int) -> tuple[list[Token] | None, int]:
    """The contents of square brackets, if they come next, and the position after them."""
    start = skip_spaces(tokens, position)
    if start >= len(tokens) or tokens[start].text != "[":
        return None, position
    depth = 0
    for end in range(start, min(len(tokens), start + 1000)):
        depth += {"{": 1, "}": -1}.get(tokens[end].text, 0)
        if depth == 0 and tokens[end].text == "]":
            return list(tokens[start + 1 : end]), end + 1
    return None, position
