"""Making and reading the unfolded terms of probability. What they mean is laid down in `kernel.rules.expectation`."""

from collections.abc import Mapping
from functools import lru_cache

from symgeo.terms import BINDERS, Sort, Term, build, call, is_random, subterms, unfold
from symgeo.terms.operators.probability import admissible as admissible
from symgeo.terms.operators.probability import average as average
from symgeo.terms.operators.probability import indicator as indicator
from symgeo.terms.operators.probability import information as information
from symgeo.terms.operators.probability import joint_entropy as joint_entropy
from symgeo.terms.operators.probability import mean as mean

SOURCES = frozenset({"draw", "outcomes"})
FAMILIES = frozenset({"is_independent_family", "is_iid"})
# Numbers that depend on a law, and propositions about laws.
QUANTITIES = frozenset({"mean", "joint_entropy", "law_entropy", "divergence"})
PROPOSITIONS = FAMILIES | {"almost_surely", "has_law", "is_independent", "is_discrete"}
# Binders of a whole number between two ends.
RANGES = frozenset({"summation", "product", "range_max", "range_min", "forall"})
_OF_CHANCE = QUANTITIES | PROPOSITIONS | SOURCES | {"expectation", "random_variable", "random_function"}
_ATOMS = SOURCES | {"random_variable", "expectation", "matrix", "matrix_outcomes", "matrix_expectation"}


def surely(proposition: Term) -> Term:
    return Term("almost_surely", (proposition,))


def has_law(body: Term, law: Term) -> Term:
    return Term("has_law", (body, law))


def size_of(matrix: Term) -> Term:
    return unfold(call("norm", matrix))


def given_in(expectation: Term) -> tuple[Term, ...]:
    return expectation.args[1:]


def branches(term: Term) -> list[Term]:
    """The values among which a piecewise term chooses."""
    return [part for part in term.args if part.sort is Sort.NUMBER]


def event_of(term: Term) -> Term | None:
    """The event, if the term is an indicator."""
    events = (part for part in term.args if part.sort is Sort.PROPOSITION)
    return next((event for event in events if indicator(event) is term), None)


def members(*terms: Term) -> tuple[Term, ...]:
    """The quantities, with each group and each explicit matrix opened."""
    opened = (members(*term.args) if term.op in ("group", "matrix_explicit") else (term,) for term in terms)
    return tuple(member for parts in opened for member in parts)


@lru_cache(maxsize=50_000)
def has_chance(term: Term) -> bool:
    """Whether any part of the term is about probability."""
    return term.op in _OF_CHANCE or any(map(has_chance, term.args))


def is_atom(term: Term) -> bool:
    """Whether the term is random, and is not computed from the values of its arguments at the same outcome."""
    if term.op in ("apply", "matrix_item"):
        return term.args[0].operator.symbol and is_random(term.args[0])
    return term.op in _ATOMS and is_random(term)


def atoms(term: Term) -> list[Term]:
    """The random quantities that the term is a formula in. Some may mention variables that the term binds."""
    if not is_random(term):
        return []
    if is_atom(term):
        return [term]
    return list(dict.fromkeys(atom for part in term.args for atom in atoms(part)))


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace random quantities where their values at the outcome are read, and so not inside an expectation."""
    if term in values:
        return values[term]
    if not is_random(term) or is_atom(term):
        return term
    if term.op not in BINDERS:
        return build(term.op, tuple(put(part, values) for part in term.args), term.data)
    body, bound, *outer = term.args
    inner = {old: new for old, new in values.items() if bound not in old.free | new.free}
    return Term(term.op, (put(body, inner), bound, *(put(part, values) for part in outer)), term.data)


def indices(term: Term) -> list[Term]:
    """The indices at which the term reads random sequences, but for those that it binds."""
    calls = (node for node in subterms(term, bound=True) if node.operator.applies and is_atom(node))
    return list(dict.fromkeys(index for node in calls for index in node.args[1:] if index.free <= term.free))
