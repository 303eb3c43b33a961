"""A document as sentences and formulas, each in its section, theorem or proof."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from symgeo.errors import InputError
from symgeo.refereeing.continuation import continues
from symgeo.refereeing.notes import MARKS, SENTENCES
from symgeo.syntax.latex_reading.commands import commands
from symgeo.syntax.latex_reading.tokens import NOTE, Token, argument, option, skip_spaces, spell, tokenize

_DEEPEST = 100
_HEADINGS = [rf"\{name}" for name in ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")]
_DISPLAYS = "equation align alignat flalign gather multline eqnarray displaymath IEEEeqnarray dmath"
DISPLAYS = {name + star for name in _DISPLAYS.split() for star in ("", "*")}
_REFERENCES = commands("ref eqref cref Cref autoref vref uses")
_CITATIONS = commands("cite citep citet citealp citeauthor parencite textcite autocite")
_SILENT = commands("lean index vspace hspace includegraphics setcounter bibliography bibliographystyle todo color")
_EMPHASES = commands("textbf textit emph textsc paragraph underline bf it em")
_KINDS = {
    "theorem": r"theorem|thm|lemma|lem|prop|proposition|cor|coro|corollary|claim|fact|observation|identity|result",
    "proof": r"\w*proof\w*|pf|solution|derivation",
    "definition": r"def|defn|defi|dfn|definition|notation",
    "assumption": r"assumption|assum|asm|ass|hypothesis|condition",
    "algorithm": r"algorithm\w*|algbox",
    "remark": r"remark|rem|rmk|example|exercise|problem|conjecture|question|figure|table|abstract",
}
# What the outline is built from keeps its meaning, however a style file restyles it.
STRUCTURAL = {*_HEADINGS, *_REFERENCES, *_CITATIONS, *commands("label item footnote par [ ] ( ) left right")} | {
    rf"\{end}{{{name}}}" for end in ("begin", "end") for name in (*DISPLAYS, "proof", "document")
}


@dataclass(eq=False)
class Scope:
    """`kind` is document, section, footnote, or a key of `_KINDS`."""

    kind: str
    parent: Scope | None = None
    title: str = ""
    level: int = -1
    environment: str = ""  # empty for a theorem or proof that only a bold word opens
    proves: Scope | None = None
    sentences: list[Sentence] = field(default_factory=list)

    def chain(self) -> Iterator[Scope]:
        """This scope and those round it. A proof lies within its theorem."""
        yield self
        if self.proves is not None:
            yield self.proves
        if self.parent is not None:
            yield from self.parent.chain()

    @property
    def section(self) -> Scope:
        return next(scope for scope in self.chain() if scope.kind in ("section", "document"))

    @property
    def is_argued(self) -> bool:
        return any(scope.kind in ("theorem", "proof") for scope in self.chain())


@dataclass(eq=False)
class Formula:
    tokens: list[Token]
    start: Token
    is_display: bool
    labels: list[str] = field(default_factory=list)
    mark: str = ""  # the author's note on it: given or skip
    is_closed: bool = True


@dataclass(eq=False)
class Sentence:
    """In `text`, ⟨k⟩ stands for formula k, and @ref and @cite for a cross-reference and a citation."""

    scope: Scope
    number: int
    text: str = ""
    formulas: list[Formula] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    is_note: bool = False


def _kind_of(name: str) -> str | None:
    word = name.lower().strip("* ")
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(rf"(my|re)?({pattern})", word)), None)


class Outline:
    def __init__(self, tokens: Sequence[Token], theorems: Mapping[str, str]) -> None:
        self.sentences: list[Sentence] = []
        self.labelled: dict[str, Scope] = {}
        self.root = self._scope = Scope("document")
        self._tokens, self._theorems, self._position = _body(tokens), theorems, 0
        self._sentence: Sentence | None = None
        self._last_theorem: Scope | None = None
        self._mark = ""
        self._last_display: tuple[Formula, int] | None = None  # and the position after it
        while self._position < len(self._tokens):
            self._step()

    @property
    def _current(self) -> Sentence:
        if self._sentence is None:
            self._sentence = Sentence(self._scope, len(self.sentences))
            self.sentences.append(self._sentence)
            self._scope.sentences.append(self._sentence)
        return self._sentence

    def _argument(self) -> list[Token]:
        self._skip("*")
        self._option()
        found, self._position = argument(self._tokens, self._position)
        return found

    def _option(self) -> list[Token]:
        found, self._position = option(self._tokens, self._position)
        return found or []

    def _skip(self, text: str) -> bool:
        found = self._position < len(self._tokens) and self._tokens[self._position].text == text
        self._position += found
        return found

    def _ahead(self, count: int) -> str:
        return "".join(token.text for token in self._tokens[self._position : self._position + count])

    def _step(self) -> None:
        token = self._tokens[self._position]
        self._position += 1
        text = token.text
        if text == "$":
            self._formula(token, ["$", "$"] if self._skip("$") else ["$"])
        elif text in (r"\[", r"\("):
            self._formula(token, [r"\]" if text == r"\[" else r"\)"])
        elif text.startswith(NOTE):
            self._note(token, self._argument())
        elif environment := re.fullmatch(r"\\(begin|end)\{(.*)\}", text):
            (self._begin if environment[1] == "begin" else self._end)(token, environment[2])
        elif text.startswith("\\"):
            self._command(token)
        elif text not in ("{", "}") and (self._sentence or text != " "):
            self._current.text += " " if text in ("~", "⟨", "⟩") else text
            if text in ".?!" and self._ends_sentence():
                self._sentence = None

    def _ends_sentence(self) -> bool:
        is_abbreviation = re.search(r"\b(\w\.\w|eq|eqs|cf|resp|al|vs|fig|thm|sec)\.$", self._current.text[-8:], re.I)
        goes_on = re.match(r"\S|\s*(Here\b|[a-z])", self._ahead(8).lstrip("}"))
        return not is_abbreviation and not goes_on

    def _command(self, token: Token) -> None:
        text = token.text
        if text in _EMPHASES and self._run_in_head():
            return
        if text in _HEADINGS:
            self._heading(_HEADINGS.index(text), self._argument())
        elif text == r"\label":
            self.labelled[spell(self._argument())] = self._scope
        elif text in _REFERENCES:
            self._current.references += [name.strip() for name in spell(self._argument()).split(",")]
            self._current.text += "@ref" * (text != r"\uses")
        elif text in _CITATIONS:
            self._option()
            self._argument()
            self._current.text += "@cite"
        elif text in _SILENT:
            self._argument()
        elif text == r"\symgeomath":
            self._add(Formula(self._argument(), token, is_display=False))
        elif text == r"\footnote":
            self._footnote()
        elif text == r"\item" or (text == r"\par" and not self._leads_to_display()):
            self._sentence = None
        elif text in (r"\qed", r"\qedsymbol") and self._scope.kind == "proof" and not self._scope.environment:
            self._close()
        elif self._sentence and not text[1:].isalpha():
            self._sentence.text += " "

    def _leads_to_display(self) -> bool:
        """A blank line before or after a display need not end the sentence."""
        following = self._ahead(12).lstrip()
        opens = following.startswith(("$$", r"\[", *(rf"\begin{{{name}}}" for name in DISPLAYS)))
        return opens or bool(re.match(r"[a-z]|Here\b", following))

    def _run_in_head(self) -> bool:
        """A bold or italic word such as `Theorem:` opens a theorem, as its environment would."""
        head = re.match(r" ?\{?([A-Z][a-z]+)( of [^{}]*| ?[\d.]*( ?\([^{}]*)?)[.:]?(\}|\\ref|\\Cref)", self._ahead(50))
        kind = _kind_of(head[1]) if head else None
        if kind is None or (self._sentence and self._sentence.text.strip()) or self._scope.environment:
            return False
        is_braced = self._tokens[skip_spaces(self._tokens, self._position)].text == "{"
        title = self._argument() if is_braced else []
        self._open(kind, "", title)
        return True

    def _heading(self, level: int, title: list[Token]) -> None:
        self._sentence = None
        if level == len(_HEADINGS) - 1 and self._scope.environment:
            return
        while self._scope.parent and (self._scope.kind != "section" or self._scope.level >= level):
            self._scope = self._scope.parent
        self._scope = Scope("section", self._scope, spell(title), level)
        if (kind := _kind_of(spell(title).partition(" ")[0])) in ("proof", "theorem"):
            self._open(kind, "", title)

    def _open(self, kind: str, environment: str, title: list[Token]) -> None:
        self._sentence = None
        if self._scope.kind not in ("section", "document") and not self._scope.environment:
            self._close()
        self._enter(Scope(kind, self._scope, spell(title), environment=environment))
        if kind == "theorem":
            self._last_theorem = self._scope
        elif kind == "proof":
            named = re.search(r"ref\{([^{}]*)\}", self._scope.title)
            proved = self.labelled.get(named[1]) if named else self._last_theorem
            is_own = proved is not None and proved.kind == "theorem" and proved not in self._scope.chain()
            self._scope.proves = proved if is_own else None

    def _enter(self, scope: Scope) -> None:
        if len(list(scope.chain())) > _DEEPEST:
            token = self._tokens[min(self._position, len(self._tokens)) - 1]
            raise InputError(
                f"{token.file}:{token.line}: environments or footnotes are nested more than {_DEEPEST} deep"
            )
        self._scope = scope

    def _close(self) -> None:
        self._sentence = None
        self._scope = self._scope.parent or self._scope

    def _begin(self, token: Token, name: str) -> None:
        if name in DISPLAYS:
            if name.startswith(("alignat", "IEEE")):
                self._argument()
            self._formula(token, [rf"\end{{{name}}}"])
        elif name == "restatable":
            title = self._option()
            self._open(_kind_of(spell(self._argument())) or "theorem", name, title)
        elif kind := _kind_of(self._theorems.get(name, "")) or _kind_of(name) or (name in self._theorems and "remark"):
            self._open(kind, name, self._option())

    def _end(self, _: Token, name: str) -> None:
        scope: Scope | None = self._scope
        while scope is not None and scope.environment != name:
            scope = scope.parent
        if scope is not None:
            self._scope = scope
            self._close()

    def _footnote(self) -> None:
        contents = self._argument()
        outer = self._tokens, self._position, self._scope, self._sentence
        self._enter(Scope("footnote", self._scope, environment="footnote"))
        self._tokens, self._position, self._sentence = contents, 0, None
        while self._position < len(self._tokens):
            self._step()
        self._tokens, self._position, self._scope, self._sentence = outer

    def _note(self, token: Token, formula: list[Token]) -> None:
        keyword = token.text.removeprefix(NOTE)
        if keyword in MARKS:
            self._mark = keyword
            return
        text = SENTENCES[keyword].format("⟨0⟩")
        note = Sentence(self._scope, len(self.sentences), text, [Formula(formula, token, False)], is_note=True)
        if self._sentence is not None:
            note.number = self._sentence.number
        self.sentences.append(note)
        self._scope.sentences.append(note)

    def _formula(self, start: Token, ending: list[str]) -> None:
        formula = Formula([], start, is_display=ending not in (["$"], [r"\)"]), is_closed=False)
        depth, opened_at = 0, self._position
        while self._position < len(self._tokens):
            token = self._tokens[self._position]
            if (depth <= 0 or ending != ["$"]) and self._ahead(len(ending)) == "".join(ending):
                self._position += len(ending)
                formula.is_closed = True
                break
            if token.text in _HEADINGS or (token.text == r"\par" and not ending[0].startswith(r"\end")):
                break
            self._position += 1
            depth += {"{": 1, "}": -1}.get(token.text, 0)
            self._within_formula(token, formula)
        earlier, ended_at = self._last_display or (formula, opened_at)
        between = self._tokens[ended_at:opened_at]
        if formula.is_display and earlier is not formula and continues(earlier.tokens, between, formula.tokens):
            earlier.tokens += formula.tokens
            earlier.labels += formula.labels
            formula = earlier
        else:
            self._add(formula)
        self._last_display = (formula, self._position) if formula.is_display else None

    def _within_formula(self, token: Token, formula: Formula) -> None:
        if token.text.startswith(NOTE):
            self._note(token, self._argument())
        elif token.text == r"\label":
            formula.labels.append(spell(self._argument()))
        elif environment := re.fullmatch(r"(\\begin|\\end)(\{.*\})", token.text):
            formula.tokens += [token._replace(text=environment[1]), *tokenize(environment[2], token.file, token.line)]
        elif token.text != r"\symgeomath":
            formula.tokens.append(token)
            if token.text in _REFERENCES:
                self._current.references.append(spell(argument(self._tokens, self._position)[0]))

    def _add(self, formula: Formula) -> None:
        written = spell(formula.tokens)
        if written in (r"\blacksquare", r"\square", r"\Box", r"\qed"):
            if self._scope.kind == "proof" and not self._scope.environment:
                self._close()
            return
        if written in (r"\rightarrow", r"\to"):
            return
        if formula.is_display:
            formula.mark, self._mark = self._mark, ""
        sentence = self._current
        sentence.text += f"⟨{len(sentence.formulas)}⟩"
        sentence.formulas.append(formula)
        ends = re.search(r"(?<!\\right)\.( |\\[,;:\\]|\\((end|tag) ?\{\w+\}|nonumber|notag|qedhere))*$", written[-80:])
        starts_anew = re.match(r"(\s|\\par)*(?!Here)[A-Z]", self._ahead(8))
        if formula.is_display and (starts_anew or (ends and self._ends_sentence())):
            self._sentence = None


def _body(tokens: Sequence[Token]) -> Sequence[Token]:
    """What is typeset, after any notes of the preamble."""
    texts = [token.text for token in tokens]
    if r"\begin{document}" not in texts:
        return tokens
    start = texts.index(r"\begin{document}")
    end = len(texts) - texts[::-1].index(r"\end{document}") if r"\end{document}" in texts else len(texts)
    notes = [k for k in range(start) if texts[k].startswith(NOTE)]
    return [*(token for k in notes for token in tokens[k : argument(tokens, k + 1)[1]]), *tokens[start:end]]
