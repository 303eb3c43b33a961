"""Expands a document's macros and follows its inputs. Nothing is executed, and every token keeps its source line."""

import re
from collections.abc import Callable

from symgeo.errors import InputError
from symgeo.refereeing.macros import COMMON, DEFINERS, NO_VALUE, TRUE, Macro, Stream, written
from symgeo.refereeing.notes import Notes, note_tokens
from symgeo.refereeing.outline import STRUCTURAL
from symgeo.refereeing.sources import Sources
from symgeo.syntax.latex_reading.commands import commands
from symgeo.syntax.latex_reading.tokens import NOTE, Token, spell

MOST_FROM_ONE_LINE = 200_000  # tokens that the macros called on one line may produce
MOST_FROM_MACROS = 5_000_000
# A macro that needs these stays as it is, so that a formula which uses it is reported as unread.
_BEYOND_US = commands(
    "ifnum ifdim ifcase ifodd ifcat if loop futurelet @ifnextchar ifthenelse @ifundefined afterassignment setbox "
    "@for advance the mathpalette ooalign @startsection"
)
_CONDITIONALS = commands("if ifx ifnum ifdim ifcase ifodd ifcat ifdefined ifcsname iftrue iffalse ifmmode ifpdf")


class Expander:
    def __init__(self, sources: Sources, notes: Notes) -> None:
        self.sources, self.notes = sources, notes
        self.macros: dict[str, Macro] = dict(COMMON)
        self.flags = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self.theorems: dict[str, str] = {}  # the title of each environment made by \newtheorem
        self.stream = Stream()
        self._out: list[Token] = []
        self._open: list[bool] = []  # for each open conditional, whether its test was decided
        self._groups: list[dict[str, Macro | None]] = []  # the meanings that the end of each group restores
        self._in_body = False
        self._packages: set[str] = set()
        self._produced: dict[tuple[str, int], int] = {}
        self._total = 0
        self._handlers: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(commands("input include subfile import subimport"), self._input),
            **dict.fromkeys(commands("usepackage RequirePackage documentclass"), self._package),
            **dict.fromkeys(commands("begin end"), self._environment),
            **dict.fromkeys(commands("else fi"), self._end_of_branch),
            **dict.fromkeys(commands("ifx ifdefined"), self._comparison),
            **dict.fromkeys(commands("newtheorem spnewtheorem"), self._theorem),
            **{
                rf"\If{test}{branches}": self._choice
                for test in ("NoValue", "Value", "Boolean")
                for branches in ("T", "F", "TF")
            },
            r"\@ifstar": self._starred,
            r"\let": self._let,
            r"\newif": self._new_flag,
            r"\csname": lambda token: self.stream.push([self._built_name(token)]),
            r"\expandafter": self._expand_after,
            r"\mathchoice": lambda _: self.stream.push(next(self.stream.argument() for _ in range(4))),
            r"\symgeonote": lambda token: self.stream.push(note_tokens(spell(self.stream.argument()), token)),
            r"\endinput": self._end_input,
        }

    def run(self) -> list[Token]:
        self.stream.push(self.notes.placed(self.sources.tokens(self.sources.main), is_main=True))
        while self.stream:
            token = self.stream.pop()
            try:
                expanded = self._expand(token)
            except RecursionError:
                raise InputError(f"{token.file}:{token.line}: the macros here are nested too deeply") from None
            if not expanded:
                self._emit(token)
        return self._out

    def _emit(self, token: Token) -> None:
        if token.text.startswith(NOTE) and not token.final:
            self.stream.push(note_tokens(token.text.removeprefix(NOTE), token))
            return
        if token.text == "{":
            self._groups.append({})
        elif token.text == "}":
            self._close_group()
        elif token.text in _CONDITIONALS:
            self._open.append(False)
        if not token.file.endswith((".sty", ".cls")):
            self._out.append(token)

    def _expand(self, token: Token) -> bool:
        name = token.text
        if name[:1] != "\\":
            return False
        if name in self.macros and not token.final:
            return self._call(self.macros[name], token)
        if name in self.flags:
            self._branch(self.flags[name])
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", name)) and rf"\if{setting[1]}" in self.flags:
            self.flags[rf"\if{setting[1]}"] = setting[2] == "true"
        elif name in self._handlers:
            self._handlers[name](token)
        else:
            return False
        return True

    def _call(self, macro: Macro, token: Token) -> bool:
        if any(part.text in _BEYOND_US for part in macro.body):
            return False
        expansion = macro.expansion(token, self.stream)
        place = token.file, token.line
        self._produced[place] = self._produced.get(place, 0) + len(expansion) + 1
        self._total += len(expansion) + 1
        if self._produced[place] > MOST_FROM_ONE_LINE or self._total > MOST_FROM_MACROS:
            raise InputError(f"{token.file}:{token.line}: the macro {token.text} expands without end, or too far")
        self.stream.push(expansion)
        return True

    def _assign(self, name: str, macro: Macro, *, is_global: bool = False) -> None:
        if name in STRUCTURAL or name in self._handlers or not name.startswith("\\"):
            return
        if self._in_body and self._groups and not is_global:
            self._groups[-1].setdefault(name, self.macros.get(name))
        self.macros[name] = macro

    def _close_group(self) -> None:
        for name, macro in (self._groups.pop() if self._groups else {}).items():
            if macro is None:
                del self.macros[name]
            else:
                self.macros[name] = macro

    def _define(self, token: Token) -> None:
        self.stream.take("*")
        for name, macro in DEFINERS[token.text](self.stream).items():
            is_kept = "provide" in token.text.lower() and self.macros.get(name, COMMON.get(name)) is not COMMON.get(
                name
            )
            if token.text in (r"\edef", r"\xdef"):
                macro = Macro(tuple(self._frozen(part, name) for part in macro.body), macro.parameters)
            if not is_kept:
                self._assign(name, macro, is_global=token.text in (r"\gdef", r"\xdef"))

    def _frozen(self, token: Token, name: str) -> Token:
        return token._replace(final=True) if token.text == name else token

    def _let(self, _: Token) -> None:
        name = self.stream.solid().text
        self.stream.take("=")
        meaning = self.stream.solid()
        if meaning.text in (r"\relax", r"\undefined", r"\@undefined"):
            self.macros.pop(name, None)
        elif meaning.text in self.flags:
            self.flags[name] = self.flags[meaning.text]
        else:
            self._assign(name, self.macros.get(meaning.text) or Macro((meaning._replace(final=True),)))

    def _built_name(self, token: Token) -> Token:
        letters = []
        while (part := self.stream.pop()).text not in (r"\endcsname", "", r"\par"):
            if not self._expand(part):
                letters.append(part.text)
        return token._replace(text="\\" + "".join(letters).strip())

    def _expand_after(self, _: Token) -> None:
        first, second = self.stream.solid(), self.stream.solid()
        if not self._expand(second):
            self.stream.push([second])
        self.stream.push([first])

    def _new_flag(self, _: Token) -> None:
        self.flags[self.stream.solid().text] = False

    def _branch(self, holds: bool) -> None:
        if holds or self._skip_branch() == r"\else":
            self._open.append(True)

    def _skip_branch(self) -> str:
        depth, file = 0, None
        while self.stream:
            token = self.stream.pop()
            file = file or token.file
            if token.file != file:  # a conditional that we misjudged must not swallow the document
                self.stream.push([token])
                break
            if depth == 0 and token.text in (r"\else", r"\fi"):
                return token.text
            opens = token.text in _CONDITIONALS or token.text in self.flags or token.text.startswith(r"\if@")
            depth += opens - (token.text == r"\fi")
        return ""

    def _end_of_branch(self, token: Token) -> None:
        is_decided = bool(self._open) and self._open[-1]
        if token.text == r"\else" and is_decided:
            self._skip_branch()
        if self._open and (is_decided or token.text == r"\fi"):
            self._open.pop()
        if not is_decided:
            self._emit(token)

    def _meaning(self, token: Token) -> object:
        macro = self.macros.get(token.text)
        if macro is not None:
            return spell(macro.body), len(macro.parameters)
        is_undefined = token.text.startswith("\\") and token.text not in STRUCTURAL
        return None if is_undefined else token.text

    def _comparison(self, token: Token) -> None:
        first = self._meaning(self.stream.solid())
        self._branch(first == self._meaning(self.stream.solid()) if token.text == r"\ifx" else first is not None)

    def _choice(self, token: Token) -> None:
        tested = spell(self.stream.argument())
        holds = tested == TRUE if "Boolean" in token.text else (tested == NO_VALUE) == ("NoValue" in token.text)
        branches = {letter: self.stream.argument() for letter in re.sub(r"\\If\w+?(?=T?F?$)", "", token.text)}
        self.stream.push(branches.get("T" if holds else "F", []))

    def _starred(self, _: Token) -> None:
        starred, plain = self.stream.argument(), self.stream.argument()
        self.stream.push(starred if self.stream.take("*") else plain)

    def _theorem(self, _: Token) -> None:
        self.stream.take("*")
        name = self.stream.name()
        self.stream.option()
        self.theorems[name] = self.stream.name()

    def _environment(self, token: Token) -> None:
        name = self.stream.name()
        key = f"{token.text}{{{name}}}"
        if name == "document":
            self._in_body = True
            self._groups.clear()
        elif token.text == r"\begin":
            self._groups.append({})
        macro = self.macros.get(key)
        if token.text == r"\end":
            self._close_group()
        marker = token._replace(text=key, final=True)
        if macro is None or key in STRUCTURAL:
            self._emit(marker)
        elif token.text == r"\begin":
            self._emit(marker)
            self._call(macro, token)
        else:
            self.stream.push([marker])
            self._call(macro, token)

    def _file_name(self) -> str:
        if self.stream.peek() == "{":
            tokens = self.stream.argument()
        else:
            tokens = [self.stream.solid()]
            while tokens[-1].text not in (" ", "", "}", r"\par") and not tokens[-1].text.startswith("\\"):
                tokens.append(self.stream.pop())
            self.stream.push([tokens.pop()])
        return "".join(spell(self.macros.get(token.text, written("")).body) or token.text for token in tokens).strip(
            ' "'
        )

    def _input(self, token: Token) -> None:
        name = self._file_name()
        if "import" in token.text:
            name = f"{name.rstrip('/')}/{self._file_name()}"
        if name and (path := self.sources.find(name, ".tex", token)):
            self.sources.enter(path, token)
            self.stream.push(self.notes.placed(self.sources.tokens(path)))

    def _package(self, token: Token) -> None:
        self.stream.option()
        suffix = ".cls" if token.text == r"\documentclass" else ".sty"
        for name in reversed([name.strip() for name in self._file_name().split(",")]):
            if name and name not in self._packages and (path := self.sources.find(name, suffix, token)):
                self._packages.add(name)
                self.stream.push(self.sources.tokens(path))

    def _end_input(self, token: Token) -> None:
        if self._open:
            return
        while self.stream and (following := self.stream.pop()).file == token.file:
            pass
        self.stream.push([following] if self.stream else [])
