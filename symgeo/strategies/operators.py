"""Gets derivatives, integrals, sums and limits out of a goal: by their values, by bounds, or by their own methods."""

from collections.abc import Callable
from contextlib import suppress

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import written_out
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, evaluates
from symgeo.kernel.regularity import smoothness_at
from symgeo.kernel.rules import domains, logic
from symgeo.strategies.scalar.variables import by_elimination
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import having, replacing
from symgeo.strategies.subjects import SUBJECTS, Evaluation, Subject, is_operator
from symgeo.terms import ZERO, Term, call, subterms

_PRECISIONS = ((32,), (32, 96), (32, 96, 256), (32, 96, 256, 1200))


def operators_in(term: Term) -> list[Term]:
    """Those outside any binding, inner ones first."""
    return [node for node in subterms(term) if is_operator(node)]


def _subjects(terms: list[Term]) -> list[Subject]:
    return list(dict.fromkeys(SUBJECTS[term.op] for term in terms if term.op in SUBJECTS))


def evaluate(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    """A value, and a certificate for `evaluates(term, value)`."""
    if term.op == "integrate" and search.hints("keep"):
        return None
    key = "value", context, term
    tried, found = search.memory.get(key, (-1, None))
    if found is None and tried < depth:
        search.check_time()
        search.memory[key] = depth, None
        try:
            with suppress(Rejected):
                method = _derivative if term.op == "diff" else SUBJECTS[term.op].evaluate
                found = method(search, context, term, depth)
            tried = depth
        finally:
            # An attempt that ran out of moves has not failed, and a later stage makes it again.
            search.memory[key] = tried, found
    return found


def _derivative(search: Search, context: Context, term: Term, depth: int) -> Evaluation:
    for subject in _subjects(operators_in(term.args[0])):
        if found := subject.differentiate(search, context, term, depth):
            return found
    with suppress(Rejected):
        value = written_out(term)
        if proof := search.by(domains.differentiate, Goal(context, evaluates(term, value)), depth=depth):
            return value, proof
    if not term.args[2].free or any(node.op == "summation" for node in subterms(term.args[0])):
        quotient, step = domains.difference_quotient(term)
        if slope := evaluate(search, context, call("limit", quotient, step, ZERO, data=1), depth):
            goal = Goal(context, evaluates(term, slope[0]))
            if proof := search.by(domains.by_difference_quotient, goal, depth=depth):
                return slope[0], proof
    return None


def has_the_value(search: Search, goal: Goal, depth: int) -> Proof:
    term, wanted = goal.proposition.args
    found = evaluate(search, goal.context, term, depth) if is_operator(term) else None
    if found is None:
        return None
    return found[1] if found[0] is wanted else replacing(search, goal, term, found, depth)


def around(search: Search, goal: Goal, depth: int, plainly: Callable[[Goal], Proof]) -> Proof:
    """`plainly` proves a goal while treating the operators that remain as unknown numbers."""
    terms = operators_in(goal.proposition)
    if not terms:
        return plainly(goal)
    mentioned = {node for fact in goal.context.facts for node in operators_in(fact)}
    if mentioned.intersection(terms) and (proof := plainly(goal)):
        return proof
    for term in terms:
        if found := evaluate(search, goal.context, term, depth):
            return replacing(search, goal, term, found, depth) or (
                None if term.op == "diff" or term in mentioned else SUBJECTS[term.op].attack(search, goal, depth)
            )
    return (
        by_elimination(search, goal, depth)
        or _by_enclosures(search, goal, [term for term in terms if term not in mentioned], depth, plainly)
        or first(subject.attack(search, goal, depth) for subject in _subjects(terms))
        or first(_around_kinks(search, goal, term, depth) for term in terms if term.op == "diff")
        or plainly(goal)
    )


def _by_enclosures(
    search: Search, goal: Goal, terms: list[Term], depth: int, plainly: Callable[[Goal], Proof]
) -> Proof:
    closed = [term for term in terms if not term.free and term.op != "diff"]
    relation = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition

    def bounded(inner: Goal, rest: list[Term], bits: int) -> Proof:
        if not rest:
            return plainly(inner)
        key = "bounds", inner.context, rest[0], bits
        if key not in search.memory:
            search.check_time()
            search.memory[key] = None
            with suppress(Rejected):
                search.memory[key] = SUBJECTS[rest[0].op].enclose(search, inner.context, rest[0], bits)
        if not isinstance(found := search.memory[key], tuple):
            return None
        fact, proof = found
        return having(search, inner, fact, shown=proof, then=lambda last: bounded(last, rest[1:], bits))

    if not closed or relation.op == "==":
        return None
    return first(bounded(goal, closed, bits) for bits in _PRECISIONS[min(depth, len(_PRECISIONS) - 1)])


def _around_kinks(search: Search, goal: Goal, term: Term, depth: int) -> Proof:
    """Treat apart the points where the usual formulas for a derivative do not apply."""
    with suppress(Rejected):
        for condition in smoothness_at(term, term.args[2]):
            if condition.op == "!=" and condition.free and not search.shows(goal.context, condition):
                kink = Term("==", condition.args)
                return None if kink in goal.context.facts else search.by(logic.cases, goal, kink, depth=depth)
    return None


def exists(search: Search, goal: Goal, depth: int) -> Proof:
    """For `defined(term)`."""
    (term,) = goal.proposition.args
    if not is_operator(term):
        return None
    if found := evaluate(search, goal.context, term, depth):
        return replacing(search, goal, term, found, depth)
    return None if term.op == "diff" else SUBJECTS[term.op].converges(search, goal, depth)


def does_not_exist(search: Search, goal: Goal, depth: int) -> Proof:
    """For `undefined(term)`."""
    (term,) = goal.proposition.args
    if term.op == "diff":
        causes = ("gap", "kink", "steep right", "steep left")
        return first(search.by(domains.no_derivative, goal, cause, depth=depth) for cause in causes)
    if term.op in SUBJECTS:
        return SUBJECTS[term.op].diverges(search, goal, depth)
    # The argument that is out of its function's domain may itself be an operator's value.
    for part in operators_in(term):
        if found := evaluate(search, goal.context, part, depth):
            return replacing(search, goal, part, found, depth)
    return None
