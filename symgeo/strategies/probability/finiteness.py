"""Shows that an expectation is defined, or that it is not."""

from collections.abc import Iterator
from functools import partial

from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal
from symgeo.kernel.probability.facts import integrated, law_of, said, sure_facts
from symgeo.kernel.probability.laws import FAMILIES, Law
from symgeo.kernel.rules import domains, expectation, named_laws
from symgeo.strategies.probability.handing_over import pointwise, seen_at_outcomes
from symgeo.strategies.probability.normal_form import normal, normal_forms
from symgeo.strategies.probability.steps import briefly, restating
from symgeo.strategies.search import Proof, Search, first
from symgeo.strategies.steps import as_part_of
from symgeo.terms import RELATIONS, Sort, Term, add, call, is_random, subterms
from symgeo.terms.probability import admissible, atoms, has_chance, mean, put

_MOST_BOUNDS = 4


def ends_of(context: Context, variable: Term) -> Iterator[tuple[str, Term]]:
    """Each sure bound on a random quantity: a relation that has it on the left, and the right side."""
    if variable.sort is not Sort.NUMBER:
        return
    law = law_of(context, variable)
    support = Law(law).support(variable) if law is not None and law.data in FAMILIES else []
    for fact in [*sure_facts(context, variable), *support]:
        if fact.op in RELATIONS and fact.op[0] in "<>":
            turned = fact.op.translate(str.maketrans("<>", "><"))
            for (own, end), relation in ((fact.args, fact.op), (fact.args[::-1], turned)):
                if own is variable and not is_random(end):
                    yield relation, end
                elif own is call("abs", variable) and not is_random(end) and relation[0] == "<":
                    yield from ((relation, end), (relation.replace("<", ">"), -end))


def _dominating(context: Context, body: Term) -> Iterator[Term]:
    """What may be larger and is integrable: the body at the ends of a range, and what the facts mention."""
    sources = atoms(body)
    at_ends = [put(body, {sources[0]: end}) for _, end in ends_of(context, sources[0])] if len(sources) == 1 else []
    at_ends = [call("abs", value) for value in at_ends if not is_random(value)]
    linked = set(sources).union(*(atoms(f) for f in sure_facts(context, body) if set(atoms(f)) & set(sources)))
    mentioned = dict.fromkeys(part for fact in said(context, body) for part in integrated(fact))
    known = [call("abs", part) for part in mentioned if linked.intersection(atoms(part))][:_MOST_BOUNDS]
    options = [at_ends, *([part] for part in known), known, known + at_ends]
    yield from dict.fromkeys(add(*parts, 1) for parts in options if parts)


def is_defined(search: Search, goal: Goal, depth: int) -> Proof:
    """For an expectation, or the entropy or divergence of named laws."""
    (term,) = goal.proposition.args
    if proof := search.by(domains.part_of_fact, goal) or search.by(expectation.by_moments, goal, depth=depth):
        return proof
    if found := normal(search, goal.context, term):
        return as_part_of(search, goal, call("==", found.old, found.new), found.proof)
    if not term.free:
        return None
    hinted = [hint for hint in search.hints("bound") if is_random(hint)]
    bounds = [*hinted, *_dominating(goal.context, term.args[0])] if term.op == "mean" else []
    likely = (bound for bound in bounds if -1 not in seen_at_outcomes(goal.context, bound - call("abs", term.args[0])))

    def compared(smaller: Goal) -> Proof:
        attempt = partial(pointwise, search, smaller, max(depth, 1))
        return attempt() if depth or hinted else briefly(search, attempt)

    return first(search.by(expectation.dominated_by, goal, bound, plans={0: compared}) for bound in likely)


def _diverges(search: Search, goal: Goal, depth: int) -> Proof:
    (term,) = goal.proposition.args
    if term.op not in ("mean", "almost_surely"):
        conditions = (condition for law in term.args if law.op == "law" for condition in admissible(law))
        return first(search.by(named_laws.undefined_inside, goal, condition) for condition in conditions)
    inner = [mean(node.args[0]) if node.op == "expectation" else node for node in subterms(term.args[0])]
    fixed = [node for node in inner if not is_random(node) and (node.op == "mean" or domains.violations(node))]
    if proof := first(search.by(named_laws.undefined_inside, goal, part, depth=depth) for part in fixed):
        return proof
    if closed := [found for found in normal_forms(search, goal.context, term.args) if not has_chance(found.new)]:
        return restating(search, goal, closed, depth)
    laws = [(source, law_of(goal.context, source)) for source in atoms(term.args[0])]
    return first(search.by(named_laws.diverges, goal, *pair, depth=depth + 1) for pair in laws[:1] if pair[1])


def is_undefined(search: Search, goal: Goal, depth: int) -> Proof:
    """For any term that holds expectations."""
    (term,) = goal.proposition.args
    parts = [node for node in subterms(term) if node.operator.lazy and has_chance(node)]
    if term in parts:
        return _diverges(search, goal, depth)
    closed = normal_forms(search, goal.context, [term])
    doubtful = [part for part in parts if all(part is not found.old for found in closed)]
    return first(search.by(domains.in_part, goal, part, depth=depth) for part in doubtful) or (
        restating(search, goal, closed, depth) if closed else None
    )
