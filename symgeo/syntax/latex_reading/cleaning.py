"""Takes the typography out of a formula: spacing, sizes, colours, labels, synonyms and braces that group nothing."""

import re
from collections.abc import Sequence

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.commands import (
    DECORATIONS,
    FONT_SWITCHES,
    INVISIBLE,
    INVISIBLE_WITH_ARGUMENT,
    RELATIONS,
    SIZES,
    SYNONYMS,
    commands,
)
from symgeo.syntax.latex_reading.tokens import NOTE, Token, argument, option, skip_spaces, spell

MOST_TOKENS = 20_000
MOST_DEPTH = 40
ARITY = {r"\frac": 2, r"\binom": 2} | dict.fromkeys(
    ["^", "_", *DECORATIONS, *commands("sqrt mathrm mathit substack")], 1
)
_LAYOUTS = {"split", "aligned", "gathered", "alignedat", "multlined", "array"}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_SIDED_BARS = {("|", "l"): r"\lvert", ("|", "r"): r"\rvert", (r"\|", "l"): r"\lVert", (r"\|", "r"): r"\rVert"}


def clean(tokens: Sequence[Token]) -> list[Token]:
    """In the result each argument is in braces, and `\\text{...}`, `\\begin{...}` and `\\end{...}` are one token."""
    if len(tokens) > MOST_TOKENS:
        raise InputError(f"the formula has more than {MOST_TOKENS:,} tokens")
    return _merge_signs(_Cleaner(tokens, 0).run())


class _Cleaner:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        if depth > MOST_DEPTH:
            raise InputError(f"the formula is nested more than {MOST_DEPTH} deep")
        self.tokens, self.depth, self.position = tokens, depth, 0
        self.out: list[Token] = []
        self.hidden: list[bool] = []  # for each open environment, whether it only lays out rows

    def run(self) -> list[Token]:
        while self.position < len(self.tokens):
            self.step()
        for index, token in enumerate(self.out):
            if token.text in _INFIX:
                above, below = _braced(self.out[:index], token), _braced(self.out[index + 1 :], token)
                return [token._replace(text=_INFIX[token.text]), *above, *below]
        return self.out

    def inner(self, tokens: Sequence[Token]) -> list[Token]:
        return _Cleaner(tokens, self.depth + 1).run()

    def raw_argument(self) -> list[Token]:
        found, self.position = argument(self.tokens, self.position)
        return found

    def argument(self) -> list[Token]:
        """As in `x^\\mathrm{T}`, a command without braces round it brings its own arguments."""
        start = skip_spaces(self.tokens, self.position)
        found = self.raw_argument()
        if self.position != start + 1 or not found:
            return self.inner(found)
        name = SYNONYMS.get(found[0].text, found[0].text)
        for _ in range(ARITY.get(name, name == r"\text")):
            self.raw_argument()
        return self.inner(self.tokens[start : self.position])

    def take(self, text: str) -> bool:
        start = skip_spaces(self.tokens, self.position)
        found = start < len(self.tokens) and self.tokens[start].text == text
        if found:
            self.position = start + 1
        return found

    def step(self) -> None:
        token = self.tokens[self.position]
        if token.text == "{":
            self.group(token)
            return
        self.position += 1
        token = token._replace(text=SYNONYMS.get(token.text, token.text))
        if token.text in INVISIBLE or token.text.startswith(NOTE):
            self.out.append(token._replace(text=" "))
        elif token.text in INVISIBLE_WITH_ARGUMENT or token.text == r"\hspace":
            self.take("*")
            self.raw_argument()
            self.out.append(token._replace(text=r"\quad" if token.text == r"\hspace" else " "))
        elif token.text in SIZES:
            self.delimiter(token)
        elif token.text in ARITY:
            self.command(token)
        else:
            self.special(token)

    def special(self, token: Token) -> None:
        match token.text:
            case r"\text":
                self.out.append(token._replace(text="\\text{" + _words(self.raw_argument()) + "}"))
            case r"\begin" | r"\end":
                self.environment(token)
            case r"\overset" | r"\stackrel" | r"\underset":
                self.stacked(token)
            case r"\underbrace" | r"\overbrace":
                self.out += self.argument()
                if self.take("_" if token.text == r"\underbrace" else "^"):
                    self.argument()
            case "\\\\":
                self.take("*")
                gap, after = option(self.tokens, self.position)
                if gap and re.fullmatch(r"-?[\d.]* ?(pt|em|ex|mm|cm|in|\\\w+)", spell(gap)):
                    self.position = after
                self.out.append(token)
            case switch if switch in FONT_SWITCHES:
                rest = self.inner(self.tokens[self.position :])
                self.out += [token._replace(text=FONT_SWITCHES[switch]), *_braced(rest, token)]
                self.position = len(self.tokens)
            case _:
                self.out.append(token)

    def group(self, token: Token) -> None:
        contents = self.inner(self.raw_argument())
        following = skip_spaces(self.tokens, self.position)
        raised = following < len(self.tokens) and self.tokens[following].text == "^"
        if raised and _is_bare_sum(contents):  # {a+b}^2 is printed as a + b², and hardly means it
            contents = _braced(contents, token)
        self.out += contents

    def command(self, token: Token) -> None:
        self.out.append(token)
        if token.text == r"\mathrm":
            self.take("*")
        if token.text == r"\sqrt":
            degree, self.position = option(self.tokens, self.position)
            self.out += [token._replace(text="["), *self.inner(degree), token._replace(text="]")] if degree else []
        for _ in range(ARITY[token.text]):
            self.out += _braced(self.argument(), token)

    def delimiter(self, size: Token) -> None:
        if self.take("."):
            return
        side = {r"\left": "l", r"\right": "r"}.get(size.text, size.text[-1])
        for written in ("|", r"\vert", r"\|", r"\Vert"):
            if self.take(written):
                bar = SYNONYMS.get(written, written)
                self.out.append(size._replace(text=_SIDED_BARS.get((bar, side), bar)))
                return
        for written, angle in (("<", r"\langle"), (">", r"\rangle")):
            if self.take(written):
                self.out.append(size._replace(text=angle))
                return

    def environment(self, token: Token) -> None:
        name = spell(self.raw_argument()).rstrip("*")
        if token.text == r"\end":
            if not (self.hidden and self.hidden.pop()):
                self.out.append(token._replace(text=rf"\end{{{name}}}"))
            return
        if name in ("array", "alignedat", "subarray"):
            self.position = option(self.tokens, self.position)[1]
            self.raw_argument()
        shown = [other.text for other in self.out if other.text != " "]
        enclosed = bool(shown) and shown[-1] in (r"\{", "(", "[", r"\lvert")
        self.hidden.append(name in _LAYOUTS and not enclosed)
        if enclosed and shown[-1] == r"\{" and name in _LAYOUTS:
            while self.out.pop().text != r"\{":
                pass
            name = "cases"
        if not self.hidden[-1]:
            self.out.append(token._replace(text=rf"\begin{{{'cases' if name == 'dcases' else name}}}"))

    def stacked(self, token: Token) -> None:
        mark, base = self.argument(), self.argument()
        signs = [other for other in base if other.text != " "]
        if len(signs) != 1 or signs[0].text not in RELATIONS:
            script = token._replace(text="_" if token.text == r"\underset" else "^")
            self.out += [*base, script, *_braced(mark, token)]
            return
        word = re.sub(r"\\(text|mathrm)|[{} ]", "", spell(mark))
        sign = signs[0]
        if sign.text == "=" and re.fullmatch(r"\.|\\cdot|\\Delta|\\triangle|def\.?", word):
            sign = sign._replace(text=":=")
        elif sign.text == "=" and re.fullmatch(r"d|D|\\mathcalD|law|\?|!", word):
            sign = sign._replace(text=r"\cong")  # equal in law, or an equation yet to be settled
        elif sign.text == r"\sim" and re.fullmatch(r"i\.?i\.?d\.?", word):
            self.out.append(sign._replace(text=r"\sim"))
            sign = sign._replace(text=r"\iid")
        self.out.append(sign)


def _words(tokens: Sequence[Token]) -> str:
    text = spell(tokens)
    return " " * (bool(tokens) and tokens[0].text == " ") + text + " " * (bool(tokens) and tokens[-1].text == " ")


def _braced(tokens: Sequence[Token], place: Token) -> list[Token]:
    last = tokens[-1] if tokens else place
    return [place._replace(text="{"), *tokens, last._replace(text="}")]


def _is_bare_sum(tokens: Sequence[Token]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token.text in ("{", "(", "[", r"\lvert", r"\lVert")) - (
            token.text in ("}", ")", "]", r"\rvert", r"\rVert")
        )
        if depth == 0 and token.text in ("+", "-"):
            return True
    return False


def _merge_signs(tokens: Sequence[Token]) -> list[Token]:
    pairs = {(":", "="): ":=", ("=", ":"): "=:", (r"\not", "="): r"\ne", (r"\not", r"\in"): r"\notin"}
    pairs |= {("<", "="): r"\le", (">", "="): r"\ge", ("<", "<"): r"\ll", (">", ">"): r"\gg", ("=", "="): "="}
    merged: list[Token] = []
    for token in tokens:
        last = len(merged) - 1 - (bool(merged) and merged[-1].text == " ")
        if token.text == "." and [other.text for other in merged[-2:]] == [".", "."]:
            merged[-2:] = [token._replace(text=r"\dots")]
        elif last >= 0 and (merged[last].text, token.text) in pairs:
            merged[last:] = [token._replace(text=pairs[merged[last].text, token.text])]
        elif token.text != " " or (merged and merged[-1].text != " "):
            merged.append(token)
    return merged
