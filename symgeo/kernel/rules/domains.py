"""Rules for where a term is defined, and for derivatives."""

from collections.abc import Iterator

from symgeo.kernel.context import Context
from symgeo.kernel.derivatives import written_out
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.functions import FUNCTIONS
from symgeo.kernel.goals import Goal, defined, evaluates, integer, rule, undefined, valid
from symgeo.kernel.matrices.entries import Entries, in_coordinates
from symgeo.kernel.matrices.shapes import shape
from symgeo.kernel.regularity import definedness, smoothness_at
from symgeo.terms import ONE, ZERO, Term, call, conjunction, fresh, is_infinite, substitute, subterms, up_to_renaming
from symgeo.terms.matrices import is_random


@rule()
def by_conditions(goal: Goal) -> Iterator[Goal]:
    """A term is defined where each operation's arguments are in its domain."""
    (term,) = goal.about("defined")
    conditions = definedness(term)
    require(conditions != (goal.proposition,), "the term needs a rule of its own")
    return map(goal.then, conditions)


@rule()
def part_of_fact(goal: Goal) -> tuple[()]:
    """The facts are defined, and so are their parts."""
    (term,) = goal.about("defined")
    require(not is_random(term), "a random quantity has no one value")
    parts = (part for fact in goal.context.facts for part in subterms(fact) if part.op == term.op)
    require(not is_infinite(term) and up_to_renaming(term) in map(up_to_renaming, parts), "not a part of any fact")
    return ()


@rule()
def in_part(goal: Goal, part: Term) -> Iterator[Goal]:
    """A term is undefined where one of its parts is."""
    (term,) = goal.about("undefined")
    require(part is not term and part in subterms(term), "not a proper part of the term")
    yield goal.then(undefined(part))


def _matrix_violations(term: Term) -> list[Term]:
    """For an eigenvalue, an entry or a gradient, of constants."""
    if term.op in ("eigmin", "eigmax"):
        return [call("fails", call("is_symmetric", *term.args))]
    if term.op == "entry":
        places = list(zip(term.args[1:], shape(term.args[0]), strict=True))
        return [outside for index, size in places for outside in (call("<", index, 0), call(">=", index, size))]
    if term.op == "gradient_at" and term.args[0].op == "lambda" and shape(term) == (ONE, ONE):
        body, [[x]] = in_coordinates(term.args[0])
        [[place]] = Entries(Context(), term).matrix(term.args[1])
        return [undefined(call("diff", body, x, place, data=1))]
    return []


def violations(term: Term) -> list[Term]:
    """Propositions each of which puts the arguments outside the domain under every usual convention."""
    if term.op in ("range_max", "range_min") and not any(map(is_infinite, term.args[2:])):
        return [call("<", term.args[3], term.args[2])]
    if term.op == "matrix_inverse" or (term.op == "matrix_power" and term.args[1].data < 0):
        return [call("==", call("determinant", term.args[0]), 0)]
    if record := FUNCTIONS.get(term.op):
        return list(record.violations(*term.args)) if record.violations else []
    return [] if term.free or is_random(term) else _matrix_violations(term)


@rule("an argument outside its function's domain")
def outside_domain(goal: Goal, index: int) -> Iterator[Goal]:
    (term,) = goal.about("undefined")
    options = violations(term)
    require(0 <= index < len(options), "no such way to be undefined")
    yield goal.then(options[index])


@rule()
def undefined_summand(goal: Goal, index: Term) -> Iterator[Goal]:
    (term,) = goal.about("undefined")
    require(term.op in ("summation", "product", "range_max", "range_min", "forall"), "not over a range")
    body, bound, first, last = term.args
    inside = [integer(index)]
    inside += [] if first.op == "neg" and first.args[0].op == "oo" else [integer(first), call(">=", index, first)]
    inside += [] if last.op == "oo" else [call("<=", index, last)]
    yield from (goal.then(valid(conjunction(inside))), goal.then(undefined(substitute(body, {bound: index}))))


@rule("differentiation")
def differentiate(goal: Goal) -> Iterator[Goal]:
    """Where the body is smooth, a derivative is given by the usual formulas."""
    term, value = goal.about("evaluates")
    require(term.op == "diff" and value is written_out(term), "not the written-out derivative")
    yield goal.then(defined(term.args[2]))
    yield from map(goal.then, smoothness_at(term, term.args[2]))


def difference_quotient(term: Term) -> tuple[Term, Term]:
    """For a `diff` term, the quotient whose two-sided limit it is, and the step."""
    body, bound, point = term.args
    step = fresh("h", body, point)
    if term.data > 1:
        values = [Term("diff", (body, bound, at), term.data - 1) for at in (point + step, point)]
    else:
        values = [substitute(body, {bound: at}) for at in (point + step, point)]
    return (values[0] - values[1]) / step, step


@rule("the definition of the derivative")
def by_difference_quotient(goal: Goal) -> Iterator[Goal]:
    term, value = goal.about("evaluates")
    require(term.op == "diff", "not a derivative")
    quotient, step = difference_quotient(term)
    yield goal.then(defined(term.args[2]))
    yield from (goal.then(evaluates(call("limit", quotient, step, ZERO, data=side), value)) for side in (1, -1))


@rule("a point with no derivative")
def no_derivative(goal: Goal, cause: str) -> Iterator[Goal]:
    """There is no value or no lower derivative at the point, the two slopes differ, or one of them is infinite."""
    (term,) = goal.about("undefined")
    require(term.op == "diff", "not a derivative")
    body, bound, point = term.args
    quotient, step = difference_quotient(term)
    if cause == "gap":
        lower = Term("diff", term.args, term.data - 1) if term.data > 1 else substitute(body, {bound: point})
        yield goal.then(undefined(lower))
    elif cause == "kink":
        yield goal.then(valid(call("!=", *(call("limit", quotient, step, ZERO, data=side) for side in (1, -1)))))
    elif cause in ("steep right", "steep left"):
        side = 1 if cause == "steep right" else -1
        yield goal.then(valid(call("==", call("limit", 1 / quotient, step, ZERO, data=side), 0)))
    else:
        raise Rejected("no such cause")
