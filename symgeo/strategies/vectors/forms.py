"""Numbers as polynomials in the unknowns of a goal, such as inner products, with coefficients in its parameters."""

from collections.abc import Iterable
from functools import reduce
from itertools import product
from typing import TypeAlias

from symgeo.kernel.enclosure import ELEMENTARY
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal
from symgeo.kernel.matrices.normal_form import Algebra
from symgeo.kernel.rules.matrices import is_atom
from symgeo.terms import HALF, ONE, RELATIONS, ZERO, Term, add, build, order, substitute, subterms, up_to_renaming, var

Monomial: TypeAlias = tuple[Term, ...]
Form: TypeAlias = dict[Monomial, Term]
SLOPE = "slope "  # how the name of a new slope begins
_HIGHEST_POWER = 4
_MOST_MONOMIALS = 300


def is_magnitude(term: Term) -> bool:
    """Whether it is a root or an absolute value, which is not negative and has a simpler square."""
    return term.op == "abs" or (term.op == "pow" and term.args[1] is HALF)


def _collected(pairs: Iterable[tuple[Monomial, Term]]) -> Form:
    lists: dict[Monomial, list[Term]] = {}
    for monomial, coefficient in pairs:
        lists.setdefault(monomial, []).append(coefficient)
    require(len(lists) <= _MOST_MONOMIALS, "too many monomials")
    return {monomial: total for monomial, parts in lists.items() if (total := add(*parts)) is not ZERO}


class Forms:
    """Values of `functions`, and numbers made from matrices, are unknown, unless they stand in a denominator.

    Anything else is a parameter. In a coefficient, a variable stands for each parameter that is not elementary.
    """

    def __init__(self, goal: Goal, functions: set[Term]) -> None:
        self.context, self.functions = goal.context, functions
        relations = (goal.proposition, *(fact for fact in goal.context.facts if fact.op in RELATIONS))
        self.algebra = Algebra(goal.context, Term("and", relations))
        self._names: dict[Term, Term] = {}
        self._alike: dict[Term, Term] = {}
        self._forms: dict[Term, Form] = {}
        self._fixed: set[Term] = set()
        divisors = [node.args[1] for node in subterms(self.algebra.scalar(goal.proposition)) if node.op == "div"]
        self._fixed = {node for divisor in divisors for node in subterms(divisor) if self._is_unknown(node)}

    def _is_unknown(self, term: Term) -> bool:
        is_value = term.op in ("apply", "diff", "summation") and not self.functions.isdisjoint(term.free)
        is_slope = term.op == "var" and term.data.startswith(SLOPE)
        return (is_atom(term) or is_value or is_slope) and term not in self._fixed

    def has_unknowns(self, term: Term) -> bool:
        return self._is_unknown(term) or (term.op in ELEMENTARY and any(map(self.has_unknowns, term.args)))

    def is_whole(self, x: Term) -> bool:
        return self.context.known.is_integer(x)

    def of(self, term: Term) -> Form:
        self.algebra.steps = 0  # its budget is meant for one term
        return self._form(self.algebra.scalar(term))

    def is_linear(self, term: Term) -> bool:
        """Whether it is linear in inner products and values, none of which has been taken for a parameter."""
        return not self._fixed and all(len(m) < 2 and not any(x.op in ELEMENTARY for x in m) for m in self.of(term))

    def restored(self, coefficient: Term) -> Term:
        """With the parameters in the place of their variables."""
        return substitute(coefficient, {name: parameter for parameter, name in self._names.items()})

    def _coefficient(self, term: Term) -> Term:
        if term.op in ELEMENTARY or not term.args:
            return build(term.op, tuple(map(self._coefficient, term.args)), term.data)
        return self._names.setdefault(self._canonical(term), var(f"#parameter {len(self._names)}"))

    def _canonical(self, term: Term) -> Term:
        normal = term if is_atom(term) else self.context.expanded(term)
        return self._alike.setdefault(up_to_renaming(normal), normal)

    def _form(self, term: Term) -> Form:
        if term not in self._forms:
            self._forms[term] = self._expanded(term)
        return self._forms[term]

    def _expanded(self, term: Term) -> Form:
        op, args = term.op, term.args
        if not self.has_unknowns(term):
            return {} if term is ZERO else {(): self._coefficient(term)}
        if op == "add":
            return _collected(pair for arg in args for pair in self._form(arg).items())
        if op == "neg":
            return {monomial: -coefficient for monomial, coefficient in self._form(args[0]).items()}
        if op == "mul":
            return reduce(self._times, map(self._form, args))
        if op == "div" and not self.has_unknowns(args[1]):
            return self._times(self._form(args[0]), {(): 1 / self._coefficient(args[1])})
        if op == "pow" and args[1].op == "num" and args[1].data in range(1, _HIGHEST_POWER + 1):
            return reduce(self._times, [self._form(args[0])] * int(args[1].data))
        if op not in ELEMENTARY:
            return {(self._canonical(term),): ONE}
        atom = build(op, tuple(map(self.context.expanded, args)), term.data)
        return {(atom,): ONE} if self.has_unknowns(atom) else {(): self._coefficient(self.context.expanded(atom))}

    def _times(self, left: Form, right: Form) -> Form:
        pairs = product(left.items(), right.items())
        return _collected(
            (monomial, a * b * c) for (u, a), (v, b) in pairs for monomial, c in self._merged(u + v).items()
        )

    def _merged(self, factors: Monomial) -> Form:
        for factor in filter(is_magnitude, factors):
            if factors.count(factor) > 1:
                rest = list(factors)
                rest.remove(factor)
                rest.remove(factor)
                square = factor.args[0] ** 2 if factor.op == "abs" else factor.args[0]
                return self._times({tuple(rest): ONE}, self._form(square))
        return {tuple(sorted(factors, key=order)): ONE}
