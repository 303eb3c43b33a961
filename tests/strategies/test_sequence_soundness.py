"""The rules about ranges, against an evaluator that shares nothing with the kernel but the terms."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from fuzzing.meaning import Point, truth

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, evaluates, integer, obligations, valid
from symgeo.kernel.rules import finite_sums, induction, measures, ranges, series
from symgeo.terms import ONE, ZERO, Term, call, num, substitute, var

i, n, k, j = map(var, "inkj")
A = Term("function", (), "a")


def attempt(term, at):
    """None where the term has no value."""
    return truth(term, Point({symbol.data: entry for symbol, entry in at.items()}))


def holds(proposition, at):
    op, args = proposition.op, proposition.args
    if op in ("valid", "defined"):
        return attempt(args[0], at) is True if op == "valid" else attempt(args[0], at) is not None
    if op == "evaluates":
        return attempt(args[1], at) in (None, attempt(args[0], at))
    return attempt(proposition, at) is not False


def table(entries):
    return lambda index: entries[int(index) % len(entries)]


def fails_somewhere(goal, known):
    """At the known values, and at any small whole values of the variables that a rule has added."""
    names = sorted((goal.context.free | goal.proposition.free) - known.keys(), key=str)
    for numbers in product(map(Fraction, range(-3, 7)), repeat=len(names)):
        at = known | dict(zip(names, numbers, strict=True))
        if all(attempt(fact, at) for fact in goal.context.facts) and not holds(goal.proposition, at):
            return True
    return False


def a(index):
    return Term("apply", (A, index), "index")


def any_fold(random, ops=tuple(ranges.FOLDS), last=None):
    body = random.choice([a(i), a(i) + i, a(i + 1) - a(i), 1 / a(i), a(i) * n, i - 1, (i + 1) / i])
    return Term(random.choice(ops), (body, i, random.choice([ZERO, ONE, k]), last or random.choice([n, n - 1, n + 1])))


def a_split(random):
    fold = any_fold(random)
    places = [ZERO, ONE, k, k - 1, n, n - 1, n / 2]
    cuts = (random.choice([fold.args[2] - 1] * 5 + places), *random.sample(places, random.randrange(3)), fold.args[3])
    return ranges.split, valid(call("==", fold, ranges.pieces(fold, cuts))), (cuts,)


def an_extreme(random):
    fold = any_fold(random, tuple(ranges.EXTREMES))
    relation = call(random.choice(["<=", ">=", ">"]), fold, random.choice([a(k), a(n), ZERO]))
    return ranges.attained, valid(relation), (fold, random.choice([j, j, k]))


def an_induction(random):
    side = random.choice([any_fold(random, last=j), a(j), j])
    relation = call(random.choice(["<=", ">=", "!="]), side, random.choice([ZERO, j, n, a(k)]))
    return induction.induct, valid(Term("forall", (relation, j, random.choice([ZERO, ONE, k]), n))), ()


def a_telescoping(random):
    primitive, op = random.choice([a(i), i, a(i) - i]), random.choice(["summation", "product"])
    later = substitute(primitive, {i: i + random.choice([1, 1, 1, 2])})
    fold = Term(op, (later / primitive if op == "product" else later - primitive, i, *any_fold(random).args[2:]))
    total = series.Sum.of(Context(), Term("summation", fold.args))
    return series.telescope, evaluates(fold, series.telescoped(total, primitive, op)), (primitive,)


def a_writing_out(random):
    fold = substitute(any_fold(random), {k: num(random.randrange(4)), n: num(random.randrange(4))})
    return measures.write_out, valid(call(random.choice(["<=", ">="]), fold, a(ONE))), ()


def a_generalisation(random):
    terms = [a(k), a(n), a(n + 1 - 1), a(2 * (k + 1)), a(2 * k + 2), a(k + 2)]
    left, right = random.sample(terms, 2)
    return finite_sums.generalise, call("<=", left, right), ((left, right),)


@pytest.mark.parametrize("make", [a_split, an_extreme, an_induction, a_telescoping, a_writing_out, a_generalisation])
def test_a_rule_leaves_a_false_goal_wherever_its_own_is_false(make):
    random, context, false = Random(0), Context.of([integer(n), integer(k)]), 0
    for _ in range(250):
        with suppress(Rejected):
            rule, proposition, args = make(random)
            left = [item for item in obligations(rule, Goal(context, proposition), args) if isinstance(item, Goal)]
            entries = [Fraction(random.randint(-2, 3)) for _ in range(7)]
            at = {n: Fraction(random.randint(-1, 4)), k: Fraction(random.randint(0, 3)), A: table(entries)}
            if not holds(proposition, at):
                false += 1
                assert any(fails_somewhere(goal, at) for goal in left), (proposition, args, at, entries)
    assert false > 20
