"""Names as LaTeX. A name is an author's text, so only harmless, well-formed markup passes."""

import re
import textwrap
from functools import cache

from symgeo.syntax.greek import GREEK, latin_name

_LETTERS = {name: f"\\{name}" for name in GREEK.values()} | {"lamda": r"\lambda", "eps": r"\varepsilon", "ell": r"\ell"}
_SUBSCRIPTS = {"minus": "-", "plus": "+", "star": "*"}
_CONSTANTS = ("pi", "π", "oo")
_VARIANTS = {"ϑ": r"\vartheta", "ϕ": r"\varphi", "ϱ": r"\varrho", "ϖ": r"\varpi", "ℓ": r"\ell"}
_ACCENTS = ("bar", "hat", "tilde")

_SIGNS = """varepsilon vartheta varphi varrho varsigma varpi ell infty partial nabla star ast diamond Diamond circ
    bullet dagger prime top perp parallel pm mp times cdot otimes oplus le ge leq geq sim to mid langle rangle lVert
    rVert lvert rvert log ln exp min max sup inf det dim uparrow downarrow sharp flat"""
_STYLES = """mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol operatorname bar hat tilde check dot
    ddot vec overline underline widehat widetilde sqrt"""
_ALLOWED = "|".join([*GREEK.values(), *_SIGNS.split()])
_TOKENS = re.compile(
    rf"(?P<atom>[A-Za-z0-9+\-*/=,.;:()\[\]|]|\\[,;!|]|\\(?:{_ALLOWED})(?![A-Za-z])|\\text\{{[A-Za-z0-9 .,\-]*\}})"
    rf"|(?P<style>\\(?:{'|'.join(_STYLES.split())})(?![A-Za-z]))|(?P<mark>[{{}}^_'])|(?P<space> +)|(?P<other>.)",
    re.DOTALL,
)
_MOST_CHARACTERS = 200
_LONGEST_WORD = 40


def is_harmless(markup: str) -> bool:
    """Whether this is letters, signs, fonts, accents and scripts, put together so that TeX accepts them."""
    if len(markup) > _MOST_CHARACTERS or re.search(
        r"[_^] *\\(?:[,;!]|operatorname|log|ln|exp|m[ia][nx]|sup|inf\b|d[ei])", markup
    ):
        return False
    codes = {"atom": "a", "style": "s", "space": "", "other": "?"}
    shape = "".join(codes.get(token.lastgroup or "", token.group()) for token in _TOKENS.finditer(markup))
    sequence = r"(?:a(?:_a(?:'*\^a|'*)|(?:'*\^a|'*)(?:_a)?))+"
    # Innermost groups and styled letters become single atoms, until none is left.
    while (reduced := re.sub(rf"\{{(?>{sequence})\}}|(?<![_^s])sa", "a", shape)) != shape:
        shape = reduced
    return bool(re.fullmatch(f"(?>{sequence})", shape))


@cache
def name_latex(name: str, *, upright: bool = False) -> str:
    """`alpha`, `x1`, `lambda_minus` and `Q_bar` as a reader expects them. A longer word is italic, or `upright`."""
    if name in _CONSTANTS:
        return literal_latex(name)
    if re.search(r"[\\{^']", name) and is_harmless(name):
        return name
    head, *parts = name.split("_")
    if not all([head, *parts]):
        return _word(name, upright)
    if numbered := re.fullmatch(r"(\D+)([0-9]+)", head):
        head, parts = numbered[1], [numbered[2], *parts]
    written = _word(head, upright)
    for accent in filter(parts.__contains__, _ACCENTS):
        written = rf"\{accent}{{{written}}}"
    below = [_SUBSCRIPTS.get(part) or _word(part, upright=True) for part in parts if part not in _ACCENTS]
    return f"{written}_{{{','.join(below)}}}" if below else written


def literal_latex(name: str) -> str:
    """The name letter for letter, in a type that no other name has."""
    return rf"\mathtt{{{''.join(map(_character, name))}}}"


def _word(word: str, upright: bool) -> str:
    if letter := _LETTERS.get(latin_name(word)):
        return letter
    if len(word) > _LONGEST_WORD:
        return r"\,".join(_word(piece, upright) for piece in textwrap.wrap(word, _LONGEST_WORD))
    if re.fullmatch(r"[A-Za-z+\-*]|[0-9]+", word):
        return word
    if re.fullmatch("[A-Za-z0-9]+", word):
        return rf"\{'mathrm' if upright else 'mathit'}{{{word}}}"
    return "".join(map(_character, word))


def _character(character: str) -> str:
    if character in GREEK:
        return f"{{{_LETTERS[GREEK[character]]}}}"
    if character == "_":
        return r"\_"
    if character in _VARIANTS:
        return f"{{{_VARIANTS[character]}}}"
    if character.isalnum():
        return character if character.isascii() else rf"\text{{{character}}}"
    return rf"\text{{[U+{ord(character):04X}]}}"
