import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symgeo import Claim, InputError, from_latex

READINGS = [
    (r"\frac12 x^23", "(1/2)*x^2*3"),
    (r"{a \over b + 1} + {n \choose 2}", "a/(b + 1) + binomial(n, 2)"),
    (r"-x^2 - (a - b)", "-x^2 - (a - b)"),
    (r"a / b \cdot c", "(a/b)*c"),
    (r"\sqrt[3]{x} \leqslant \sqrt x", "x^(1/3) <= sqrt(x)"),
    (r"\exp\left[-\lambda x\right] = e^{-\lambda x}", "exp(-lambda*x) == exp(-lambda*x)"),
    (r"\sin^2 x + \cos 2x", "sin(x)^2 + cos(2*x)"),
    (r"\log\log n \log m + \log_2 x^2", "log(log(n))*log(m) + log(x^2, 2)"),
    (r"\log 2\pi", "log(2*pi)"),
    (r"n(n+1)", "n*(n + 1)"),
    (r"f(x+y) = f(x) + f(y)", "f(x + y) == f(x) + f(y)"),
    (r"|a||b| \ge \bigl||a| - |b|\bigr|", "abs(a)*abs(b) >= abs(abs(a) - abs(b))"),
    (r"||x||_2^2 = \langle x, x \rangle = x^T x", "norm(x, 2)^2 == dot(x, x) and dot(x, x) == x.T*x"),
    (r"\hat\theta_n + x^* + y' + \tau^{(i)}", "theta_hat_n + x_star + y_prime + tau_sup_i"),
    (r"\epsilon + \varepsilon + \bar{x} + x_{\text{bar}}", "epsilon + varepsilon + x_bar + x_bar_"),
    (r"E = mc^2", "E_ == m*c^2"),
    (r"\gamma(a, x)", "gamma_(a, x)"),
    (r"\sum_{i=1}^n x_i^2 - x_1", "summation(x[i]^2, (i, 1, n)) - x[1]"),
    (r"\sum_{i=1}^n a_i \sum_{j \in [m]} b_j", "summation(a[i]*summation(b[j], (j, 1, m)), (i, 1, n))"),
    (r"\int_0^\infty t e^{-t}\,\mathrm{d}t + 1", "integrate(t*exp(-t), (t, 0, oo)) + 1"),
    (r"\int_0^1 \int_0^x y \, dy \, dx", "integrate(integrate(y, (y, 0, x)), (x, 0, 1))"),
    (r"\left[ t^2 \right]_a^b", "b^2 - a^2"),
    (r"\lim_{x \to 0^+} x \ln x", 'limit(x*log(x), x, 0, "+")'),
    (r"\frac{\partial^2}{\partial x^2} x^3", "diff(x^3, x, 2)"),
    (r"\mathbb{E}[X]^2 \le \mathbb{E} X^2", "E[X]^2 <= E[X^2]"),
    (r"\Pr\{|X| \ge t\}", "P(abs(X) >= t)"),
    (r"X \sim \mathcal{N}(\mu, \sigma^2)", "X ~ Normal(mu, sigma)"),
    (r"p, q \in (0, 1]", "0 < p and p <= 1 and 0 < q and q <= 1"),
    (r"\begin{cases} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}", "Piecewise((x, x > 0), (0, True))"),
    (r"$1{,}000 \times 0.5 \stackrel{(a)}{=} \underbrace{500}_{k}.$", "1000*0.5 == 500"),
    (r"\begin{align*} a &= b \nonumber \\ &\quad + c \label{x} \end{align*}", "a == b + c"),
    ("α ≤ 2·β", "alpha <= 2*beta"),
]
AMBIGUOUS = [
    r"1/2x",
    r"a/bc",
    r"\log x y",
    r"\log n/k",
    r"\log(1 + x)^2",
    r"f(x + y)",
    r"2\frac{1}{2}",
    r"{a + b}^2",
    r"2 \lim_{x \to 0} \cos x + x",
    r"\sum_{i=1}^n a_i + b_i",
    r"\prod_{i=1}^n a_i c",
    r"\mathbb{E}(X - \mu)^2",
    r"\frac{dy}{dx}",
    r"\gamma^T",
    r"e^{i\pi}",
    r"X \sim \mathrm{Gamma}(a, b)",
]


@pytest.mark.parametrize(("latex", "reading"), READINGS)
def test_readings(latex, reading):
    assert from_latex(latex) == reading


@pytest.mark.parametrize("latex", AMBIGUOUS)
def test_two_readings_are_both_named(latex):
    with pytest.raises(InputError, match=r"is ambiguous: it may be .+ or .+"):
        from_latex(latex)


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        ("", "empty"),
        (r"x + \mystery", r"\\mystery"),
        (r"(x + 1", "not closed"),
        (r"x = \pm 1", r"\\pm"),
        (r"\sin^{-1} x", "no known meaning"),
        (r"x \approx y", r"\\approx"),
        ("{" * 500 + "x" + "}" * 500, "nested"),
        ("(" * 500 + "x" + ")" * 500, "nested"),
        ("-" * 5000 + "x", "nested"),
        ("x+" * 20_000, "tokens"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(latex, message):
    with pytest.raises(InputError, match=message):
        from_latex(latex)


def test_a_reading_is_a_claim():
    claim = Claim("gauss", from_latex(r"\sum_{k=1}^n k = \tfrac{1}{2} n(n+1)"))
    assert [symbol.data for symbol in claim.symbols] == ["n"]


PIECES = r"""x y f e d 1 2 + - / ^ _ { } ( ) [ ] | , = < ' ! & \\ \frac \sqrt \sum \int \log \lim \max \to \in \| \dots
\left \right \mathbb{E} \mathbf \hat \text{if} \begin{cases} \end{cases} \langle \rangle \partial \nabla \sim
\{ \} \Pr"""


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12))
def test_any_tokens_are_read_or_refused(pieces):
    try:
        reading = from_latex(" ".join(pieces))
    except InputError as error:
        reading = str(error)
    assert reading
