"""The cases of a claim in which nothing varies. No other model has both random vectors and unknown functions."""

from collections.abc import Iterator

from symgeo.claims.claim import Claim
from symgeo.strategies import matrices
from symgeo.terms import Term, conjuncts, is_random, transform, unfold, var
from symgeo.terms.probability import has_chance

_AVERAGES = ("mean", "expectation", "matrix_expectation", "almost_surely")
_TRUE_OF_CONSTANTS = ("is_finite", "is_independent")


def _constant(node: Term) -> Term:
    if node.op == "random_variable":
        return var(node.data)
    if node.op == "matrix":
        return Term("matrix", node.args[:2], node.data)
    return node.args[0] if node.op in _AVERAGES else node


def instances(claim: Claim) -> Iterator[dict[Term, Term]]:
    symbols = [unfold(symbol) for symbol in claim.symbols]
    if not (any(map(is_random, symbols)) and any(symbol.op == "field" for symbol in symbols)):
        return
    facts = [part for condition in claim.conditions for part in conjuncts(unfold(condition))]
    kept = [fact for fact in facts if fact.op not in _TRUE_OF_CONSTANTS]
    statement, *conditions = (transform(formula, _constant) for formula in (unfold(claim.statement), *kept))
    if not any(map(has_chance, (statement, *conditions))):
        for point in matrices.instances(claim._with(statement=statement, conditions=tuple(conditions), example=())):
            yield {symbol: point[_constant(symbol)] for symbol in symbols if _constant(symbol) in point}
