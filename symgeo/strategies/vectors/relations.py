"""The order in which methods are tried on a relation between norms, inner products and values of functions."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.linear import collected, difference, linear
from symgeo.kernel.rules import logic, matrix_signs, unknowns
from symgeo.strategies.scalar.increasing import SQUARE, on_both_sides
from symgeo.strategies.search import Proof, Search, Tactic, first
from symgeo.strategies.steps import in_cases
from symgeo.strategies.vectors import geometry, totals
from symgeo.strategies.vectors.combinations import Combiner, by_combination
from symgeo.strategies.vectors.forms import is_magnitude
from symgeo.strategies.vectors.lemmas import Apply, Move, Show, by_numbers, taking
from symgeo.strategies.vectors.properties import is_differentiable
from symgeo.terms import RELATIONS, ZERO, Term, add, call, fresh, is_random, subterms
from symgeo.terms.matrices import SPECTRAL, has_matrices, without_roots

_MOST_SPECTRA = 4
_MOST_BOUNDS = 12


def _spectra(goal: Goal) -> Iterator[Move]:
    """What the eigenvalues and spectral norms in sight are, unless that has been said."""
    formulas = (goal.proposition, *(fact for fact in goal.context.facts if fact.op in RELATIONS))
    nodes = dict.fromkeys(node for formula in formulas for node in subterms(formula) if node.op in SPECTRAL)
    for place, term in enumerate(list(nodes)[:_MOST_SPECTRA]):
        if call(matrix_signs.SEMIDEFINITE, matrix_signs.spectral_bound(term)) not in goal.context.facts:
            name = fresh(f"v_{place}", goal.proposition, *goal.context.facts).data
            yield Apply(matrix_signs.rayleigh, (term, name))


def _signs_of_bounds(goal: Goal) -> Iterator[Move]:
    """What bounds a norm is not negative, which the parameters need to know."""
    for fact in goal.context.facts:
        if fact.op in ("<=", "<", ">=", ">"):
            smaller, larger = fact.args if fact.op[0] == "<" else fact.args[::-1]
            is_size = smaller.op.endswith("_norm") or -1 not in goal.context.signs(smaller)
            is_bound = has_matrices(smaller) and not has_matrices(larger) and is_size
            if is_bound and -1 in Context.of(f for f in goal.context.facts if not has_matrices(f)).signs(larger):
                yield Show(call(">=", larger, 0), _sign)


def prove_relation(search: Search, goal: Goal, depth: int) -> Proof:
    if goal.proposition.op == "!=":
        return first(search.by(logic.strengthen, goal, sign, depth=depth) for sign in "><")
    proof = taking(
        search, goal, [*_signs_of_bounds(goal), *_spectra(goal)], depth, partial(_by_methods, search, depth=depth)
    )
    return proof or totals.by_folds(search, goal, depth)


def _by_methods(search: Search, goal: Goal, depth: int) -> Proof:
    if goal.proposition.op == "==":
        halves = [Show(Term(sign, goal.proposition.args), _by_methods) for sign in ("<=", ">=")]
        return taking(search, goal, halves, depth, partial(by_numbers, search, depth=depth))
    for method in _METHODS:
        with suppress(Rejected):
            if proof := method(search, goal, depth):
                return proof
    return None


def _by_squaring(search: Search, goal: Goal, depth: int) -> Proof:
    """Norms of sums can be expanded only once they are squared."""
    forms = Combiner.of(search, goal).forms
    summands = [weight * part for part, weight in linear(without_roots(difference(goal.proposition)[0])).items()]
    monomials = [monomial for monomial in forms.of(add(*summands)) if monomial]
    if not any(sum(map(is_magnitude, monomial)) % 2 or monomial[0].op == "spectral_norm" for monomial in monomials):
        return None
    smaller = collected(-add(*(summand for summand in summands if goal.context.signs(summand) <= {-1, 0})))
    if smaller is ZERO:
        smaller = goal.proposition.args[goal.proposition.op[0] == ">"]
    if smaller is ZERO:
        return None
    larger = collected(difference(goal.proposition)[0] + smaller)
    squares = partial(_without_squaring, search, depth=depth)
    return Show(call(">=", larger, 0), _sign).take(
        search, goal, depth, lambda signed: on_both_sides(search, signed, SQUARE, smaller, depth, squares)
    )


def _sign(search: Search, goal: Goal, depth: int) -> Proof:
    return by_numbers(search, goal, 0) or by_combination(search, goal, depth)


def _without_squaring(search: Search, goal: Goal, depth: int) -> Proof:
    return by_combination(search, goal, depth) or _at_extrema(search, goal, depth) or _by_bounds(search, goal, depth)


def _by_branches(search: Search, goal: Goal, depth: int) -> Proof:
    """One case for each value that an absolute value, a maximum or a minimum can have."""
    forms = Combiner.of(search, goal).forms
    for node in subterms(without_roots(goal.proposition)):
        if (node.op == "abs" and forms.has_unknowns(node)) or (node.op in ("max", "min") and len(node.args) == 2):
            one, other = (node.args[0], -node.args[0]) if node.op == "abs" else node.args

            def being(case: Goal, value: Term, node: Term = node) -> Proof:
                equal = partial(
                    search.by, logic.by_equality, depth=depth, plans={1: partial(by_numbers, search, depth=0)}
                )
                return search.by(logic.replace, case, node, value, depth=depth, plans={-2: equal})

            is_first = call("<=" if node.op == "min" else ">=", one, other)
            return in_cases(search, goal, is_first, if_so=partial(being, value=one), if_not=partial(being, value=other))
    return None


def _at_extrema(search: Search, goal: Goal, depth: int) -> Proof:
    extrema = {fact: found for fact in goal.context.facts if (found := unknowns.extremum(fact))}
    moves = [
        Apply(unknowns.stationary, (fact,)) for fact, (f, _) in extrema.items() if is_differentiable(goal.context, f)
    ]
    return taking(search, goal, moves, depth, partial(by_combination, search, depth=depth)) if moves else None


def _by_summing(search: Search, goal: Goal, depth: int) -> Proof:
    def onward(full: Goal) -> Proof:
        return by_combination(search, full, depth) or by_numbers(search, full, depth)

    return totals.by_summing(search, goal, depth, onward)


def _by_order(search: Search, goal: Goal, depth: int) -> Proof:
    """A monotone function says something of two points only once it is known which is the larger."""
    properties = Combiner.of(search, goal).properties
    monotone = (fact.args[0] for fact in properties.facts if fact.op in ("is_increasing", "is_decreasing"))
    for x, y in (pair for f in monotone if f.op == "function" for pair in combinations(properties.points[f], 2)):
        if depth and not any(search.shows(goal.context, call(sign, x, y)) for sign in ("<=", ">=")):
            return search.by(logic.cases, goal, call("<=", x, y), depth=depth - (depth > 1))
    return None


def _by_bounds(search: Search, goal: Goal, depth: int) -> Proof:
    """Where the goal is not linear in the unknowns: add a few lemmas, and leave it to the methods for numbers."""
    combiner = Combiner.of(search, goal)
    formulas = [goal.proposition, *(lemma.fact for lemma in combiner.given())]
    if all(combiner.forms.is_linear(difference(formula)[0]) for formula in formulas):
        return None
    vectors = geometry.vectors_in_sight(formulas)
    symbols = [v for v in vectors if v.op in ("matrix", "matrix_item", "gradient_at")]
    usual = list(combiner.properties.first_order())
    choices = [[*usual, *geometry.cauchy_schwarz(combiner.forms, some)] for some in (symbols, vectors)]
    for lemmas in choices[: 1 + bool(depth and choices[0] != choices[1])]:
        moves = [move for lemma in lemmas for move in lemma.moves if not is_random(lemma.fact)]
        numbers = partial(by_numbers, search, depth=depth)
        if 0 < len(lemmas) <= _MOST_BOUNDS and (proof := taking(search, goal, moves, depth, numbers)):
            return proof
    return None


_METHODS: tuple[Tactic, ...] = (
    _by_summing,
    by_combination,
    _by_squaring,
    _at_extrema,
    _by_branches,
    _by_order,
    _by_bounds,
)
