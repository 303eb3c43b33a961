"""Random claims about numbers: scalars, sums, integrals, limits, derivatives and optima."""

import re
from fractions import Fraction

from formulas import a_condition, a_domain, an_expression, words
from oracle import COMPARISONS, gap_sign

# Laws that hold only under side conditions, so that many claims are nearly true.
LAWS = [
    "log({0}*{1}) == log({0}) + log({1})",
    "sqrt({0}*{1}) == sqrt({0})*sqrt({1})",
    "sqrt({0}**2) == {0}",
    "exp(log({0})) == {0}",
    "({0}**2)**{1} == {0}**(2*{1})",
    "{0}**({1} + 1) == {0}*{0}**{1}",
    "{0}*{1}/{1} == {0}",
    "asin(sin({0})) == {0}",
    "atan(tan({0})) == {0}",
    "acos(cos({0})) == abs({0})",
    "cos(asin({0})) == sqrt(1 - {0}**2)",
    "acosh(cosh({0})) == {0}",
    "LambertW({0}*exp({0})) == {0}",
    "gamma({0} + 1) == {0}*gamma({0})",
    "floor({0} + {1}) == floor({0}) + floor({1})",
    "log(1 + {0}) < {0}",
    "exp({0}) >= 1 + {0} + {0}**2/2",
    "sin({0}) <= {0}",
    "{0} + 1/{0} >= 2",
    "{0}**2 + {1}**2 > 2*{0}*{1}",
    "abs({0} + {1}) >= abs({0})",
    "{0}*log({0}) >= {0} - 1",
    "atan({0}) <= {0}",
    "sign({0})*{0} > 0",
    "ceiling({0}) == floor({0}) + 1",
    "floor(2*{0}) == 2*floor({0})",
    "xlogy({0}, {1}) == {0}*log({1})",
    "{0}*sinc({0}) == sin({0})",
    "indicator({0} >= {1}) <= {0}/{1}",
    "beta({0}, 1) == 1/{0}",
    "uppergamma(1, {0}) <= 1",
    "zeta({0}) > 1",
    "loggamma({0}) > {0}*log({0}) - {0}",
    "implies({0}**2 > {1}**2, {0} > {1})",
    "{0} <= 0 or log({0}) < {1}",
]
RELATIONS = ["<", "<=", ">", ">=", "=="]


def with_domain(random, statement):
    conditions = [statement, *a_domain(random)]
    return "; ".join(conditions + ["n in Integers"] * any(re.search(r"\bn\b", part) for part in conditions))


def scalars(random):
    small = [f"({an_expression(random, random.randint(1, 3))})" for _ in range(2)]
    relation = f"{an_expression(random, random.randint(2, 6))} {random.choice(RELATIONS)} {small[0]}"
    law = random.choice(LAWS).format(*small)
    return with_domain(random, random.choice([relation, relation, law, law, a_condition(random, 2)]))


def derivatives(random):
    body, order = an_expression(random, random.randint(2, 4)), random.choice(["", "", ", 2"])
    slope = f"diff({body}, x{order}{random.choice(['', '', ', at=0', ', at=1', ', at=y'])})"
    other = random.choice([f"{slope} - 1", "0", "1", f"diff({body} + x, x{order}) - 1"])
    return with_domain(random, f"{slope} {random.choice(RELATIONS)} {other}")


PARAMETER_RANGES = [
    "",
    "a > 0",
    "a >= 0",
    "a > 1",
    "a >= 1",
    "0 < a < 1",
    "-1 <= a <= 1",
    "-1 < a < 1",
    "a < 0",
    "a > -1",
]


def bounded(random, quantity, *conditions):
    """A claim that is true where the quantity is defined, or that compares it with a number."""
    other = random.choice(
        [f"> {quantity} - 1", f"{random.choice(RELATIONS)} {random.choice(words('0 0 1 2 -1 1/2 a'))}"]
    )
    statement = f"{quantity} {other}"
    domain = random.choice(PARAMETER_RANGES) if re.search(r"\ba\b", statement) else ""
    return "; ".join(filter(None, [statement, domain, *conditions]))


def a_product(random, factors):
    return "*".join(f"({factor})" for factor in random.sample(factors, random.choice((1, 2, 2, 3))))


SUMMANDS = words("""k k^2 1/k 1/k^2 1/(k+1) 1/(k+a) 1/(k-2) 1/sqrt(k) k^a k^(-a) a^k (-1)^k 2^(-k) exp(-a*k) 1/k! log(k)
1/(2*k+1) 1/(k*(k+1)) sin(k) cos(a*k) cos(pi*k) (1+1/k) (1-a/k) binomial(2*k,k)/4^k 1/log(k+1) abs(k-2) floor(k/2)""")
PRIMITIVES = words("k k^2 1/k 1/(k+a) a^k (-1)^k log(k) k! sqrt(k) 2^(-k) sin(k) k^a 1/(k-2) atan(k) binomial(n,k)")


def sums(random):
    first, size = random.choice("0112"), ["n in Integers", f"n >= {random.choice(['-1', '0', '1', '2'])}"]
    if random.random() < 0.6:
        last, kind = random.choice(["oo", "oo", "n", "n - 1", "3"]), random.choice(["sum"] * 4 + ["product"])
        return bounded(random, f"{kind}({a_product(random, SUMMANDS)}, (k, {first}, {last}))", *size * ("n" in last))
    primitive = a_product(random, PRIMITIVES)
    here, later, start, end = (re.sub(r"\bk\b", f"({at})", primitive) for at in ("k", "k + 1", first, "n + 1"))
    kind, sign = random.choice([("sum", "-"), ("sum", "-"), ("product", "/")])
    statement = f"{kind}(({later}) {sign} ({here}), (k, {first}, n)) == ({end}) {sign} ({start})"
    return "; ".join(filter(None, [statement, random.choice(PARAMETER_RANGES), *size]))


INTEGRANDS = words("""x x^2 1/x 1/x^2 sqrt(x) 1/sqrt(x) x^a x^(a-1) (1-x)^a 1/(1+x) 1/(1+x^2) 1/(x-a) 1/(a+x^2) exp(-x)
exp(-a*x) exp(-x^2) exp(-a*x^2) log(x) log(1-x) sin(x) cos(a*x) tan(x) abs(x-a) sign(x) floor(x) atan(x) 1/(2+cos(x))
1/sqrt(1-x^2) indicator(x<a) max(x,a) 1/(exp(x)-1) 1/cosh(x)""")
ENDS = [
    "0, 1",
    "0, 1",
    "0, oo",
    "0, oo",
    "1, oo",
    "-oo, oo",
    "-1, 1",
    "0, a",
    "a, 1",
    "1, 0",
    "0, pi",
    "a, oo",
    "-oo, 0",
]


def integrals(random):
    if random.random() < 0.7:
        return bounded(random, f"integrate({a_product(random, INTEGRANDS)}, (x, {random.choice(ENDS)}))")
    primitive, (low, high) = a_product(random, INTEGRANDS), random.sample(["0", "1", "-1", "a", "2", "1/2", "pi"], 2)
    start, end = (re.sub(r"\bx\b", f"({at})", primitive) for at in (low, high))
    statement = f"integrate(diff({primitive}, x), (x, {low}, {high})) == {end} - {start}"
    return "; ".join(filter(None, [statement, random.choice(PARAMETER_RANGES)]))


TENDING = words("""x 1/x 1/x^2 sqrt(x) x^a x^(-a) a^x log(x) log(1+x) exp(-x) exp(-1/x) exp(a*x)-1 sin(x) 1-cos(x)
atan(1/x) sin(1/x) abs(x) sign(x) floor(x) (1+a/x)^x (1+x)^(1/x) x^x gamma(x) 1/(x+a) tanh(a*x) max(x,a)
sqrt(x^2+a)-x erfc(x)""")


def limits(random):
    if random.random() < 0.7:
        place = random.choice(["0", '0, "-"', '0, "+-"', "oo", "oo", "-oo", "1", "a"])
        return bounded(random, f"limit({a_product(random, TENDING)}, x, {place})")
    f, g, h = (a_product(random, TENDING) for _ in range(3))
    order = f"{random.choice(['==', '<=', '>='])} {random.choice([f'{g} + ', ''])}{random.choice('Oo')}({h})"
    statement = f"{f} {random.choice([order, order, f'~ {g}'])}; x -> {random.choice(['0', '0+', 'oo'])}"
    return "; ".join(filter(None, [statement, random.choice(PARAMETER_RANGES)]))


def _powers_and_logarithms(random):
    """A sum of c * x**a * log(x)**b, by (a, b). Its order at oo is the largest (a, b) that does not cancel."""
    return {_a_growth(random): random.choice([-2, -1, 1, 2]) for _ in range(random.randint(1, 3))}


def _a_growth(random):
    return Fraction(random.randint(-2, 2), 2), random.randint(-1, 1)


def orders(random):
    """A claim and its truth."""
    f, g, scale = _powers_and_logarithms(random), _powers_and_logarithms(random), _a_growth(random)
    relation, kind = random.choice(["==", "<=", ">=", "~", "oo"]), random.choice("Oo")
    variable, point, approach = random.choice([("(1/x)", "0", "0+"), ("x", "oo", "oo")])

    def written(summands):
        return " + ".join(f"({c})*{variable}^({a})*log({variable})^({b})" for (a, b), c in summands.items())

    gap = {growth: f.get(growth, 0) - g.get(growth, 0) for growth in f | g}
    lead = max((growth for growth in gap if gap[growth]), default=None)
    if relation == "oo":
        return f"limit({written(f)}, x, {point}) == oo", max(f) > (0, 0) and f[max(f)] > 0
    if relation == "~":
        return f"{written(f)} ~ {written(g)}; x -> {approach}", lead is None or lead < max(g)
    is_small = lead is None or lead < scale or (lead == scale and kind == "O")
    is_true = is_small or (relation != "==" and (gap[lead] < 0) == (relation == "<="))
    return f"{written(f)} {relation} {written(g)} + {kind}({written({scale: 1})}); x -> {approach}", is_true


def _an_objective(random):
    """A formula with whole or half-whole optimal points on each range, and the same as a function."""
    a, b, c = (random.randint(-2, 2) for _ in range(3))
    if random.random() < 0.5:
        return f"({a})*abs(x - ({b})) + ({c})*x", lambda x: a * abs(x - b) + c * x
    a = (a > 0) - (a < 0)
    return f"({a})*x^2 + ({b})*x + ({c})*indicator(x > 0)", lambda x: a * x**2 + b * x + c * (x > 0)


def optima(random):
    """A claim and its truth."""
    (formula, function), kind = _an_objective(random), random.choice(["sup", "inf", "argmax", "argmin"])
    lo, hi, above, below = random.randint(-2, 0), random.randint(1, 2), *random.choices(["<", "<="], k=2)
    side, step = 1 if kind in ("sup", "argmax") else -1, Fraction(1, 10**9)
    marks = [Fraction(n, 4) for n in range(4 * lo, 4 * hi + 1)]
    inside = [x for x in marks if (x > lo or above == "<=") and (x < hi or below == "<=")]
    beside = [x + shift for x in marks for shift in (step, -step) if lo < x + shift < hi]
    best = Fraction(max(side * function(x) for x in [*inside, *beside])).limit_denominator(100)
    places = [x for x in inside if side * function(x) == best]
    true_value = side * best if kind in ("sup", "inf") else places[0] if len(places) == 1 else None
    claimed = (true_value or 0) + Fraction(random.choice([0, 0, 1, -1]), 4)
    relation = random.choice(["==", "==", "<", ">="])
    is_true = true_value is not None and gap_sign(true_value, claimed) in COMPARISONS[relation]
    return f"{kind}({formula}, x, {lo} {above} x {below} {hi}) {relation} {claimed}", is_true
