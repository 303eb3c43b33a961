"""Expectations of inner products and traces of random matrices. A matrix is integrable if its norm is."""

from collections.abc import Iterator

from symgeo.kernel.errors import require
from symgeo.kernel.goals import Cites, Goal, Obligation, defined, rule, valid
from symgeo.kernel.instances import has_value
from symgeo.kernel.probability.independence import are_independent, is_known
from symgeo.kernel.rules.outcomes import claimed
from symgeo.terms import Term, call, is_random
from symgeo.terms.matrices import product, transposed
from symgeo.terms.probability import average, given_in, has_law, mean, size_of


def letters_of(expectation: Term) -> tuple[Term, ...]:
    """The factors of the trace that is the body."""
    require(expectation.op in ("mean", "expectation") and expectation.args[0].op == "trace", "not the mean of a trace")
    (word,) = expectation.args[0].args
    return word.args if word.op == "matrix_mul" else (word,)


@rule()
def integrable_matrix(goal: Goal) -> Iterator[Goal]:
    (statement,) = goal.about("valid")
    require(statement.op == "is_equal" and statement.args[0] is statement.args[1], "not that a matrix is defined")
    term = statement.args[0]
    require(term.op == "matrix_expectation", "not an expectation")
    yield from (goal.then(has_value(part)) for part in term.args[1:] if part.op != "matrix")
    yield goal.then(defined(mean(size_of(term.args[0]))))


def front_and_last(term: Term, is_turned: bool) -> tuple[list[Term], Term]:
    """A trace is cyclic, so one that `is_turned` has its first factor joined to its last: x' A x ends in x x'."""
    *front, last = letters_of(term)
    require(front or not is_turned, "there is only one factor")
    return (front[1:], product(last, front[0])) if is_turned else (front, last)


def last_averaged(term: Term, is_apart: bool, is_turned: bool = False) -> Term:
    front, last = front_and_last(term, is_turned)
    given = () if is_apart else given_in(term)
    body = call("trace", product(*front, call("matrix_expectation", last, *given)))
    return body if is_known(body, given_in(term)) else average(body, given_in(term))


@rule("linearity and monotonicity of expectation")
def through_trace(goal: Goal, is_apart: bool, is_turned: bool = False) -> Iterator[Goal]:
    """The last factor is averaged by itself: the others are known or, if it `is_apart`, it is independent of them."""
    left, right = claimed(goal)
    (front, last), given = front_and_last(left, is_turned), given_in(left)
    require(right is last_averaged(left, is_apart, is_turned), "not the trace with its last factor averaged")
    if is_apart:
        require(are_independent(goal.context, [last], [*front, *given]), "the factors are not known to be independent")
    else:
        require(all(is_known(letter, given) for letter in front), "a factor is not a function of what is given")
    yield from (goal.then(has_value(part)) for part in given if part.op != "matrix")
    yield from (goal.then(defined(mean(body))) for body in (left.args[0], size_of(last)))


def gaussian_moment(term: Term, law: Term) -> Term:
    """The mean of trace(A x) or of x' A x, for a vector x with this law and a product A of constants."""
    require(term.op == "mean" and law.op == "law" and law.data == "MultivariateNormal", "not a Gaussian moment")
    (*front, vector), (centre, covariance) = letters_of(term), law.args
    is_quadratic = bool(front) and front[0] is transposed(vector)
    middle = front[1:] if is_quadratic else front
    require(not any(map(is_random, middle)), "not a form in one vector")
    if not is_quadratic:
        return call("trace", product(*middle, centre))
    return call("trace", product(*middle, covariance)) + call("trace", product(transposed(centre), *middle, centre))


@rule("the moments of a named law")
def gaussian_form(goal: Goal, law: Term) -> Iterator[Obligation]:
    left, right = claimed(goal)
    require(right is gaussian_moment(left, law), "not the value of the moment")
    yield from (goal.then(valid(has_law(letters_of(left)[-1], law))), goal.then(defined(right)))
    yield Cites("the moments of the MultivariateNormal distribution")
