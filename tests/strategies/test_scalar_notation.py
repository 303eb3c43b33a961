"""Connectives, special functions, optima and orders, from the claim to the verdict."""

import pytest

from symgeo import Claim
from symgeo.running.decide import decide

# A statement and its conditions, parted by semicolons.
TRUE = """
implies(u + c >= v + b, v <= m2 - b or u >= m1 + c or m2 - m1 < 2*c); b > 0; c > 0
x <= 0 or log(x) <= x - 1
implies(x*y == 0, x == 0 or y == 0)
x^2 >= 1; x <= -1 or x >= 1
y > 0; implies(x > 0, y > x); x > 1
sin(pi*x) != 0; not (x in Integers)
n/2 in Integers or (n + 1)/2 in Integers; n in Integers
x > 0; indicator(x > 0) == 1
indicator(z <= 0) <= log2(1 + exp(-z))
-xlogy(p, p) - xlogy(1 - p, 1 - p) <= log(2); 0 <= p <= 1
integrate(sinc(x), (x, 0, oo)) == pi/2
diff(Piecewise((0, x < a), ((x - a)^2/2, x < a + 1), (x - a - 1/2, True)), x) <= 1
(1 - p)^ceiling(log(1/d)/p) <= d; 0 < p < 1; 0 < d < 1
ceiling(x) <= 2*x; x >= 1/2
floor(x) + floor(x + 1/2) == floor(2*x)
zeta(s) <= s/(s - 1); s > 1
limit((s - 1)*zeta(s), s, 1) == 1
sum((-1)^k/(2*k + 1)^2, (k, 0, oo)) == Catalan
uppergamma(s + 1, x) == s*uppergamma(s, x) + x^s*exp(-x); s > 0; x > 0
x^2*diff(besselj(n, x), x, 2) + x*diff(besselj(n, x), x) == (n^2 - x^2)*besselj(n, x); x > 0
besseli(1, k)/besseli(0, k) == 1 - 1/(2*k) + O(1/k^2); k -> oo
digamma(-2/3) == 3/2 - EulerGamma - pi/(2*sqrt(3)) - 3*log(3)/2
tan(pi/9)*tan(2*pi/9)*tan(4*pi/9) == sqrt(3)
n! >= sqrt(2*pi*n)*(n/E)^n*exp(1/(12*n + 1)); n >= 1
sup(l*t - l^2/2, l, l >= 0) == max(t, 0)^2/2
sup(x*y - x^p/p, x, x >= 0) == y^(p/(p - 1))*(p - 1)/p; p > 1; y > 0
argmax(k*log(p) + (n - k)*log(1 - p), p, 0 < p < 1) == k/n; 0 < k < n
inf(1/n, n, n in Integers and n >= 1) == 0
inf(inf((x - 1)^2 + (x - y)^2 + y^2, x), y) == 1/3
sup(dot(x, y) - norm(x)^2/2, x, x in R^d) == norm(y)^2/2; y in R^d
n! ~ sqrt(2*pi*n)*n^n*exp(-n); n -> oo
n^a == O(n); a <= 1; n -> oo
log(1 + a*x) == a*x + O(a^2*x^2); x -> 0
x <= O(x^2); x -> 0-
limit(sum(1/(k*log(k)), (k, 2, n)), n, oo) == oo
limit(n*sin(2*pi*n + 1/n), n, oo) == 1; n in Integers
limit(floor(1/2 + sin(1/x)/4), x, 0) == 0
x < 10^4400; x < 10^4399
10^4400*(x - y)^2 + z^4 - z + 1 > 0
"""
FALSE = """
implies(x >= 0, log(x) < x)
x + y < sqrt(2) or x^2 + y^2 > 1
x^3 >= 1; x <= -1 or x >= 1
forall(x, x^2 + b*x + 1 >= 0)
Piecewise((1, x > 0), (0, x < 0)) >= 0
diff(Piecewise((x, x > 0), (0, True)), x) >= 0
diff(ceiling(x), x) == 0
0*zeta(x) == 0
xlogy(x, y) == x*log(y); x >= 0; y >= 0
2^ceiling(log2(n)) - 1 >= n; n in Integers; n >= 1
besselj(0, x) > 0
sup(l*t - l^2/2, l, l >= 0) == t^2/2
sup(x^2, x) >= 0
argmin((x^2 - 1)^2, x) == 1
sup(x*sigmoid(-x), x) <= 0.27
limit(abs(x)/x, x, 0, "+-") == 1
limit(x*sin(x), x, oo) == oo
limit(sin(pi*x), x, oo) == 0
x*sin(1/x) == o(x); x -> 0
sqrt(x) == O(1); x -> 0
n^a == O(n^7); 0 < a < 7.5; n -> oo
sum(1/k, (k, 1, n)) == O(1); n -> oo
x < 10^4400
10^4400*x^2 > x*y
"""


def outcome(line):
    statement, *conditions = line.split("; ")
    return decide(Claim("claim", statement, where=conditions), {}, seconds=120, seed=0).outcome


@pytest.mark.slow
@pytest.mark.parametrize("line", TRUE.strip().splitlines())
def test_true(line):
    assert outcome(line) == "proved"


@pytest.mark.parametrize("line", FALSE.strip().splitlines())
def test_false(line):
    assert outcome(line) == "refuted"
