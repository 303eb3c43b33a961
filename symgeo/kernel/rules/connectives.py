"""Rules for an author's connectives and quantifiers, and for values that depend on a condition.

    either(p, q, ...)   one of the parts is defined and true; it is defined there, and where all the parts are
    implies(p, q)       q holds wherever p is defined and true
    for_every(p, x)     p holds for each value of x
    fails(p)            p is false or undefined

A piecewise value is that of the first branch whose condition holds. Nothing is shown of it where an earlier condition
is undefined, unless no branch can be taken at all.
"""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import Goal, defined, rule, undefined, valid
from symgeo.kernel.instances import is_number
from symgeo.kernel.matrices.shapes import shape
from symgeo.kernel.rules.logic import pointwise, replaced
from symgeo.terms import Term, fresh, is_random, substitute
from symgeo.terms.operators.logic import BRANCHING, branches, opposite


def asserted(goal: Goal, op: str) -> Term:
    """The proposition of this kind that the goal asks to be true, or to be valid."""
    proposition = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    require(proposition.op == op, f"the goal is not of the kind {op}")
    return proposition


def _likewise(goal: Goal, proposition: Term) -> Term:
    return valid(proposition) if goal.proposition.op == "valid" else proposition


def _fails(proposition: Term) -> Term:
    return Term("fails", (proposition,))


@rule()
def one_of(goal: Goal, index: int) -> Iterator[Goal]:
    parts = asserted(goal, "either").args
    require(index in range(len(parts)), "no such alternative")
    yield goal.then(valid(parts[index]))


@rule()
def suppose(goal: Goal) -> Iterator[Goal]:
    premise, conclusion = asserted(goal, "implies").args
    yield goal.then(_likewise(goal, conclusion), premise)


@rule("a case split")
def by_alternatives(goal: Goal, fact: Term) -> Iterator[Goal]:
    """One case for each way in which a fact can hold."""
    pointwise(goal)
    require(fact in goal.context.facts and fact.op in ("either", "implies"), "not such a fact")
    rest = Context(tuple(other for other in goal.context.facts if other is not fact))
    if fact.op == "either":
        yield from (Goal(rest.given(part), goal.proposition) for part in fact.args)
    else:
        premise = fact.args[0]
        yield Goal(rest, defined(premise))
        yield from (Goal(rest.given(*case), goal.proposition) for case in (fact.args, [opposite(premise)]))


@rule()
def take_branch(goal: Goal, term: Term, index: int) -> Iterator[Goal]:
    """Put the branch that is taken in the place of a piecewise value, in the facts too."""
    pointwise(goal)
    require(term.op in BRANCHING and index in range(len(branches(term))), "no such branch")
    *passed, (value, condition) = branches(term)[: index + 1]
    yield from (goal.then(valid(opposite(earlier))) for _, earlier in passed)
    yield goal.then(valid(condition))
    facts = Context().given(*(replaced(fact, term, value) for fact in goal.context.facts))
    yield Goal(facts, replaced(goal.proposition, term, value))


@rule("a case that no branch covers")
def no_branch(goal: Goal) -> Iterator[Goal]:
    (term,) = goal.about("undefined")
    require(term.op == "piecewise", "not a piecewise value")
    return (goal.then(_fails(condition)) for _, condition in branches(term))


@rule()
def opposite_holds(goal: Goal) -> Iterator[Goal]:
    (proposition,) = goal.about("fails")
    yield goal.then(valid(opposite(proposition)))


@rule("a part that is undefined")
def has_no_meaning(goal: Goal) -> Iterator[Goal]:
    (proposition,) = goal.about("fails")
    yield goal.then(undefined(proposition))


@rule()
def all_ways_fail(goal: Goal) -> Iterator[Goal]:
    (proposition,) = goal.about("fails")
    if proposition.op == "implies":
        yield from (goal.then(valid(proposition.args[0])), goal.then(_fails(proposition.args[1])))
    else:
        require(proposition.op == "either", "not a choice or an implication")
        yield from (goal.then(_fails(part)) for part in proposition.args)


@rule()
def for_any(goal: Goal) -> Iterator[Goal]:
    """Show the body of `for_every` at a value of which nothing is known."""
    statement = asserted(goal, "for_every")
    body, x = statement.args
    name = Term(x.op, x.args, fresh(x.data, statement, *goal.context.facts).data)
    yield goal.then(_likewise(goal, substitute(body, {x: name})))


def _at(statement: Term, value: Term) -> Term:
    require(statement.op == "for_every" and statement.args[1].op in ("var", "matrix"), "not about every value")
    body, x = statement.args
    fits = is_number(value) if x.op == "var" else shape(value) == shape(x) and not is_random(value)
    require(fits, "not a value that the variable takes")
    return substitute(body, {x: value})


@rule()
def at_value(goal: Goal, fact: Term, value: Term) -> Iterator[Goal]:
    pointwise(goal)
    require(fact in goal.context.facts, "not among the facts")
    yield from (goal.then(defined(value)), goal.then(goal.proposition, _at(fact, value)))


@rule("a point where the statement fails")
def fails_for(goal: Goal, value: Term) -> Iterator[Goal]:
    (statement,) = goal.about("fails")
    yield from (goal.then(defined(value)), goal.then(_fails(_at(statement, value))))
