"""Claims, the theorems that they may cite, and the use of one claim in another."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from symgeo.claims.definitions import Definition, definitions_in, read_definitions
from symgeo.errors import InputError
from symgeo.syntax.reading import (
    check_prose,
    implied_conditions,
    name_of,
    read_conditions,
    read_expression,
    read_mapping,
    read_statements,
    several,
)
from symgeo.terms import Term, conjunction, matrices, measures, order, unfold

if TYPE_CHECKING:
    from symgeo.claims.experiment import Experiment

EXPECTATIONS = ("holds", "proved", "refuted")
HINT_KINDS = ("have", "cases", "antiderivative", "substitution", "bound", "radius", "split", "between", "keep")
_ID = re.compile(r"\w[\w.\-]{0,119}")


class Proposition:
    """A statement with its domain: what claims and cited theorems share."""

    statement: Term
    conditions: tuple[Term, ...]

    def _read(self, statement: Any, where: Any, integer: Any, define: Any) -> None:
        self._vocabulary = read_definitions(define)
        statements = read_statements(statement, self._vocabulary)
        if not statements:
            raise InputError("the statement is empty")
        self.statement = conjunction(statements)
        self.conditions = (*read_conditions(where, self._vocabulary), *implied_conditions(statement, where))
        integers = [Term("integer", (self.symbol(name),)) for name in several(integer)]
        formulas = [unfold(formula) for formula in (self.statement, *self.conditions)]
        implicit = [*matrices.implicit_conditions(formulas), *measures.implicit_conditions(formulas)]
        self.conditions = tuple(dict.fromkeys([*integers, *implicit, *self.conditions]))
        names = [symbol.data for symbol in self.symbols]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"the name {twice[0]!r} stands for two different kinds of thing")

    @property
    def symbols(self) -> list[Term]:
        """Everything that the statement quantifies over."""
        return sorted(self.statement.free.union(*(condition.free for condition in self.conditions)), key=order)

    def symbol(self, name: Any) -> Term:
        for symbol in self.symbols:
            if symbol.data == name_of(name):
                return symbol
        raise InputError(f"{name_of(name)!r} is not a variable of the statement or its conditions")

    @property
    def definitions(self) -> list[Definition]:
        return definitions_in([*self.conditions, self.statement])

    @property
    def relation(self) -> Any:
        """The statement as an unevaluated SymPy relation."""
        from symgeo.syntax.sympy_bridge import to_sympy

        return to_sympy(self.statement)

    def _values(self, values: Mapping[Any, Any]) -> tuple[tuple[Term, Term], ...]:
        known = [*self.definitions, *self._vocabulary]
        return tuple((self.symbol(name), read_expression(value, known)) for name, value in values.items())

    def at(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Use:
        """This statement with some variables replaced, for the `uses` of another claim."""
        return Use(self, self._values({**(values or {}), **named}))

    def _repr_latex_(self) -> str:
        from symgeo.syntax.latex import proposition_latex

        return f"$\\displaystyle {proposition_latex(self)}$"


@dataclass(frozen=True)
class Use:
    """An earlier claim or a cited theorem, at particular values. Its conditions must be proved where it is used."""

    lemma: Proposition
    values: tuple[tuple[Term, Term], ...] = ()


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
    ) -> None:
        if not (isinstance(id, str) and _ID.fullmatch(id)):
            raise InputError(f"the id {id!r} must be at most 120 letters, digits, '_', '-' and '.'")
        self.id, self.expect, self.source, self.about, self.experiment = id, expect, source, about, experiment
        try:
            if expect not in EXPECTATIONS:
                raise InputError(f"expect is one of {', '.join(EXPECTATIONS)}, not {expect!r}")
            check_prose(source=source, about=about)
            self._read(statement, where, integer, define)
            self.uses = tuple(map(_as_use, several(uses)))
            self.steps: tuple[Claim, ...] = tuple(several(steps))
            if not all(isinstance(step, Claim) for step in self.steps):
                raise InputError("each of the steps must be a claim")
            self.assumes: tuple[str, ...] = tuple(map(str, several(assumes)))
            known = [*self.definitions, *self._vocabulary]
            self.hints = tuple(_hint(kind, value, known) for kind, value in read_mapping("hints", hints).items())
            self.example = self._values(read_mapping("example", example))
            self.witness = self._values(read_mapping("witness", witness))
        except InputError as error:
            raise InputError(f"claim {id!r}: {error}") from None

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
        domain = f" where {', '.join(map(str, self.conditions))}" if self.conditions else ""
        return f"<Claim {self.id}: {self.statement}{domain}>"


def _as_use(value: Any) -> Use:
    if isinstance(value, Use | Proposition):
        return value if isinstance(value, Use) else Use(value)
    raise InputError(f"`uses` lists claims and citations, not the {type(value).__name__} {value!r}")


def _hint(kind: str, value: Any, definitions: list[Definition]) -> Hint:
    if kind not in HINT_KINDS:
        raise InputError(f"unknown hint {kind!r}; the kinds are {', '.join(HINT_KINDS)}")
    terms: list[Term] = []
    for item in several(value):
        is_relation = isinstance(item, str) and re.search("[<>=≤≥≠]", item)
        terms += read_conditions(item, definitions) if is_relation else [read_expression(item, definitions)]
    return Hint(kind, tuple(terms))
