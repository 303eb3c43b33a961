"""Relations as polynomial constraints for z3. Transcendental parts become unknowns with true bounds."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor
from typing import Any

import z3
from flint import fmpq_mpoly

from symgeo.kernel.algebra.normal_form import Algebra, in_algebra
from symgeo.kernel.algebra.ring import Generator, Ratio
from symgeo.kernel.errors import require
from symgeo.kernel.intervals import fraction
from symgeo.kernel.knowledge import Knowledge
from symgeo.kernel.linear import ANY, RELATION_OF, SIGNS, Signs, difference, product_signs
from symgeo.terms import Term, subterms

_MOST_MONOMIALS = 1500
_GRID = 4096
_SECOND_EFFORT = 100_000
_OPERATORS = {"==": "=", "!=": "distinct"}


def _number(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


class Constraints:
    """SMT-LIB text that every point satisfying the relations also satisfies."""

    def __init__(self, algebra: Algebra, relations: Iterable[Term]) -> None:
        self.algebra = algebra
        self.unknowns: dict[Generator, str] = {}
        self._lines: list[str] = []
        differences = [difference(relation) for relation in relations]
        for value, relation in [(algebra.normal(expression), relation) for expression, relation in differences]:
            self._compare(value, SIGNS[relation])

    @property
    def text(self) -> str:
        declarations = [f"(declare-const {name} Real)" for name in self.unknowns.values()]
        return "\n".join([*declarations, *(f"(assert {line})" for line in self._lines)])

    def _state(self, expression: str, signs: Signs) -> None:
        if signs != ANY:
            relation = RELATION_OF.get(signs)
            self._lines.append(f"({_OPERATORS.get(relation, relation)} {expression} 0.0)" if relation else "false")

    def _compare(self, value: Ratio, signs: Signs) -> None:
        below = self.algebra.signs(self.algebra.lift(value.den)) - {0}
        if not value.den.is_constant():
            self._state(self._polynomial(value.den), below)
        if len(below) == 1 or signs in (SIGNS["=="], SIGNS["!="]):
            self._state(self._polynomial(value.num), product_signs(signs, below))
        else:
            self._state(f"(* {self._polynomial(value.num)} {self._polynomial(value.den)})", signs)

    def _polynomial(self, poly: fmpq_mpoly) -> str:
        require(len(poly) <= _MOST_MONOMIALS and poly.total_degree() <= 200, "too large for real algebra")
        monomials = [
            f"(* {_number(coefficient)} 1.0{''.join(f' {self._unknown(g)}' * count for g, count in powers)})"
            for coefficient, powers in self.algebra.monomials(poly)
        ]
        return f"(+ 0.0 0.0 {' '.join(monomials)})"

    def _unknown(self, generator: Generator) -> str:
        if generator not in self.unknowns:
            name = self.unknowns[generator] = f"g{len(self.unknowns)}"
            term, knowledge = generator.power_term(1), self.algebra.knowledge
            self._state(name, knowledge.signs(term))
            if generator.radicand is not None:
                relation = generator.poly**generator.degree - generator.radicand
                self._state(self._polynomial(relation), SIGNS["=="])
            if generator.kind not in ("root", "magnitude") and (term.op != "var" or knowledge.is_integer(term)):
                self._bound(name, term)
        return self.unknowns[generator]

    def _bound(self, name: str, term: Term) -> None:
        span = self.algebra.knowledge.enclosures()(term)
        grid = _GRID if term.free else _GRID**3
        for end, is_open, rounded, sign in ((span.lo, span.lo_open, floor, ">"), (span.hi, span.hi_open, ceil, "<")):
            if abs(end) < 1e12 and (abs(end) > 1e-30 or end == 0):
                bound = Fraction(rounded(fraction(end) * grid), grid)
                self._lines.append(f"({sign}{'' if is_open else '='} {name} {_number(bound)})")


def _solver(constraints: Constraints, context: z3.Context, effort: int, **options: int) -> z3.Solver:
    solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set(rlimit=effort, **options)
    solver.from_string(constraints.text)
    return solver


def solve(
    knowledge: Knowledge, relations: tuple[Term, ...], effort: int, factors_radicands: bool = False
) -> tuple[Any, dict[Term, Any]]:
    """z3's answer on whether the relations can all hold, and its values for the unknowns if they can.

    `effort` counts z3's own steps, so the answer does not depend on the machine's speed or load.
    """
    constraints = in_algebra(
        knowledge, lambda algebra: Constraints(algebra, relations), factors_radicands=factors_radicands
    )
    context = z3.Context()
    solver = _solver(constraints, context, effort)
    answer = solver.check()
    if answer == z3.unsat:
        # z3 4.13.0 and 4.15.4 miss a point of tangency under some orders of the unknowns, so a second order may object.
        solver = _solver(constraints, context, min(effort, _SECOND_EFFORT), shuffle_vars=True, reorder=False, seed=1)
        if solver.check() == z3.sat:
            answer = z3.sat
    if answer != z3.sat:
        return answer, {}
    model = solver.model()
    return answer, {
        generator.power_term(1): model.eval(z3.Real(name, context), model_completion=True)
        for generator, name in constraints.unknowns.items()
    }


def is_impossible(knowledge: Knowledge, relations: tuple[Term, ...], effort: int) -> bool:
    """Whole radicands give z3 fewer unknowns, and factored ones fewer distinct roots; either may be what it needs."""
    answer = solve(knowledge, relations, effort)[0]
    nodes = (node for relation in relations for node in subterms(relation))
    if answer == z3.unknown and any(node.op == "pow" and not knowledge.is_integer(node.args[1]) for node in nodes):
        answer = solve(knowledge, relations, effort, factors_radicands=True)[0]
    return bool(answer == z3.unsat)
