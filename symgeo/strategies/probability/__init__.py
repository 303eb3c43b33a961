"""The search for certificates about random variables, and for the laws at which a claim fails."""

from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal
from symgeo.kernel.probability.outcome import NUMBERS, occurrences
from symgeo.kernel.rules import algebra, information, measures, named_laws, random_examples
from symgeo.strategies.probability.finiteness import is_defined, is_undefined
from symgeo.strategies.probability.handing_over import plainly
from symgeo.strategies.probability.relations import about_numbers
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import forgetting
from symgeo.terms import RELATIONS, Term, subterms
from symgeo.terms.matrices import PROPERTIES
from symgeo.terms.probability import FAMILIES, RANGES, SOURCES, has_chance

# The general search takes these apart first.
_COMPOUND = frozenset({"and", "or", "exists", "evaluates", "is_finite", "for_every", "implies", "either"})


def attack(search: Search, goal: Goal, depth: int) -> Proof:
    """Tried first on every goal; returns at once if the goal is not of this subject, and raises if it is and fails."""
    proposition = goal.proposition
    if not has_chance(proposition):
        return _under_chance_facts(search, goal, depth)
    core = proposition.args[0] if proposition.op in ("valid", "defined") else proposition
    if core.op in _COMPOUND:
        return None
    if (_is_explicit(proposition) or not proposition.free) and search.subgoals(random_examples.by_outcomes, goal):
        proof = search.by(random_examples.by_outcomes, goal, depth=depth)
    elif proposition.op == "fails":
        return first(search.by(named_laws.fails_on_average, goal, power, depth=depth) for power in (1, 2, 3, 4))
    else:
        proof = _by_kind(search, goal, core, depth)
    # A limit or an integral of expectations is left to its own methods.
    if proof is None and all(b.op in RANGES for _, around in occurrences(proposition, NUMBERS) for b in around):
        raise Rejected("no other method knows of random variables")
    return proof


def _is_explicit(proposition: Term) -> bool:
    return any(node.op in SOURCES for node in subterms(proposition, bound=True))


def _under_chance_facts(search: Search, goal: Goal, depth: int) -> Proof:
    """The other tactics cannot draw points from a context that speaks of laws."""
    if goal.proposition.op in _COMPOUND or not any(map(has_chance, goal.context.facts)):
        return None
    is_closed = not goal.proposition.free and goal.proposition.op in ("valid", "defined")
    proof = search.by(algebra.evident, goal) or (
        forgetting(search, goal, goal.context.facts, then=0) if is_closed else None
    )
    proof = proof or plainly(search, goal, depth)
    if proof is None and goal.proposition.op in RELATIONS | {"valid", "false"}:
        raise Rejected("the plain goal has had its turn")
    return proof


def _by_kind(search: Search, goal: Goal, core: Term, depth: int) -> Proof:
    kind = goal.proposition.op
    if kind == "undefined":
        return is_undefined(search, goal, depth)
    if core.op == "forall":
        return search.by(measures.at_any_point, goal, depth=depth)
    if core.op in ("joint_entropy", "is_discrete"):
        return search.by(information.finitely_many, goal, depth=depth)
    if kind == "defined" and core.op in ("mean", "law_entropy", "divergence"):
        return is_defined(search, goal, depth)
    if core.op in PROPERTIES:
        return None
    if core.op == "has_law":
        return search.by(named_laws.is_drawn, goal, depth=depth) or search.by(
            named_laws.by_characteristic, goal, depth=depth
        )
    if core.op == "is_independent" or core.op in FAMILIES:
        return search.by(random_examples.separate_sources, goal, depth=depth)
    return about_numbers(search, goal, depth)
