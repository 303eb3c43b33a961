"""Random claims about random variables, judged by an evaluator on finite spaces that shares nothing with the kernel."""

import math
import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from symgeo import Claim
from symgeo.kernel.goals import check
from symgeo.kernel.verdicts import truth_goal
from symgeo.running.decide import decide
from symgeo.strategies.probability.normal_form import normal_forms
from symgeo.strategies.probability.steps import equation
from symgeo.strategies.prover import new_search
from symgeo.terms import unfold

PLAIN = {
    "add": lambda *parts: sum(parts),
    "mul": lambda *parts: math.prod(parts),
    "neg": operator.neg,
    "div": operator.truediv,
    "pow": operator.pow,
    "abs": abs,
    "max": max,
    "min": min,
    "exp": math.exp,
    "log": math.log,
    "indicator": int,
    "and": lambda *parts: all(parts),
    "either": lambda *parts: any(parts),
    "not": operator.not_,
    "integer": lambda value: value == int(value),
    "group": lambda *parts: parts,
}
SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
FOLDS = {"summation": sum, "product": math.prod, "range_max": max, "forall": all}


class Space:
    """`outcomes` has each mass with the values there, by name; a sequence is a function of its index."""

    def __init__(self, outcomes, numbers):
        self.outcomes, self.numbers = outcomes, numbers

    def value(self, term, at=None):
        op, args = term.op, term.args
        if op == "num":
            return term.data
        if op in ("var", "random_variable"):
            return (self.numbers if op == "var" else at)[term.data]
        if op == "apply":
            return at[args[0].data](self.value(args[1]))
        if op in FOLDS:
            span = range(int(self.value(args[2])), int(self.value(args[3])) + 1)
            spaces = (Space(self.outcomes, {**self.numbers, args[1].data: index}) for index in span)
            return FOLDS[op](space.value(args[0], at) for space in spaces)
        if op in SIGNS:
            gap = self.value(args[0], at) - self.value(args[1], at)
            return (0 if abs(gap) < 1e-9 else 1 if gap > 0 else -1) in SIGNS[op]
        if op in PLAIN:
            return PLAIN[op](*(self.value(arg, at) for arg in args))
        return getattr(self, op)(at, *args)

    def average(self, function, given=(), at=None):
        rows = [row for row in self.outcomes if all(self.value(g, row[1]) == self.value(g, at) for g in given)]
        return sum(mass * function(there) for mass, there in rows) / sum(mass for mass, _ in rows)

    def expectation(self, at, body, *given):
        return self.average(lambda there: self.value(body, there), given, at)

    mean = expectation

    def variance(self, at, body, *given):
        return self.average(lambda there: self.value(body, there) ** 2, given, at) - self.mean(at, body, *given) ** 2

    def covariance(self, at, x, y):
        joint = self.average(lambda there: self.value(x, there) * self.value(y, there))
        return joint - self.mean(at, x) * self.mean(at, y)

    def probability(self, at, event, *given):
        rows = [(mass, there) for mass, there in self.outcomes if all(self.value(g, there) for g in given)]
        return sum(mass for mass, there in rows if self.value(event, there)) / sum(mass for mass, _ in rows)

    def almost_surely(self, at, statement):
        return all(self.value(statement, there) for _, there in self.outcomes)

    def is_discrete(self, at, variable):
        return True

    def law(self, *parts):
        masses = Counter()
        for mass, there in self.outcomes:
            masses[tuple(self.value(part, there) for part in parts)] += mass
        return masses

    def entropy(self, at, own, given):
        joint, known = self.law(own, given), self.law(given)
        return -sum(mass * math.log(mass / known[key[1:]]) for key, mass in joint.items())

    def information(self, at, first, second, given):
        left, right, known = self.law(first, given), self.law(second, given), self.law(given)
        joint = self.law(first, second, given).items()
        return sum(p * math.log(p * known[c,] / (left[a, c] * right[b, c])) for (a, b, c), p in joint)

    def is_independent(self, at, *blocks):
        joint = self.law(*blocks)
        choices = product(*(self.law(block).items() for block in blocks))
        return all(joint[sum((key for key, _ in c), ())] == math.prod(mass for _, mass in c) for c in choices)


def masses(random, count):
    weights = [random.choice((1, 1, 2, 5)) for _ in range(count)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def table(random, names):
    rows = masses(random, random.choice((2, 3)))
    return [(mass, {name: Fraction(random.choice((-2, -1, 0, 1, 1, 3))) for name in names}) for mass in rows]


def joined(*tables):
    rows = product(*tables)
    return [(math.prod(m for m, _ in row), {k: v for _, part in row for k, v in part.items()}) for row in rows]


def dependent(random):
    return table(random, "XYZ")


def only_x_and_y_apart(random):
    rows = joined(table(random, "X"), table(random, "Y"))
    return [(mass, {**values, "Z": Fraction(random.randint(-1, 2))}) for mass, values in rows]


def x_apart(random):
    return joined(table(random, "X"), table(random, "YZ"))


def centred_given_y(random):
    rows = joined(table(random, "XYZ"), [(Fraction(1, 2), {"sign": sign}) for sign in (1, -1)])
    return [(mass, {**values, "X": values["X"] * values["sign"]}) for mass, values in rows]


def members(random, n, alike):
    first = table(random, "W")
    tables = [first if alike else table(random, "W") for _ in range(n)]
    rows = joined(*([(mass, {i + 1: values["W"]}) for mass, values in own] for i, own in enumerate(tables)))
    return [(mass, {"W": values.__getitem__}) for mass, values in rows]


DISCRETE = "discrete(X, Y, Z)"
SETTINGS = [
    ([DISCRETE], dependent),
    ([DISCRETE, "independent(X, Y)"], only_x_and_y_apart),
    ([DISCRETE, "independent(X, (Y, Z))"], x_apart),
    ([DISCRETE, "E[X | Y] == 0"], centred_given_y),
    ([DISCRETE, "-2 <= X <= 3"], dependent),
]
BOUNDED = "all(-2 <= W[i] <= 3, (i, 1, n))"
FAMILIES = [("iid(W[i], (i, 1, n))", True), ("independent(W[i], (i, 1, n))", False)]
OF_MEMBERS = ["W[1]", "W[2]", "W[n]", "sum(W[i], (i, 1, n))", "sum(i*W[i]^2, (i, 2, n))", "max(W[i], (i, 1, n))"]


def event(random, leaves):
    one, other = (f"{random.choice(leaves)} {random.choice(list(SIGNS))} {random.choice('01a')}" for _ in range(2))
    return random.choice([one, one, f"{one} and {other}", f"{one} or {other}", f"not {one}"])


def formula(random, leaves, depth):
    if not depth:
        return random.choice(leaves)
    u, v = formula(random, leaves, depth - 1), formula(random, leaves, random.randrange(depth))
    forms = [f"{u} + {v}", f"a*{u} - {v}", f"{u}*{v}", f"{u}*{v}", f"{u}^2", f"abs({u})", f"max({u}, {v})"]
    forms += [f"{u} - E[{v}]", f"{u}*indicator({event(random, leaves)})", f"exp({random.choice(leaves)}/4)*{v}"]
    forms += [f"E[{u} | Y]*{v}", f"E[{u} | Y, Z]", f"Var[{u} | Y]"] * ("Y" in leaves)
    return f"({random.choice(forms)})"


def quantity(random, leaves):
    u, v = formula(random, leaves, random.choice((0, 1, 1, 2))), formula(random, leaves, random.choice((0, 1)))
    forms = [f"E[{u}]", f"E[{u}]", f"Var[{v}]", f"Cov[{u}, {v}]", f"P({event(random, leaves)})", f"E[{u}]*E[{v}]"]
    return random.choice(forms)


def shannon(random):
    a, b, c = (random.choice(["X", "Y", "Z", "X", "Y", "X + Y", "X*Z", "abs(Y)"]) for _ in range(3))
    forms = [f"entropy({a})", f"entropy({a}, {b})", f"entropy({a} | {b})", f"information({a}, {b})"]
    return random.choice([*forms, f"information({a}, {b} | {c})", "0"])


def setting(random):
    """Conditions, the random quantities that they are about, and a maker of spaces that meet them."""
    numbers = {"a": Fraction(random.randint(-3, 3), 2), "n": random.choice((2, 3))}
    if random.random() < 0.3:
        family, alike = random.choice(FAMILIES)
        return [family, BOUNDED, "n >= 2"], OF_MEMBERS, lambda: Space(members(random, numbers["n"], alike), numbers)
    conditions, rows = random.choice(SETTINGS)
    return conditions, ["X", "Y", "Z"], lambda: Space(rows(random), numbers)


def at_witness(witness):
    """The space of a witness made of numbers and tables of single variables, and None for any other."""
    plain = Space([], {})
    if any(value.op not in ("num", "outcomes") for value in witness.values()):
        return None
    sources = {}
    for name, value in witness.items():
        if value.op == "outcomes":
            rows = sources.setdefault(value.data, [(plain.value(mass), {}) for mass in value.args[1::2]])
            for (_, values), entry in zip(rows, value.args[2::2], strict=True):
                values[name] = plain.value(entry)
    numbers = {name: value.data for name, value in witness.items() if value.op == "num"}
    return Space(joined([(1, numbers)], *sources.values()), numbers)


def check_normal_forms(seed):
    random = Random(seed)
    conditions, leaves, space = setting(random)
    claim = Claim("fuzz", f"{quantity(random, leaves)} == 0", where=conditions)
    context, written = truth_goal(claim).context, claim.statement.args[0]
    found = normal_forms(new_search(), context, [unfold(written)])
    for old, new, proof in found:
        check(equation(context, old, new), proof)
    for model in (space() for _ in range(4)):
        assert model.value(unfold(written)) == pytest.approx(model.value(written)), claim
        for old, new, _ in found:
            assert model.value(old) == pytest.approx(model.value(new), abs=1e-9), (claim, new)
    return len(found)


def check_verdict(seed):
    random = Random(seed)
    conditions, leaves, space = setting(random)
    is_shannon = "X" in leaves and random.random() < 0.4
    left, right = (shannon(random) if is_shannon else quantity(random, leaves) for _ in range(2))
    claim = Claim("fuzz", f"{left} {random.choice(['<=', '<=', '==', '<'])} {right}", where=conditions)
    verdict = decide(claim, {}, seconds=3, seed=0, depth=0)
    if verdict.outcome == "proved":
        assert all(space().value(claim.statement) for _ in range(60)), claim
    elif verdict.outcome == "refuted" and (model := at_witness(verdict.witness)):
        assert all(model.value(condition) for condition in claim.conditions), (claim, verdict)
        assert not model.value(claim.statement), (claim, verdict)
    return verdict.outcome


def test_normal_forms_keep_their_values():
    assert sum(map(check_normal_forms, range(12))) >= 6


@pytest.mark.slow
def test_many_normal_forms_keep_their_values():
    assert sum(map(check_normal_forms, range(12, 112))) >= 50


@pytest.mark.slow
def test_verdicts_agree_with_finite_spaces():
    outcomes = Counter(map(check_verdict, range(60)))
    assert outcomes["proved"] >= 5 and outcomes["refuted"] >= 20
