"""Random claims about sequences, vectors, unknown functions and random variables."""

import re

from formulas import words

from fuzzing.of_numbers import RELATIONS, bounded


def claim(*parts):
    return "; ".join(filter(None, parts))


def _compared(random, kinds, fill):
    kind = random.choice(kinds)
    left, first, second = (fill(random.choice(kind)) for _ in range(3))
    right = random.choice([first, f"{first} + {second}", f"2*({first})", f"{first} - ({second})", "0"])
    return f"{left} {random.choice(['<=', '<=', '>=', '==', '<'])} {right}"


ENTRIES = [
    "a[i]",
    "a[i]",
    "b[i]",
    "a[i]^2",
    "a[i]*b[i]",
    "abs(a[i])",
    "a[i + 1] - a[i]",
    "1/a[i]",
    "a[i] + 1",
    "i*a[i]",
]
FOLDS = ["sum({})", "sum({})", "sum({})/n", "max({})", "min({})", "product({})", "abs(sum({}))", "a[n]", "a[1]", "n"]
OF_ENTRIES = ["a[i] >= 0", "a[i] > 0", "0 <= a[i] <= 1", "a[i] <= b[i]", "a[i + 1] <= a[i]", "a[i + 1] == a[i]/2"]
RANGES = ["1, n", "1, n", "1, n", "0, n", "1, n - 1", "2, n"]


def sequences(random):
    def fill(form):
        return form.format(f"{random.choice(ENTRIES)}, (i, {random.choice(RANGES)})")

    known = [f"all({random.choice(OF_ENTRIES)}, (i, {random.choice(RANGES)}))" for _ in range(random.randint(0, 2))]
    return claim(_compared(random, [FOLDS], fill), f"n >= {random.choice('0112')}", *known)


VECTORS = ["x", "y", "x + y", "x - y", "x - 2*y", "A*x", "B*y"]
MATRICES = ["A", "A", "B", "A + B", "A*B", "B*A", "A.T", "B*B.T", "inv(A)", "A + eye(d)", "x*x.T", "A*A", "B*A*B.T"]
OF_MATRICES = [
    ["norm({v})^2", "dot({v}, {w})", "norm({v})*norm({w})", "dot({v}, ({m})*({v}))", "eigmax(A)*norm({v})^2"],
    ["norm({v})", "norm({v}, 1)", "norm({v}, oo)", "norm({m}, 2)*norm({v})", "x[1]"],
    ["eigmin({m})", "eigmax({m})", "trace({m})", "norm({m}, 2)", 'norm({m}, "fro")', "det({m})", "A[1, 1]"],
    ["{m}", "({m}).T", "inv({m})", "({m})*({n})", "diff(trace({m}), A)"],
]
KNOWN_OF_MATRICES = words("psd(A) pd(A) pd(A) psd(B) symmetric(A) symmetric(B) orthogonal(B) invertible(A) A<=B")


def matrices(random):
    def fill(form):
        (v, w), (m, n) = random.choices(VECTORS, k=2), random.choices(MATRICES, k=2)
        return form.format(v=v, w=w, m=m, n=n)

    known = random.sample(KNOWN_OF_MATRICES, random.randint(0, 2))
    return claim(_compared(random, OF_MATRICES, fill), "x, y in R^d", "A, B in R^(d, d)", *known)


PROPERTIES = words("convex(f) convex(f) concave(f) smooth(f,2) smooth(f,L) lipschitz(f,1) strongly_convex(f,1)")
OF_FIELDS = ["f({v}) - f({w})", "dot(grad(f, {v}), {v} - ({w}))", "norm({v} - ({w}))^2", "norm(grad(f, {v}))^2/2"]
OF_FUNCTIONS = ["f({v}) - f({w})", "f({v})", "(f({v}) + f({w}))/2", "abs({v} - ({w}))", "grad(f, {v})*({v} - ({w}))"]


def unknown_functions(random):
    is_scalar = random.random() < 0.5
    points = ["x", "y", "x", "y", "(x + y)/2", "x - grad(f, x)/2"]

    def fill(form):
        v, w = random.sample(points, 2)
        return form.format(v=v, w=w)

    known = random.sample(PROPERTIES + ["increasing(f)"] * is_scalar, random.randint(1, 2))
    domain = random.choice(["", "x <= y"]) if is_scalar else "x, y in R^d"
    return claim(_compared(random, [OF_FUNCTIONS if is_scalar else OF_FIELDS], fill), domain, *known)


DISCRETE = "discrete(X, Y, Z)"
JOINT = ["", "independent(X, Y)", "independent(X, (Y, Z))", "E[X] == 0", "-2 <= X <= 3", "X <= Y", "X >= 0"]
FAMILIES = ["iid(W[i], (i, 1, n))", "independent(W[i], (i, 1, n))", "all(random(W[i]), (i, 1, n))"]
OF_MEMBERS = ["W[1]", "W[2]", "W[n]", "sum(W[i], (i, 1, n))", "sum(i*W[i]^2, (i, 2, n))", "max(W[i], (i, 1, n))"]
NAMED_LAWS = words("""Normal(a,1) Normal(0,a) Uniform(0,a) Uniform(-1,1) Exponential(a) Laplace(0,a) Gamma(a,2)
Beta(a,2) ChiSquared(2) LogNormal(0,1) Pareto(1,a) Bernoulli(a) Rademacher() Binomial(3,a) Poisson(a) Geometric(a)""")
OF_ONE = words("X X^2 X^3 1/X log(X) exp(X) exp(a*X) exp(-X^2) abs(X) sqrt(X) max(X,1) X^a 1/(1+X) X*indicator(X>a)")


def an_event(random, leaves):
    one, other = (f"{random.choice(leaves)} {random.choice([*RELATIONS, '!='])} {random.choice('01a')}" for _ in "12")
    return random.choice([one, one, f"{one} and {other}", f"{one} or {other}", f"not {one}"])


def a_random_formula(random, leaves, depth):
    if not depth:
        return random.choice(leaves)
    u, v = a_random_formula(random, leaves, depth - 1), a_random_formula(random, leaves, random.randrange(depth))
    forms = [f"{u} + {v}", f"a*{u} - {v}", f"{u}*{v}", f"{u}*{v}", f"{u}^2", f"abs({u})", f"max({u}, {v})"]
    forms += [f"{u} - E[{v}]", f"{u}*indicator({an_event(random, leaves)})", f"exp({random.choice(leaves)}/4)*{v}"]
    forms += [f"E[{u} | Y]*{v}", f"E[{u} | Y, Z]", f"Var[{u} | Y]"] * ("Y" in leaves)
    return f"({random.choice(forms)})"


def a_quantity(random, leaves):
    u, v = (a_random_formula(random, leaves, random.choice(depths)) for depths in ((0, 1, 1, 2), (0, 1)))
    event, given = an_event(random, leaves), an_event(random, leaves)
    forms = [f"E[{u}]", f"E[{u}]", f"Var[{v}]", f"Cov[{u}, {v}]", f"P({event})", f"E[{u}]*E[{v}]"]
    return random.choice([*forms, f"P({event} | {given})"])


def a_setting(random):
    """Conditions, and the random quantities that they are about."""
    if random.random() < 0.3:
        return [random.choice(FAMILIES), "all(-2 <= W[i] <= 3, (i, 1, n))", "n >= 2"], OF_MEMBERS
    return list(filter(None, [DISCRETE, random.choice(JOINT)])), ["X", "Y", "Z"]


def probability(random):
    if random.random() < 0.4:
        body = random.choice(OF_ONE)
        quantity = random.choice([f"E[{body}]", f"E[{body}]", f"Var[{body}]", f"P({an_event(random, ['X', body])})"])
        return bounded(random, quantity, f"X ~ {random.choice(NAMED_LAWS)}")
    conditions, leaves = a_setting(random)
    right = random.choice([a_quantity(random, leaves), a_quantity(random, leaves), "0", "1"])
    statement = f"{a_quantity(random, leaves)} {random.choice(RELATIONS)} {right}"
    premise, event = an_event(random, leaves), an_event(random, leaves)
    forms = [statement] * 4 + [f"implies({premise}, {statement})", f"implies({premise}, {event})"]
    return claim(random.choice(forms), *conditions)


SHANNON = ["entropy({})", "entropy({}, {})", "entropy({} | {})", "information({}, {})", "information({}, {} | {})"]


def information(random):
    def fill(form):
        return form.format(*random.choices(["X", "Y", "Z", "X", "Y", "X + Y", "X*Z", "abs(Y)"], k=3))

    if random.random() < 0.25:
        first, second = random.choices(NAMED_LAWS, k=2)
        other = random.choice([second, re.sub(r"\ba\b", "1/2", first)])
        return bounded(random, random.choice([f"KL({first}, {other})", f"entropy({first})"]))
    return claim(_compared(random, [SHANNON], fill), DISCRETE, random.choice(JOINT[:3]))
