"""What the terms of probability mean, and the rules that pass between them and plain numbers.

A point of a domain includes a probability space, and a measurable function on it for each random symbol. Unknown
functions are Borel. A term is *random* if its value may depend on the outcome. No fact and no goal is random: a random
term stands only inside one of these, whose arguments the rules for numbers do not enter.

    almost_surely(p)       p is valid outside a null set; it is defined if p is, outside a null set
    mean(e)                the expectation, defined where e is almost surely defined and is absolutely integrable
    expectation(e, *g)     the conditional expectation, a random term, defined where mean(e) and the g are
    has_law(e, law)        the parameters are admissible, and e has that law
    is_independent(...)    mutual independence; `is_independent_family` and `is_iid` say it of a range of indices
    is_discrete(e)         e takes finitely many values, outside a null set

A rule reaches an outcome by giving the random terms fresh plain names. What is then assumed of a name, as in a case
split, says nothing of the random term, so it cannot become an almost sure fact.
"""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import FALSE, Goal, defined, integer, rule, valid
from symgeo.kernel.instances import has_value
from symgeo.kernel.linear import collected
from symgeo.kernel.probability.facts import integrated
from symgeo.kernel.probability.outcome import (
    NUMBERS,
    VALUES,
    VALUES_AND_SUMS,
    Names,
    Outcome,
    for_all,
    in_premises,
    occurrences,
)
from symgeo.kernel.rules.finite_sums import Pairs
from symgeo.kernel.rules.measure_ranges import body_at, enter, finite
from symgeo.terms import BINDERS, RELATIONS, Term, build, call, is_infinite, is_random, subterms, up_to_renaming
from symgeo.terms.probability import PROPOSITIONS, RANGES, admissible, has_chance, mean, size_of, surely


def asserted(relation: Term) -> Term:
    """That the relation is valid, almost surely if it is random."""
    return valid(surely(relation) if is_random(relation) else relation)


def claimed(goal: Goal, *relations: str) -> tuple[Term, Term]:
    """The sides of the relation that the goal asserts."""
    (relation,) = goal.about("valid")
    require(not is_random(relation), "a goal is never random")
    relation = relation.args[0] if relation.op == "almost_surely" else relation
    require(relation.op in (relations or ("==",)), "not the right relation")
    return relation.args[0], relation.args[1]


def _own_conditions(atom: Term) -> list[Term]:
    """What it takes for a random term that has been given a name to be defined."""
    if atom.op == "expectation":
        return [defined(mean(atom.args[0])), *map(has_value, atom.args[1:])]
    if atom.op == "matrix_expectation":
        return [
            defined(mean(size_of(atom.args[0]))),
            *(has_value(part) for part in atom.args[1:] if part.op != "matrix"),
        ]
    if atom.op == "summation":
        return [has_value(atom)]
    if atom.op == "draw":
        law, index = atom.args
        return [*map(defined, (*law.args, index)), *map(valid, admissible(law))]
    require(atom.op in ("apply", "random_variable", "matrix"), "a table is to be written out")
    return [defined(index) for index in atom.args[1:] if atom.op == "apply" and index.args]


@rule()
def at_any_outcome(goal: Goal, names_sums: bool) -> Iterator[Goal]:
    """What is valid at an arbitrary outcome, outside the null sets of the facts, holds almost surely."""
    wrapped = goal.proposition.op in ("defined", "valid")
    statement = goal.proposition.args[0] if wrapped else goal.proposition
    require(statement.op == "almost_surely", "not an almost sure statement")
    (body,) = statement.args
    kind = VALUES_AND_SUMS if names_sums else VALUES
    named = dict.fromkeys(occurrences(body, kind))
    yield from (goal.then(for_all(needed, around)) for atom, around in named for needed in _own_conditions(atom))
    outcome = Outcome(goal.context, body, kind=kind)
    yield Goal(outcome.context, (defined if goal.proposition.op == "defined" else valid)(outcome.value(body)))


def _speaks_of_laws(term: Term) -> bool:
    if term.op in PROPOSITIONS or is_random(term):
        return True
    return has_chance(term) and not NUMBERS.is_named(term) and any(map(_speaks_of_laws, term.args))


def plain_numbers(goal: Goal) -> tuple[Names, Goal]:
    """The goal with a fresh name for each expectation and entropy, and without the facts that say more of laws."""
    require(goal.proposition.op != "exists" and not _speaks_of_laws(goal.proposition), "not a goal about numbers")
    facts = [fact for fact in goal.context.facts if not _speaks_of_laws(fact)]
    have_values = {part for fact in facts for part in subterms(fact)}
    facts = [fact for fact in facts if have_values.issuperset(in_premises(fact, NUMBERS))]
    facts = [fact for fact in facts if not (fact.op == "is_finite" and NUMBERS.is_named(fact.args[0]))]
    names = Names(NUMBERS, goal.context, [goal.proposition, *facts])
    # A name under any other binder would stand for a function that need not be defined all along it.
    facts = [fact for fact in facts if all(b.op in RANGES for _, around in occurrences(fact, NUMBERS) for b in around)]
    return names, Goal(Context.of(map(names.plain, facts)), names.plain(goal.proposition))


@rule()
def as_numbers(goal: Goal) -> Iterator[Goal]:
    """A goal holds of expectations and entropies if it holds of any numbers that meet the same facts."""
    found = dict.fromkeys(occurrences(goal.proposition, NUMBERS))
    is_relation = goal.proposition.op in RELATIONS | {FALSE.op}
    if not is_relation or any(around for _, around in found) or in_premises(goal.proposition, NUMBERS):
        yield from (goal.then(for_all(defined(term), around)) for term, around in found)
    yield plain_numbers(goal)[1]


def exchanged(term: Term, pairs: Pairs) -> Term:
    """Replace parts all at once, inside expectations too, but not under a binder of a variable that they mention."""
    values = {up_to_renaming(old): new for old, new in pairs}
    ops = {old.op for old, _ in pairs}
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node.op in ops and up_to_renaming(node) in values:
            return values[up_to_renaming(node)]
        if node.op not in BINDERS:
            return done.get(node) or done.setdefault(node, build(node.op, tuple(map(visit, node.args)), node.data))
        body, bound, *outer = node.args
        inner = tuple(pair for pair in pairs if bound not in pair[0].free | pair[1].free)
        return Term(node.op, (exchanged(body, inner), bound, *map(visit, outer)), node.data)

    return visit(term)


def _equal_everywhere(goal: Goal, pairs: Pairs) -> Iterator[Goal]:
    """A number is never replaced by a random term, since that would make a goal random."""
    require(all(is_random(old) or not is_random(new) for old, new in pairs), "a number is replaced by a random term")
    return (goal.then(asserted(call("==", *pair))) for pair in pairs)


@rule()
def restate(goal: Goal, pairs: Pairs) -> Iterator[Goal]:
    """Replace parts by almost surely equal ones, in the proposition and in the facts that are relations."""
    require(goal.proposition.op != "exists", "the goal asks for a point")
    yield from _equal_everywhere(goal, pairs)
    facts: list[Term] = []
    for fact in goal.context.facts:
        new = exchanged(fact, pairs) if fact.op in RELATIONS | {"almost_surely"} else fact
        if fact.op == "almost_surely" or new is fact:
            facts += [fact, new]
        else:
            facts += [new, *(finite(mean(part)) for part in integrated(fact))]
    facts += [finite(mean(part)) for _, new in pairs for part in integrated(new)]
    yield Goal(Context().given(*facts), exchanged(goal.proposition, pairs))


@rule()
def through_equal(goal: Goal, middle: Term, pairs: Pairs) -> Iterator[Goal]:
    """The left side equals `middle`, which becomes the right side when parts are replaced by equal ones."""
    left, right = claimed(goal)
    require(right is exchanged(middle, pairs), "not the right side")
    yield goal.then(asserted(call("==", left, middle)))
    yield from _equal_everywhere(goal, pairs)


def over_range(binder: Term, body: Term, index: Term) -> Term:
    """The binder with another body, in closed form if that is constant."""
    first, last = binder.args[2:]
    if index in body.free:
        return Term(binder.op, (body, index, first, last))
    count = collected(last - first + 1)
    return count * body if binder.op == "summation" else body**count if binder.op == "product" else body


def finite_range(goal: Goal, binder: Term) -> Iterator[Goal]:
    """What a sum, a product or an extreme needs of its ends."""
    require(binder.op in RANGES - {"forall"}, "not a number over a range")
    first, last = ends = binder.args[2:]
    require(not any(is_infinite(end) or is_random(end) for end in ends), "not a fixed finite range")
    yield from (goal.then(valid(integer(end))) for end in ends)
    yield goal.then(call(">=", last, first - 1 if binder.op in ("summation", "product") else first))


def at_index(goal: Goal, binder: Term, *terms: Term) -> tuple[Context, Term]:
    """The context at an arbitrary index of the binder's range, and that index, which none of the terms mentions."""
    return enter(goal.context, binder.args[2:], binder, *terms)


@rule()
def inside_range(goal: Goal, body: Term) -> Iterator[Goal]:
    """Replace the body of a sum, a product or an extreme by one that is equal at each index."""
    left, right = claimed(goal)
    yield from finite_range(goal, left)
    inside, index = at_index(goal, left)
    require(right is over_range(left, body, index), "not the range with the new body")
    if index not in body.free:
        yield goal.then(has_value(body))
    yield Goal(inside, asserted(call("==", body_at(left, index), body)))
