"""Random formula text, domains and points, from a `Random` or as strategies of Hypothesis."""

import os
from fractions import Fraction
from functools import reduce
from itertools import product

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from oracle import Undefined, Unsure, holds, is_defined

from symgeo.kernel.functions import FUNCTIONS
from symgeo.terms import OPERATORS, Sort

# SYMGEO_FUZZ=100 runs a hundred times as many examples.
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
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
LEAVES = words("x x x y y n 0 1 2 3 (1/2) (-1) (3/2) pi E (1-x) (x+1) (x-y) (2*x) (pi*x) (x*y)")
EXPONENTS = words("2 3 (-1) (-2) (1/2) (1/3) (3/2) (-1/2) (2/3) 0 n (n+1) y x 0.001")
CONNECTIVES = ["({}) and ({})", "({}) or ({})", "implies({}, {})", "not ({} and {})", "not ({} or {})"]


def a_condition(random, leaves=1):
    count = random.randint(1, 3)
    parts = [
        f"{an_expression(random, leaves)} {random.choice(RELATIONS)} {random.choice(LEAVES)}" for _ in range(count)
    ]
    return reduce(lambda first, second: random.choice(CONNECTIVES).format(f"({first})", second), parts)


def _a_rare_form(random):
    """A function of a whole order, or a value that depends on a condition."""
    match random.randrange(4):
        case 0:
            return f"{random.choice(OF_AN_ORDER)}({random.randrange(3)}, {{}})"
        case 1:
            return f"Piecewise(({{}}, {a_condition(random)}), ({{}}, True))"
        case 2:
            return f"Piecewise(({{}}, {a_condition(random)}))"
    return f"indicator({a_condition(random)})"


def an_expression(random, size):
    if size <= 1:
        return random.choice(LEAVES)
    forms = [f"({{}} {random.choice(signs)} {{}})" for signs in ("+-*/", "+-*")]
    forms += [f"{random.choice(names)}({{}})" for names in (COMMON, COMMON + RARE)]
    forms += [f"({{}})**{random.choice(EXPONENTS)}", f"{random.choice(['min', 'max', *BINARY])}({{}}, {{}})", ""]
    form = random.choice(forms) or _a_rare_form(random)
    first = random.randrange(1, size) if form.count("{}") == 2 else size - 1
    return form.format(*(an_expression(random, part) for part in (first, size - first)[: form.count("{}")]))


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


def a_domain(random):
    conditions = [random.choice(_RANGES).format("x"), random.choice(_RANGES).format("y"), random.choice(_LINKS)]
    return [condition for condition in conditions if random.random() < 0.5]


expressions = st.builds(an_expression, st.randoms(), st.integers(1, 7))
domains = st.builds(a_domain, st.randoms())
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
