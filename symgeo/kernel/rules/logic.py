"""Rules that rearrange a goal: conjunctions, cases, lemmas and changes of variable."""

from collections.abc import Iterator

from symgeo.claims.claim import Use
from symgeo.kernel.context import Context
from symgeo.kernel.errors import require
from symgeo.kernel.goals import FALSE, Goal, Obligation, defined, evaluates, integer, rule, valid
from symgeo.kernel.instances import Values, admissibility, is_finite_number, is_number
from symgeo.kernel.linear import linear, negation
from symgeo.terms import (
    INFINITY,
    MINUS_INFINITY,
    RELATIONS,
    Term,
    build,
    call,
    conjunction,
    inner_args,
    is_infinite,
    num,
    outer_args,
    substitute,
    unfold,
    up_to_renaming,
)
from symgeo.terms.operators.logic import opposite

_MOST_CASES = 500
_TWO_VALUED = RELATIONS | {"integer"}


def pointwise(goal: Goal) -> None:
    """`exists` depends on which symbols the context mentions, so only its own rules may touch it."""
    require(goal.proposition.op != "exists", "the goal asks for a point")


@rule()
def assumption(goal: Goal) -> tuple[()]:
    """The proposition is one of the facts."""
    wanted = goal.proposition.args[0] if goal.proposition.op == "valid" else goal.proposition
    require(up_to_renaming(wanted) in map(up_to_renaming, goal.context.facts), "not among the facts")
    return ()


@rule()
def each(goal: Goal) -> Iterator[Goal]:
    if goal.proposition.op == "valid":
        require(goal.proposition.args[0].op == "and", "the goal is not a conjunction")
        return (goal.then(valid(part)) for part in goal.proposition.args[0].args)
    return map(goal.then, goal.about("and"))


@rule()
def pick(goal: Goal, index: int) -> Iterator[Goal]:
    yield goal.then(goal.about("or")[index])


@rule()
def well_formed(goal: Goal) -> Iterator[Goal]:
    (proposition,) = goal.about("valid")
    yield from (goal.then(defined(proposition)), goal.then(proposition))


@rule()
def absurd(goal: Goal) -> Iterator[Goal]:
    """Anything holds on an empty set."""
    yield goal.then(FALSE)


@rule()
def contradicts(goal: Goal, fact: Term) -> Iterator[Goal]:
    """The other facts imply the opposite of this one."""
    goal.about("false")
    require(fact in goal.context.facts, "not among the facts")
    yield Goal(Context(tuple(other for other in goal.context.facts if other is not fact)), negation(fact))


@rule()
def have(goal: Goal, fact: Term) -> Iterator[Goal]:
    """Show a fact, then use it."""
    pointwise(goal)
    yield from (goal.then(valid(fact)), goal.then(goal.proposition, fact))


@rule()
def forget(goal: Goal, facts: tuple[Term, ...]) -> Iterator[Goal]:
    pointwise(goal)
    yield Goal(Context(tuple(fact for fact in goal.context.facts if fact not in facts)), goal.proposition)


@rule("a case split")
def cases(goal: Goal, condition: Term) -> Iterator[Goal]:
    pointwise(goal)
    require(condition.op in _TWO_VALUED, "not a condition to split on")
    yield goal.then(defined(condition))
    yield from (goal.then(goal.proposition, case) for case in (condition, opposite(condition)))


@rule("a case split")
def whole_cases(goal: Goal, term: Term, first: int, last: int) -> Iterator[Goal]:
    """A whole number between two bounds takes one of finitely many values."""
    pointwise(goal)
    require(last - first < _MOST_CASES, "too many cases")
    yield goal.then(valid(conjunction([integer(term), call(">", term, first - 1), call("<", term, last + 1)])))
    yield from (goal.then(goal.proposition, call("==", term, num(value))) for value in range(first, last + 1))


@rule()
def introduce(goal: Goal, name: Term, value: Term) -> Iterator[Goal]:
    """Give a value a new name."""
    pointwise(goal)
    require(name.op == "var" and name not in goal.context.free | goal.proposition.free | value.free, "not a new name")
    require(is_number(value), "the value is not a number")
    yield from (goal.then(defined(value)), goal.then(goal.proposition, call("==", name, value)))


@rule()
def eliminate(goal: Goal, x: Term, value: Term) -> Iterator[Goal]:
    """Put a variable's value in its place, in the facts too."""
    pointwise(goal)
    require(x.op == "var", "not a variable")
    yield goal.then(valid(call("==", x, value)))
    facts = [substitute(fact, {x: value}) for fact in goal.context.facts]
    useful = [fact for fact in facts if fact.op != "==" or linear(fact.args[0] - fact.args[1])]
    yield Goal(Context.of(useful), substitute(goal.proposition, {x: value}))


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Replace occurrences outside the bodies of binders, where only the value at the point matters."""
    if term is old:
        return new
    if term.size <= old.size:
        return term
    kept = inner_args(term)
    return build(term.op, (*kept, *(replaced(arg, old, new) for arg in outer_args(term))), term.data)


@rule()
def replace(goal: Goal, old: Term, new: Term) -> Iterator[Goal]:
    """Replace a part by its value. That must be defined, unless the goal will itself show it to be."""
    pointwise(goal)
    op, args = goal.proposition.op, goal.proposition.args
    if op in ("valid", "defined", "evaluates") and is_finite_number(old) and is_finite_number(new):
        rest = Term(op, (replaced(args[0], old, new), *args[1:]))
    else:
        rest = replaced(goal.proposition, old, new)
        yield goal.then(defined(new))
    yield from (goal.then(evaluates(old, new)), goal.then(rest))


@rule()
def by_equality(goal: Goal) -> Iterator[Goal]:
    term, value = goal.about("evaluates")
    yield from (goal.then(defined(term)), goal.then(call("==", term, value)))


@rule()
def instance(goal: Goal, fact: Term, index: Term) -> Iterator[Goal]:
    """Use a `forall` fact at one index."""
    pointwise(goal)
    require(fact.op == "forall" and fact in goal.context.facts, "not a `forall` among the facts")
    body, bound, first, last = fact.args
    require(first is not INFINITY and last is not MINUS_INFINITY, "the range is empty")
    bounds = [call(relation, index, end) for relation, end in ((">=", first), ("<=", last)) if not is_infinite(end)]
    yield goal.then(valid(conjunction([integer(index), *bounds])))
    yield goal.then(goal.proposition, substitute(body, {bound: index}))


def lemma_values(use: Use) -> Values:
    return tuple((unfold(symbol), unfold(value)) for symbol, value in use.values)


@rule()
def lemma(goal: Goal, use: Use) -> Iterator[Obligation]:
    """Show the conditions of an earlier claim or a cited theorem at some values, then use its statement there."""
    pointwise(goal)
    values = lemma_values(use)
    statement = substitute(unfold(use.lemma.statement), dict(values))
    yield use
    yield from map(goal.then, admissibility(use.lemma, values, total=False))
    for condition in use.lemma.conditions:
        yield goal.then(valid(substitute(unfold(condition), dict(values))))
    if any(symbol.op == "function" and value.op != "function" for symbol, value in values):
        # The lemma is about total functions, and says nothing where the one put in is undefined.
        yield goal.then(defined(statement))
    yield goal.then(goal.proposition, statement)


@rule()
def strengthen(goal: Goal, relation: str) -> Iterator[Goal]:
    """Show a stronger relation between the same sides."""
    stronger = {">=": (">", "=="), "<=": ("<", "=="), "!=": (">", "<")}
    require(relation in stronger.get(goal.proposition.op, ()), "not a stronger relation")
    yield goal.then(Term(relation, goal.proposition.args))
