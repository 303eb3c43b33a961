"""A macro, the stream of tokens that it takes its arguments from, and the commands that define one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symgeo.syntax.latex_reading.commands import SIZES
from symgeo.syntax.latex_reading.tokens import Token, argument, option, spell, tokenize

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class Stream:
    """The tokens that are still to be read. More can be put in front of them."""

    def __init__(self) -> None:
        self._reversed: list[Token] = []

    def __len__(self) -> int:
        return len(self._reversed)

    def push(self, tokens: Sequence[Token]) -> None:
        self._reversed += reversed(tokens)

    def pop(self) -> Token:
        return self._reversed.pop() if self._reversed else Token("")

    def peek(self) -> str:
        """The next token that is not a space."""
        return next((token.text for token in reversed(self._reversed) if token.text != " "), "")

    def solid(self) -> Token:
        while (token := self.pop()).text == " ":
            pass
        return token

    def take(self, text: str) -> bool:
        found = self.peek() == text
        if found:
            self.solid()
        return found

    def until(self, ending: Sequence[str]) -> list[Token]:
        """The tokens before `ending`, which counts only outside braces, and is dropped."""
        taken: list[Token] = []
        depth = 0
        while self._reversed:
            taken.append(self.pop())
            if depth == 0 and [token.text for token in taken[-len(ending) :]] == list(ending):
                return taken[: -len(ending)]
            depth += {"{": 1, "}": -1}.get(taken[-1].text, 0)
        return taken

    def argument(self) -> list[Token]:
        if self.peek() in ("}", ""):
            return []
        first = self.solid()
        return self.until(["}"]) if first.text == "{" else [first]

    def option(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until([closing]) if self.take(opening) else None

    def name(self) -> str:
        return spell(self.argument())


class Parameter(NamedTuple):
    """`kind` is m (mandatory), o (between two `marks`, or else `default`), t (a flag) or u (until the `marks`)."""

    kind: str
    marks: tuple[str, ...] = ()
    default: tuple[Token, ...] = (Token(NO_VALUE),)

    def read(self, stream: Stream) -> Sequence[Token]:
        match self.kind:
            case "o":
                given = stream.option(*self.marks)
                return self.default if given is None else given
            case "t":
                return [Token(TRUE if stream.take(self.marks[0]) else FALSE)]
            case "u":
                return stream.until(self.marks)
            case "size":
                stream.take("*")
                if stream.take("["):
                    size = stream.until(["]"])
                    stream.push([] if spell(size) in SIZES else size)
                return []
        return stream.argument()


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()

    def expansion(self, call: Token, stream: Stream) -> list[Token]:
        """The body's tokens take the place of the call. The arguments keep their own."""
        arguments = [parameter.read(stream) for parameter in self.parameters]
        expanded: list[Token] = []
        body = iter(self.body)
        for token in body:
            if token.text == "#":
                token = next(body, token)
                if token.text in "123456789" and int(token.text) <= len(arguments):
                    given = arguments[int(token.text) - 1]
                    is_default = given is self.parameters[int(token.text) - 1].default
                    expanded += [_at(part, call) for part in given] if is_default else given
                    continue
            expanded.append(_at(token, call))
        return expanded


def _at(token: Token, place: Token) -> Token:
    return Token(token.text, place.file, place.line, token.final)


def written(body: str, count: int = 0) -> Macro:
    return Macro(tuple(tokenize(body)), (Parameter("m"),) * count)


Definitions = dict[str, Macro]


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    count = spell(stream.option() or [])
    parameters = [Parameter("m")] * (int(count) if re.fullmatch(r"\d", count) else 0)
    default = stream.option()
    if parameters and default is not None:
        parameters[0] = Parameter("o", ("[", "]"), tuple(default))
    return tuple(parameters)


def _command(stream: Stream) -> Definitions:
    name, parameters = stream.name(), _counted(stream)
    return {name: Macro(tuple(stream.argument()), parameters)}


def _environment(stream: Stream, signature: Callable[[Stream], tuple[Parameter, ...]] = _counted) -> Definitions:
    name, parameters = stream.name(), signature(stream)
    opening = Macro(tuple(stream.argument()), parameters)
    return {rf"\begin{{{name}}}": opening, rf"\end{{{name}}}": Macro(tuple(stream.argument()))}


def _plain(stream: Stream) -> Definitions:
    name = stream.solid().text
    pattern = "\0".join(token.text for token in stream.until(["{"])).strip(" \0")
    prefix, *delimiters = re.split(r"#\0\d", pattern)
    marks = [tuple(filter(None, text.split("\0"))) for text in delimiters]
    body = tuple(stream.until(["}"]))
    parameters = tuple(Parameter("u", ending) if ending else Parameter("m") for ending in marks)
    if opening := prefix.strip("\0"):
        return (
            {name: Macro(body, (Parameter("o", (opening, marks[0][0])), *parameters[1:]))} if marks and marks[0] else {}
        )
    return {name: Macro(body, parameters)}


def _operator(stream: Stream) -> Definitions:
    name = stream.name()
    return {name: Macro((Token(r"\operatorname", final=True), Token("{"), *stream.argument(), Token("}")))}


def _paired(stream: Stream, *, has_body: bool = False) -> Definitions:
    name = stream.name()
    parameters = _counted(stream) if has_body else (Parameter("m"),)
    left, right = stream.argument(), stream.argument()
    inside = stream.argument() if has_body else tokenize("#1")
    # The size is one more parameter, read first, so the others count from 2.
    shifted = [
        token._replace(text=str(int(token.text) + 1))
        if k and inside[k - 1].text == "#" and token.text.isdigit()
        else token
        for k, token in enumerate(inside)
        if token.text != r"\delimsize"
    ]
    body = (Token(r"\left"), *left, *shifted, Token(r"\right"), *right)
    return {name: Macro(body, (Parameter("size"), *parameters))}


def _signature(stream: Stream) -> tuple[Parameter, ...]:
    """An argument specification of xparse."""
    letters = [token for token in stream.argument() if token.text not in (" ", "+", "!")]
    parameters, position = [], 0
    while position < len(letters):
        letter, position = letters[position].text, position + 1
        count = {"d": 2, "D": 2, "r": 2, "R": 2, "t": 1}.get(letter, 0)
        marks = tuple(token.text for token in letters[position : position + count])
        position += count
        marks = marks or {"s": ("*",), "g": ("{", "}"), "G": ("{", "}")}.get(letter, ("[", "]"))
        parameter = Parameter("m" if letter == "m" else "t" if letter in "st" else "o", marks)
        if letter in "ODRG":
            default, position = argument(letters, position)
            parameter = parameter._replace(default=tuple(default))
        position = option(letters, position)[1]
        parameters.append(parameter if parameter.kind != "o" or len(marks) == 2 else Parameter("m"))
    return tuple(parameters)


def _document_command(stream: Stream) -> Definitions:
    name, parameters = stream.name(), _signature(stream)
    return {name: Macro(tuple(stream.argument()), parameters)}


_VERBS = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Callable[[Stream], Definitions]] = {
    **dict.fromkeys([r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"], _command),
    **dict.fromkeys([r"\newrobustcmd", r"\renewrobustcmd"], _command),
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], _environment),
    **dict.fromkeys([r"\def", r"\gdef", r"\edef", r"\xdef"], _plain),
    **{rf"\{verb}DocumentCommand": _document_command for verb in _VERBS},
    **{rf"\{verb}DocumentEnvironment": lambda stream: _environment(stream, _signature) for verb in _VERBS},
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired,
    r"\DeclarePairedDelimiterX": lambda stream: _paired(stream, has_body=True),
}
# Commands of packages that are seldom shipped with a paper. The document's own definitions come first.
COMMON = {
    r"\abs": Macro(tuple(tokenize(r"\lvert #2\rvert")), (Parameter("size"), Parameter("m"))),
    r"\norm": Macro(tuple(tokenize(r"\lVert #2\rVert")), (Parameter("size"), Parameter("m"))),
    r"\dd": written(r"\mathrm{d}"),
    r"\ensuremath": written(r"\symgeomath{#1}", 1),
    r"\texorpdfstring": written("#1", 2),
    r"\@firstoftwo": written("#1", 2),
    r"\@secondoftwo": written("#2", 2),
    r"\AtBeginDocument": written("#1", 1),
}
