"""The rules and the verdicts about ranges, against an evaluator that shares nothing with the kernel but the terms."""

import math
import operator
import re
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from symgeo import Claim, InputError
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import Goal, evaluates, integer, obligations, valid
from symgeo.kernel.rules import finite_sums, induction, measures, ranges, series
from symgeo.running.decide import decide
from symgeo.terms import ONE, ZERO, Term, call, num, substitute, unfold, var

i, n, k, j = map(var, "inkj")
A = Term("function", (), "a")
COMPARE = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
FOLDS = {"summation": sum, "product": math.prod, "range_max": max, "range_min": min, "forall": all}
PLAIN = {"add": lambda *x: sum(x), "mul": lambda *x: math.prod(x), "neg": operator.neg, "div": operator.truediv,
         "pow": operator.pow, "abs": abs, "max": max, "min": min, "and": lambda *x: all(x),
         "integer": lambda x: x == int(x)} | {op: getattr(operator, name) for op, name in COMPARE.items()}  # fmt: skip
UNDEFINED = (ZeroDivisionError, ValueError)


def value(term, at):
    """Exact. Raises one of UNDEFINED where the term has no value."""
    op, args = term.op, term.args
    if op in ("num", "var", "function"):
        return term.data if op == "num" else at[term]
    if op == "listed":
        return lambda index: value(args[min(max(int(index) - term.data, 0), len(args) - 1)], at)
    if op == "lambda":
        return lambda index: value(args[0], at | {args[1]: index})
    if op == "apply":
        return value(args[0], at)(value(args[1], at))
    if op not in FOLDS:
        return PLAIN[op](*(value(arg, at) for arg in args))
    first, last = (value(end, at) for end in args[2:])
    if first != int(first) or last != int(last) or (last < first - 1 and op != "forall"):
        raise ValueError
    found = FOLDS[op]([value(args[0], at | {args[1]: Fraction(x)}) for x in range(int(first), int(last) + 1)])
    return found if op == "forall" else Fraction(found)


def attempt(term, at):
    with suppress(*UNDEFINED):
        return value(term, at)
    return None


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


# Each is true, and most changes make it false.
SEEDS = [
    ("sum(a[i], (i, 1, n))^2 <= 1*n*sum(a[i]^2, (i, 1, n))", ["n >= 0"]),
    ("product(1 - a[i], (i, 1, n)) >= 1 - sum(a[i], (i, 1, n))", ["n >= 0", "all(0 <= a[i] <= 1, (i, 1, n))"]),
    ("min(a[i], (i, 1, n)) <= sum(a[i], (i, 1, n))/n + 0", ["n >= 1"]),
    ("max(a[i] + 1, (i, 1, n)) >= a[1] + 1", ["n >= 1"]),
    ("a[n] <= a[0] + 1*n", ["n >= 0", "all(a[i + 1] <= a[i] + 1, (i, 0, n - 1))"]),
    ("sum(a[i]*(1 - a[i]), (i, 1, n)) <= 1 - 1/n", ["n >= 1", "sum(a[i], (i, 1, n)) == 1"]),
    ("sum(1/a[i], (i, 1, n))*sum(a[i], (i, 1, n)) >= n^2", ["n >= 1", "all(a[i] > 0, (i, 1, n))"]),
    ("all(a[i] >= 0, (i, 0, n))", ["n >= 0", "a[0] >= 0", "all(a[i + 1] >= 2*a[i], (i, 0, n - 1))"]),
]
CHANGES = {"0": ["1", "-1"], "1": ["0", "2"], "2": ["1", "3"], "<=": ["<", ">="], ">=": [">", "<="], ">": [">="],
           "min": ["max"], "max": ["min"], "sum": ["product"], "product": ["sum"], "==": ["<="]}  # fmt: skip


def mutant(random):
    statement, where = random.choice(SEEDS)
    text = ";".join([statement, *where])
    spot = random.choice(list(re.finditer("|".join(CHANGES), text)))
    statement, *where = (text[: spot.start()] + random.choice(CHANGES[spot[0]]) + text[spot.end() :]).split(";")
    return Claim("mutant", statement, where=where)


def is_counterexample(claim, at):
    in_domain = all(attempt(unfold(condition), at) for condition in claim.conditions)
    return in_domain and not attempt(unfold(claim.statement), at)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 7))])
def test_no_verdict_on_a_changed_theorem_is_wrong(seed):
    random, outcomes = Random(seed), []
    for claim in (mutant(random) for _ in range(6)):
        with suppress(InputError):
            found = decide(claim, {}, seconds=120, seed=0, depth=1)
            outcomes.append(found.outcome)
            if found.outcome == "refuted":
                at = {symbol: value(unfold(found.witness[symbol.data]), {}) for symbol in claim.symbols}
                assert is_counterexample(claim, at), claim
            for size, _ in product(range(-1, 5), range(60)) if found.outcome == "proved" else ():
                entries = [Fraction(random.choice([-2, 0, 0, 1, 1, 2, 2, 4, 6]), 2) for _ in range(7)]
                assert not is_counterexample(claim, {n: Fraction(size), A: table(entries)}), claim
    assert "refuted" in outcomes
