"""What an author tells the referee, in `% symgeo:` comments or in a file of notes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from symgeo.errors import InputError
from symgeo.refereeing.sources import read_text
from symgeo.syntax.latex_reading.commands import LETTERS, OPERATOR_WORDS
from symgeo.syntax.latex_reading.tokens import NOTE, Token, tokenize

# Most notes stand for a sentence of the document, in which {} is the note's formula.
SENTENCES = {
    "assume": "assume {}",
    "where": "assume {}",
    "define": "define {}",
    "integer": "let {} be integers",
    "real": "let {} be real numbers",
    "random": "let {} be random variables",
    "independent": "let {} be independent random variables",
    "vector": "let {} be vectors",
    "matrix": "let {} be matrices",
    "function": "let {} be functions",
    "number": "let {} be numbers",
    "log": "all logarithms are to base {}",
}
MARKS = ("given", "skip")  # these speak of the next display
_SPELLINGS = {"in": r"\in", "Integers": r"\mathbb{Z}", "oo": r"\infty", "!=": r"\ne", "*": r"\cdot", "**": "^"}


def note_tokens(text: str, place: Token) -> list[Token]:
    """The note's keyword as one token, then its formula in braces."""
    keyword, _, formula = text.strip().partition(" ")
    if keyword not in SENTENCES and keyword not in MARKS:
        known = ", ".join([*SENTENCES, *MARKS])
        raise InputError(f"{place.file}:{place.line}: a note starts with one of {known}, not {keyword!r}")
    formula = formula.replace("$", "").strip().removeprefix("base")
    if keyword in SENTENCES and not formula:
        raise InputError(f"{place.file}:{place.line}: the note {keyword!r} needs a formula or a name after it")
    formula = re.sub(r"(?<![\\A-Za-z{])[A-Za-z]{2,}|!=|(?<![\^{])\*\*?", _as_latex, formula)
    body = tokenize(f"{{{formula}}}", place.file, place.line)
    return [Token(NOTE + keyword, place.file, place.line, final=True), *body]


def _as_latex(match: re.Match[str]) -> str:
    """Lets a note be typed as formula text is: `sigma > 0`, `n in Integers`."""
    word = match.group()
    if "\\" + word in LETTERS or word in OPERATOR_WORDS:
        return f"\\{word} "
    return _SPELLINGS.get(word, word) + " "


@dataclass
class Notes:
    """The notes of a file, one a line. `paper.tex:12: ` before a note puts it at that line of the document."""

    general: list[Token] = field(default_factory=list)
    waiting: list[tuple[str, int, Token]] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "Notes":
        notes = cls()
        for number, line in enumerate(read_text(path).splitlines(), 1):
            text = re.sub(r"^%+\s*symgeo:", "", line.strip()).strip()
            if not text or text.startswith(("#", "%")):
                continue
            target = re.fullmatch(r"([^:]+\.\w+):(\d+):(.*)", text)
            token = Token(NOTE + (target[3] if target else text), str(path), number)
            if target:
                notes.waiting.append((target[1], int(target[2]), token))
            else:
                notes.general.append(token)
        return notes

    def placed(self, tokens: list[Token], *, is_main: bool = False) -> list[Token]:
        """The tokens of one file, with the notes that belong in it."""
        for entry in list(self.waiting):
            name, line, note = entry
            here = (k for k, token in enumerate(tokens) if token.line >= line and Path(token.file).match(name))
            if (position := next(here, None)) is not None:
                tokens.insert(position, note)
                self.waiting.remove(entry)
        return [*self.general, *tokens] if is_main else tokens

    def check_all_placed(self) -> None:
        for name, line, note in self.waiting:
            raise InputError(f"{note.file}:{note.line}: the document has no line {line} in a file {name}")
