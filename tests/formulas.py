"""Hypothesis strategies for formula text, domains and points."""

import os
from fractions import Fraction
from functools import reduce
from itertools import product

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from oracle import Undefined, Unsure, holds, is_defined

from symgeo.kernel.functions import FUNCTIONS
from symgeo.terms import OPERATORS, Sort

# SYMGEO_FUZZ=100 runs a hundred times as many examples, and different ones each time.
FUZZ = int(os.environ.get("SYMGEO_FUZZ", "1"))


def fuzzing(examples):
    return settings(
        max_examples=examples * FUZZ,
        derandomize=FUZZ == 1,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
    )


def words(text):
    return text.split()


COMMON = words("exp log sqrt abs sin cos atan")
ARITIES = {name: len(OPERATORS[name].takes) for name, row in OPERATORS.items() if row.gives is Sort.NUMBER}
_CALLED = [name for name in ARITIES if name in FUNCTIONS or (OPERATORS[name].unfolds and not OPERATORS[name].binds)]
# Every function of the table that formula text can call with numbers.
NAMED = [name for name in _CALLED if OPERATORS[name].spellings and set(OPERATORS[name].takes) <= {Sort.NUMBER}]
RARE = [OPERATORS[name].spellings[0] for name in NAMED if ARITIES[name] == 1]
OF_AN_ORDER = words("polygamma polylog lowergamma uppergamma besseli besselj besselk")
BINARY = [OPERATORS[name].spellings[0] for name in NAMED if ARITIES[name] == 2 and name not in OF_AN_ORDER]
RELATIONS = st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
LEAVES = st.sampled_from(words("x x x y y n 0 1 2 3 (1/2) (-1) (3/2) pi E (1-x) (x+1) (x-y) (2*x) (pi*x) (x*y)"))
EXPONENTS = st.sampled_from(words("2 3 (-1) (-2) (1/2) (1/3) (3/2) (-1/2) (2/3) 0 n (n+1) y x 0.001"))


@st.composite
def conditions_on(draw, sides):
    relations = [f"{draw(sides)} {draw(RELATIONS)} {draw(LEAVES)}" for _ in range(draw(st.integers(1, 3)))]
    joined = st.sampled_from(["({}) and ({})", "({}) or ({})", "implies({}, {})", "not ({} and {})", "not ({} or {})"])
    return reduce(lambda first, second: draw(joined).format(f"({first})", second), relations)


@st.composite
def _rarely(draw, parts):
    """A function of a whole order, or a value that depends on a condition."""
    match draw(st.integers(0, 3)):
        case 0:
            return f"{draw(st.sampled_from(OF_AN_ORDER))}({draw(st.integers(0, 2))}, {draw(parts)})"
        case 1:
            return f"Piecewise(({draw(parts)}, {draw(conditions_on(LEAVES))}), ({draw(parts)}, True))"
        case 2:
            return f"Piecewise(({draw(parts)}, {draw(conditions_on(LEAVES))}))"
    return f"indicator({draw(conditions_on(LEAVES))})"


def _grown(parts):
    return st.one_of(
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts),
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*"), parts),
        st.builds("{}({})".format, st.sampled_from(COMMON), parts),
        st.builds("{}({})".format, st.sampled_from(COMMON + RARE), parts),
        st.builds("({})**{}".format, parts, EXPONENTS),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max", *BINARY]), parts, parts),
        _rarely(parts),
    )


expressions = st.recursive(LEAVES, _grown, max_leaves=6)
_RANGES = ["{0} > 0", "{0} >= 0", "{0} < 0", "0 < {0} < 1", "0 <= {0} <= 1", "-1 <= {0} <= 1", "{0} > 1", "{0} != 0"]
_RANGES += ["1/2 <= {0} < 3", "-2 < {0} <= -1/2", "{0}**2 <= 4", "0 < {0} < pi"]
_LINKS = [
    "x < y",
    "x >= y",
    "x*y > 0",
    "x + y == 1",
    "x**2 + y**2 <= 1",
    "sqrt(x) < y",
    "n >= 1",
    "n > x",
    "log(x) > 0",
    "x < 0 or y > 1",
    "implies(x > 0, y > x)",
]
domains = st.tuples(
    *(st.none() | st.sampled_from([condition.format(name) for condition in _RANGES]) for name in "xy"),
    st.none() | st.sampled_from(_LINKS),
).map(lambda conditions: [condition for condition in conditions if condition])

VALUES = [Fraction(text) for text in words("0 1 -1 1/2 -1/2 2 -3/2 1/3 2/3 7/5 -1/7 5/2 1/1000 999/1000 -4 11")]
WHOLES = [Fraction(n) for n in (1, 0, 2, -1, -2, 5)]


def points(facts, *terms, stride=1):
    """The points of a grid at which the facts surely hold."""
    names = sorted({symbol.data for term in (*facts, *terms) for symbol in term.free})
    grid = list(product(*(WHOLES if name == "n" else VALUES for name in names)))
    for values in grid[:: stride if len(grid) > 100 else 1]:
        point = dict(zip(names, values, strict=True))
        try:
            if all(holds(fact, point) and is_defined(fact, point) for fact in facts):
                yield point
        except (Undefined, Unsure):
            continue
