"""Hoeffding's lemma, and the tail bound that follows from it."""

from sympy import Eq, Function, exp, symbols

from symgeo import Claim, Measure, Remark, Section, Step, define, derive

a, b, s, t, v, omega, xi = symbols("a b s t v omega xi")
X, S = Function("X")(xi), Function("S")(omega)
P, Q = Measure("P"), Measure("Q")

lemma_section = Section(
    "Hoeffding's lemma", "`X` is a random variable on the probability space of `Q`, with mean 0 and `a <= X <= b`."
)
two_point = Claim(
    "two-point",
    "log(1 - p + p*exp(h)) - p*h <= h^2/8",
    where="0 <= p <= 1",
    about="The lemma for a centred coin flip.",
    expect="proved",
)
sharp = Claim(
    "sharp",
    "log(1 - p + p*exp(h)) - p*h <= h^2/9",
    where="0 <= p <= 1",
    about="The 8 cannot be replaced by 9.",
    expect="refuted",
)

centred = [a < 0, b > 0, Q.everywhere((a <= X) & (b >= X), xi), Eq(Q.integral(1, xi), 1), Eq(Q.integral(X, xi), 0)]
chord = Q.integral((b - X) / (b - a) * exp(s * a) + (X - a) / (b - a) * exp(s * b), xi)
lemma = derive(
    "lemma",
    Q.integral(exp(s * X), xi),
    [
        # The hint shows that the integral on the left converges.
        Step("<=", chord, "A convex function lies below its chord.", hints={"bound": chord}),
        Step("==", "(b*exp(s*a) - a*exp(s*b))/(b - a)", "The mean is 0."),
        Step("==", "exp(log(1 - (-a/(b - a)) + (-a/(b - a))*exp(s*(b - a))) + s*a)"),
        Step("<=", "exp(s^2*(b - a)^2/8)", uses=two_point.at(p="-a/(b - a)", h="s*(b - a)")),
    ],
    where=centred,
    source="Hoeffding's lemma",
    expect="proved",
)

tail_section = Section(
    "The tail bound", "`S` is a random variable on the probability space of `P`, and so is independent of `X`."
)
moment = P.integral(exp(s * S), omega)
sub_gaussian = [Eq(P.integral(1, omega), 1), moment <= exp(s**2 * v / 8)]
one_more = derive(
    "one-more-term",
    P.integral(Q.integral(exp(s * (S + X)), xi), omega),
    [
        Step("==", moment * Q.integral(exp(s * X), xi), "The integrand is a product.", uses=lemma),
        Step("<=", exp(s**2 * (v + (b - a) ** 2) / 8), uses=lemma),
    ],
    where=[*centred, *sub_gaussian],
    about="An independent term adds `(b - a)^2` to `v`.",
    expect="proved",
)

H = define("H(x) = max(0, min(1, floor(x) + 1))", about="The indicator of `x >= 0`.")
tail = derive(
    "tail",
    P.integral(H(S - t), omega),
    [
        Step("<=", exp(-s * t) * moment, "Markov's inequality."),
        Step("<=", exp(-s * t + s**2 * v / 8)),
        Step("==", exp(-2 * t**2 / v)),
    ],
    where=[*sub_gaussian, t >= 0, v > 0, Eq(s, 4 * t / v)],
    about="The left side is the probability that `S >= t`.",
    source="Chernoff's method",
    expect="proved",
)

induction = Remark(
    "induction",
    "Start from `S = 0` and `v = 0`, and apply `one-more-term` once for each of `n` independent terms. Then `tail` is"
    " Hoeffding's inequality, with `v` the sum of the squared lengths of their ranges. This induction is not checked.",
)
