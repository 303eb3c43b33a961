"""A term as a rational combination of its non-linear parts. The constant is the coefficient of ONE."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from symgeo.kernel.errors import require
from symgeo.terms import ONE, RELATIONS, Term, add, mul, order

Linear = Mapping[Term, Fraction]
Signs = frozenset[int]

ANY: Signs = frozenset({-1, 0, 1})
SIGNS: dict[str, Signs] = {
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">": frozenset({1}),
    ">=": frozenset({0, 1}),
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
}
RELATION_OF = {signs: relation for relation, signs in SIGNS.items()}


@lru_cache(maxsize=50_000)
def linear(term: Term) -> Linear:
    match term.op:
        case "num":
            return {ONE: term.data} if term.data else {}
        case "neg":
            return combined({}, linear(term.args[0]), Fraction(-1))
        case "add":
            total: Linear = {}
            for part in term.args:
                total = combined(total, linear(part), Fraction(1))
            return total
        case "div" if term.args[1].op == "num" and term.args[1].data:
            return combined({}, linear(term.args[0]), 1 / term.args[1].data)
        case "mul":
            scale, factors = Fraction(1), list[Term]()
            for factor in term.args:
                form = linear(factor)
                if len(form) == 1:
                    ((factor, coefficient),) = form.items()
                    scale *= coefficient
                factors += [] if factor is ONE else factor.args if factor.op == "mul" else [factor]
            if len(factors) == 1:
                return combined({}, linear(factors[0]), scale)
            return {mul(*sorted(factors, key=order)): scale}
    return {term: Fraction(1)}


def combined(first: Linear, second: Linear, weight: Fraction) -> Linear:
    """first + weight * second."""
    total = dict(first)
    # Arithmetic on fractions is slow, so none is done in vain.
    scaled = second if weight == 1 else {part: weight * coefficient for part, coefficient in second.items()}
    for part, coefficient in scaled.items():
        total[part] = total[part] + coefficient if part in total else coefficient
    return {part: coefficient for part, coefficient in total.items() if coefficient}


def as_term(form: Linear) -> Term:
    return add(*(mul(form[part], part) for part in sorted(form, key=order)))


def collected(term: Term) -> Term:
    """The term with like parts collected. It is defined, and equal, wherever the original is defined."""
    return as_term(linear(term))


@lru_cache(maxsize=20_000)
def difference(relation: Term) -> tuple[Term, str]:
    """A relation as `expression R 0`, with R one of ==, !=, > and >=."""
    require(relation.op in RELATIONS, "the goal is not a relation")
    left, right = relation.args
    if relation.op in ("<", "<="):
        return right - left, relation.op.replace("<", ">")
    return left - right, relation.op


def negation(relation: Term) -> Term:
    require(relation.op in RELATIONS, "only a relation can be negated")
    return Term(RELATION_OF[ANY - SIGNS[relation.op]], relation.args)


def product_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def sum_signs(first: Signs, second: Signs) -> Signs:
    pairs = [(a, b) for a in first for b in second]
    return ANY if any(a * b < 0 for a, b in pairs) else frozenset(a or b for a, b in pairs)
