"""Ways to look at an expanded term, for choosing a move."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from symgeo.kernel.linear import linear
from symgeo.terms import ONE, Term, add, mul, subterms

_ARITHMETIC = frozenset({"num", "var", "add", "mul", "neg", "div", "abs", "min", "max"})


def numerator(quotient: Term) -> Term:
    return quotient.args[0] if quotient.op == "div" else quotient


def factors_of(monomial: Term) -> tuple[Term, ...]:
    return monomial.args if monomial.op == "mul" else () if monomial is ONE else (monomial,)


def grouped(polynomial: Term, is_key: Callable[[Term], bool]) -> dict[Term, Term]:
    """The polynomial as a sum of key times coefficient, each key a product of the factors that `is_key` accepts."""
    groups = defaultdict(list)
    for monomial, weight in linear(polynomial).items():
        factors = factors_of(monomial)
        key = mul(*filter(is_key, factors))
        groups[key].append(mul(weight, *(factor for factor in factors if not is_key(factor))))
    return {key: add(*parts) for key, parts in groups.items()}


def is_root(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator > 1


@lru_cache(maxsize=20_000)
def transcendental_parts(term: Term) -> tuple[Term, ...]:
    """The parts that real algebra cannot see into, constants such as pi included."""
    return tuple(
        node
        for node in subterms(term)
        if node.op not in _ARITHMETIC
        and node.op[0] not in "<>=!"
        and node.op != "function"
        and not (node.op == "pow" and node.args[1].op == "num" and node.args[1].data.denominator <= 12)
    )


def is_algebraic(term: Term) -> bool:
    return not any(part.free for part in transcendental_parts(term))
