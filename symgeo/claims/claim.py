"""Claims, the theorems that they may cite, and the use of one claim in another."""

from __future__ import annotations

import copy
import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import takewhile
from typing import Any, Self

from symgeo import library
from symgeo.claims.definitions import definitions_in, read_definitions
from symgeo.claims.experiment import Experiment
from symgeo.claims.limits import with_approaches, with_sequences
from symgeo.claims.look_alikes import probable_slips, told_apart
from symgeo.errors import InputError
from symgeo.syntax.formula.reader import Scope
from symgeo.syntax.formula.trees import Unfit
from symgeo.syntax.names import normal_name
from symgeo.syntax.propositions import domain_text, proposition_latex
from symgeo.syntax.reading import (
    check_prose,
    implied_conditions,
    name_of,
    read_conditions,
    read_expression,
    read_mapping,
    read_scope,
    read_statements,
    several,
)
from symgeo.terms import Abbreviation, Sort, Term, conjunction, matrices, measures, order, subterms, unfold, var

EXPECTATIONS = ("holds", "proved", "refuted")
HINT_KINDS = ("have", "cases", "antiderivative", "substitution", "bound", "radius", "split", "between", "keep")
_ID = re.compile(r"\w[\w.\-]{0,119}")


class Proposition:
    """A statement with its domain: what claims and cited theorems share."""

    statement: Term
    conditions: tuple[Term, ...]

    def _read(self, statement: Any, where: Any, integer: Any, define: Any, scope: Scope | None = None) -> None:
        self._scope = scope = scope or read_scope(read_definitions(define), where, statement)
        statements = read_statements(statement, scope)
        if not statements:
            raise InputError("the statement is empty")
        self.statement = conjunction(statements)
        self.conditions = (*read_conditions(where, scope), *implied_conditions(statement, where))
        formulas = [unfold(formula) for formula in (self.statement, *self.conditions)]
        integers = [Term("integer", (_whole_variable(name, formulas),)) for name in several(integer)]
        implicit = [*matrices.implicit_conditions(formulas), *measures.implicit_conditions(formulas)]
        implicit += [condition for condition in scope.implied if condition.free <= set(self.symbols)]
        conditions = list(dict.fromkeys([*integers, *implicit, *self.conditions, *self._assumed_by_definitions()]))
        whole, *conditions = (with_sequences(formula, conditions) for formula in (self.statement, *conditions))
        if scope.approach:
            whole, conditions = with_approaches(whole, conditions)
        self.statement, *conditions = told_apart([whole, *conditions])
        self.conditions = tuple(conditions)
        names = [symbol.data for symbol in self.symbols]
        if twice := [name for name in names if names.count(name) > 1] or _called_and_indexed(formulas):
            raise InputError(f"the name {twice[0]!r} stands for two different kinds of thing")

    def _assumed_by_definitions(self) -> list[Term]:
        """What SymPy assumed of the symbols that a definition shares with the claim."""
        symbols = set(self.symbols)
        return [
            condition
            for definition in self.definitions
            for condition in definition.assumed
            if condition.free <= symbols.difference(definition.parameters)
        ]

    @property
    def symbols(self) -> list[Term]:
        """Everything that the statement quantifies over."""
        return sorted(self.statement.free.union(*(condition.free for condition in self.conditions)), key=order)

    def symbol(self, name: Any) -> Term:
        for symbol in self.symbols:
            if name_of(name) in (symbol.data, normal_name(symbol.data)) or symbol.data == name:
                return symbol
        raise InputError(f"{name_of(name)!r} is not a variable of the statement or its conditions")

    @property
    def definitions(self) -> list[Abbreviation]:
        return definitions_in([*self.conditions, self.statement])

    @property
    def domain_text(self) -> list[str]:
        """The declarations and the conditions, as formula text."""
        return domain_text(self)

    @property
    def hints_for_reader(self) -> list[str]:
        """What was probably meant otherwise than it was read."""
        return probable_slips(self.statement, self.conditions)

    @property
    def relation(self) -> Any:
        """The statement as an unevaluated SymPy relation."""
        from symgeo.syntax.sympy_bridge import to_sympy

        return to_sympy(self.statement)

    def _names(self, *others: Proposition) -> Scope:
        """The scope for further text about the claim. It also knows the definitions of the others."""
        definitions: dict[str, Any] = {}
        for proposition in (*others, self):
            definitions |= {known.name: known for known in proposition.definitions} | proposition._scope.definitions
        return replace(self._scope, definitions=definitions, implied=[])

    def _values(self, values: Mapping[Any, Any]) -> tuple[tuple[Term, Term], ...]:
        names = self._names() if values else ()
        return tuple((self.symbol(name), read_expression(value, names)) for name, value in values.items())

    def at(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Use:
        """This statement with some variables replaced, for the `uses` of another claim."""
        written = {self.symbol(name): value for name, value in {**(values or {}), **named}.items()}
        try:
            return Use(self, self._values(written), tuple(written.items()))
        except Unfit:
            # The text may speak of the vectors or the random variables of the claim that will use it.
            return Use(self, (), tuple(written.items()))

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {proposition_latex(self)}$"


def _whole_variable(name: Any, formulas: list[Term]) -> Term:
    """A free variable, or that of a limit, which is then the limit of a sequence."""
    for formula in formulas:
        limits = [node.args[1] for node in subterms(formula, bound=True) if node.op in ("limit", "as_tends")]
        for symbol in (*formula.free, *limits):
            if symbol is var(name_of(name) or "?") or (symbol.op == "var" and symbol.data == name):
                return symbol
    raise InputError(f"{name_of(name)!r} is not a variable of the statement or its conditions")


def _called_and_indexed(formulas: list[Term]) -> list[str]:
    uses = {(node.args[0], node.data) for term in formulas for node in subterms(term, bound=True) if node.op == "apply"}
    return [function.data for function, style in uses if style and (function, None) in uses]


@dataclass(frozen=True)
class Use:
    """An earlier claim or a cited theorem, at particular values. Its conditions must be proved where it is used."""

    lemma: Proposition
    values: tuple[tuple[Term, Term], ...] = ()
    # The values as the author gave them, until a claim reads them under its own declarations.
    written: tuple[tuple[Term, Any], ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Hint:
    """Advice to the search, by kind. A hint is never trusted, so it cannot change what is true."""

    kind: str
    terms: tuple[Term, ...]


class Citation(Proposition):
    """A known theorem, taken without proof. Every verdict that rests on it lists it under `assumes`."""

    def __init__(self, name: str, statement: Any, *, where: Any = (), integer: Any = (), define: Any = ()) -> None:
        self.name = name
        self._read(statement, where, integer, define)

    def __repr__(self) -> str:
        return f"{self.name}: {self.statement}"


class Claim(Proposition):
    """A statement to be checked at every point of its domain.

    `statement` is formula text or a SymPy relation, or a list of them that must all hold. `where` and `integer` give
    the domain, and `define` the named formulas that text may use. `uses` lists earlier claims and citations, and
    `steps` the claims that make up this one's derivation. `assumes` names premises that lie outside the formula.
    `example` proposes a point of the domain, `witness` a counterexample, and `hints` maps a kind of advice to its
    formulas; all three are checked. With an `experiment`, some variables are measured, and the claim is only tested.
    """

    _theorem_ids: tuple[str, ...] | None = None

    def __init__(
        self,
        id: str,
        statement: Any,
        *,
        where: Any = (),
        integer: Any = (),
        define: Any = (),
        expect: str = "holds",
        source: str = "",
        about: str = "",
        uses: Any = (),
        steps: Any = (),
        assumes: Any = (),
        hints: Mapping[str, Any] | None = None,
        example: Mapping[Any, Any] | None = None,
        witness: Mapping[Any, Any] | None = None,
        experiment: Experiment | None = None,
        _scope: Scope | None = None,
    ) -> None:
        if not (isinstance(id, str) and _ID.fullmatch(id)):
            raise InputError(f"the id {id!r} must be at most 120 letters, digits, '_', '-' and '.'")
        self.id, self.expect, self.source, self.about, self.experiment = id, expect, source, about, experiment
        try:
            if expect not in EXPECTATIONS:
                raise InputError(f"expect is one of {', '.join(EXPECTATIONS)}, not {expect!r}")
            check_prose(source=source, about=about)
            self._read(statement, where, integer, define, _scope)
            self.uses = tuple(map(self._use, several(uses)))
            self.steps: tuple[Claim, ...] = tuple(several(steps))
            if not all(isinstance(step, Claim) for step in self.steps):
                raise InputError("each of the steps must be a claim")
            self.assumes: tuple[str, ...] = tuple(map(str, several(assumes)))
            advice = read_mapping("hints", hints).items()
            self.hints = tuple(_hint(kind, value, self._names()) for kind, value in advice)
            self.example = self._values(read_mapping("example", example))
            self.witness = self._values(read_mapping("witness", witness))
        except InputError as error:
            raise InputError(f"claim {id!r}: {error}") from None

    def _use(self, use: Any) -> Use:
        if isinstance(use, str):
            return Use(theorem(use))
        if isinstance(use, Mapping) and use.keys() == {"id", "values"}:
            use = theorem(use["id"]).at(use["values"])
        if not isinstance(use, Use | Proposition):
            raise InputError(
                f"`uses` lists claims, citations and ids of the library, not the {type(use).__name__} {use!r}"
            )
        if isinstance(use, Proposition) or not use.written:
            return Use(use) if isinstance(use, Proposition) else use
        names = self._names(use.lemma)
        # Where both have a definition of one name, the values mean the lemma's.
        names.definitions |= use.lemma._scope.definitions
        values = {symbol: read_expression(value, names) for symbol, value in use.written}
        return Use(use.lemma, tuple((_sizes_taken(values) | values).items()))

    @property
    def theorem_ids(self) -> Collection[str]:
        """The theorems of the library that a proof may use: all, unless the claim is one of them."""
        return library.entries().keys() if self._theorem_ids is None else self._theorem_ids

    @property
    def lemmas(self) -> list[Claim]:
        """The claims whose verdicts cap this one's."""
        used = [use.lemma for use in self.uses if isinstance(use.lemma, Claim)]
        return list(dict.fromkeys([*used, *self.steps]))

    def _with(self, **fields: Any) -> Self:
        """A copy with some attributes replaced, taken as they are."""
        changed = copy.copy(self)
        vars(changed).update(fields)
        return changed

    def __repr__(self) -> str:
        domain = f" where {', '.join(self.domain_text)}" if self.domain_text else ""
        return f"<Claim {self.id}: {self.statement}{domain}>"


class Theorem(Citation):
    """A theorem of the library. It is assumed only where its own certificate is missing or does not replay."""

    def __init__(
        self, id: str, name: str, statement: Any, *, applies_to: Any = (), cited: bool = False, **more: Any
    ) -> None:
        super().__init__(name, statement, **{key: more[key] for key in ("where", "define") if key in more})
        self.id, self.is_cited = id, cited
        self._arguments = {"statement": statement, "about": name, "expect": "proved", **more}
        # Each group lists formulas that a goal must all have for the search to try the theorem unasked.
        self.applies_to = [
            tuple(unfold(read_expression(pattern, self._names())) for pattern in several(group)) for group in applies_to
        ]

    @cached_property
    def claim(self) -> Claim:
        earlier = tuple(takewhile(self.id.__ne__, library.entries()))
        return Claim(self.id, **self._arguments)._with(_theorem_ids=earlier)

    def __reduce__(self) -> tuple[Any, ...]:
        return theorem, (self.id,)


@cache
def theorem(id: str) -> Theorem:
    if id not in library.entries():
        close = difflib.get_close_matches(id.lower(), library.entries(), n=1)
        advice = f"did you mean {close[0]!r}?" if close else "the manual lists them"
        raise InputError(f"uses {id!r}, which is not an earlier claim or a theorem of the library; {advice}")
    return Theorem(**library.entries()[id])


def _sizes_taken(values: Mapping[Term, Term]) -> dict[Term, Term]:
    """A lemma's size d follows the matrix that is put in for its x in R^d."""
    sizes: dict[Term, Term] = {}
    for symbol, value in values.items():
        if symbol.sort is not value.sort:
            raise InputError(f"{symbol} is {symbol.sort}, and its value {value} is {value.sort}")
        if symbol.args and (value.sort is Sort.MATRIX or value.op == symbol.op):
            pairs = zip(symbol.args, matrices.sizes(unfold(value)), strict=False)
            sizes |= {size: given for size, given in pairs if size.op == "var" and size is not given}
    return sizes


def _hint(kind: str, value: Any, names: Scope) -> Hint:
    if kind not in HINT_KINDS:
        raise InputError(f"unknown hint {kind!r}; the kinds are {', '.join(HINT_KINDS)}")
    terms: list[Term] = []
    for item in several(value):
        is_relation = isinstance(item, str) and re.search("(?<!-)>|[<=≤≥≠]", item)
        terms += read_conditions(item, names) if is_relation else [read_expression(item, names)]
    return Hint(kind, tuple(terms))
