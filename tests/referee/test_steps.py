"""Steps that need more than algebra. Each body is a document, and its last link is the one that is tested."""

import pytest
from referee.papers import mostly_slow, review, write

MACROS = r"\newcommand{\E}{\mathbb{E}}\newcommand{\R}{\mathbb{R}}"
TAIL = r"\begin{lemma}\label{l} For any $\epsilon > 0$, \[ \Pr(Z \ge \epsilon) \le e^{-\epsilon^2} . \] \end{lemma} "
UPPER = r"Suppose that for all $x, y \in \R^d$, \[ g(y) \le g(x) + \|y - x\|^2 . \] "
ADDITIVE = (
    r"\begin{lemma}\label{l} If $X, Y$ are independent random variables, then $c(X + Y) = c(X) + c(Y)$. \end{lemma} "
)
SHEARS = r"\begin{pmatrix} 1 & a \\ 0 & 1 \end{pmatrix} \begin{pmatrix} 1 & b \\ 0 & 1 \end{pmatrix}"

PROVED = [
    # A statement applied to other letters.
    TAIL + r"Let $0 < \delta < 1$. By Lemma \ref{l}, \[ \Pr(Z \ge \sqrt{\log(1/\delta)}) \le \delta . \]",
    UPPER + r"Put $v = u - 2w$. Then \[ g(v) \le g(u) + 4\|w\|^2 . \]",
    ADDITIVE + r"Let $A, B, C$ be independent random variables. By Lemma \ref{l}, \[ c(A + C) = c(A) + c(C) . \]",
    r"Define $a_{t+1} = a_t + b_t$. Then \[ a_{k+1} - a_k = b_k . \]",
    r"Let $s_1, \dots, s_d \ge 0$. Then \[ \sum_{j=1}^d \frac{s_j}{1 + s_j} \le \sum_{j=1}^d s_j . \]",
    r"Let $w_{t,i} > 0$. Then \[ \sum_{i=1}^K w_{t+1,i} \ge 0 . \]",
    r"\section{A} Throughout, assume $0 < x < 1$. \section{B} Then \[ x^2 \le x . \]",
    # Sums.
    r"Then \[ \sum_{t=0}^{T-1} (f(x_t) - f(x_{t+1})) = f(x_0) - f(x_T) . \]",
    r"We have \[ r_t \le \|x_t - u\|^2 - \|x_{t+1} - u\|^2 . \] Summing, \[ \sum_{t=1}^T r_t \le \|x_1 - u\|^2 . \]",
    r"Then \[ \sum_{i \in S} (a_i + b_i) = \sum_{j \in S} a_j + \sum_{k \in S} b_k . \]",
    r"Let $p$ and $q$ be distributions. Then \[ \sum_x p(x) \log \frac{q(x)}{p(x)} \le \sum_x (q(x) - p(x)) . \]",
    r"Then \[ \sum_{i=1}^n x_i \log p + (1 - x_i) \log q = n \log q + \log(p/q) \sum_{i=1}^n x_i . \]",
    r"Then \[ \log \prod_{i=1}^n p(x_i)^2 = \sum_{i=1}^n \log (p(x_i) p(x_i)) . \]",
    r"Then \[ \E[e^{s \sum_{i=1}^n X_i}] = \E[\prod_{i=1}^n e^{s X_i}] . \]",
    r"Then \[ \int a e^{-a x} dx = -e^{-a x} + C . \]",
    r"Then \[ 1 - e^{-3} = 95.0\% . \]",
    # Expectations, probabilities and extremes.
    r"Then \[ \E_{q(z)}\left[\log \frac{p(x,z)}{q(z)}\right] = \E_{q(z)}[\log p(x,z)] - \E_{q(z)}[\log q(z)] . \]",
    r"Then \[ \E_t \|x_t - a g_t\|^2 = \|x_t\|^2 - 2a \E_t \langle g_t, x_t \rangle + a^2 \E_t \|g_t\|^2 . \]",
    r"Let $s > 0$. Then \[ \Pr[\sum_{i=1}^n X_i \ge t] = \Pr[e^{s \sum_{i=1}^n X_i} \ge e^{st}] . \]",
    r"Then \[ \Pr[e^{s \sum_{i=1}^n X_i} \ge e^{st}] \le e^{-st} \E[e^{s \sum_{i=1}^n X_i}] . \]",
    r"Then \[ \E[\E[X \mid Y]] = \E[X] . \]",
    r"Then \[ {\rm I\!E}[2 \cdot 1_{\{Y \in S\}}] = 2 \Pr[Y \in S] . \]",
    r"Then \[ \Pr[|X| \ge t] = \Pr[X \ge t \text{ or } X \le -t] . \]",
    r"Then \[ \max_{w \in W} (g(w) - \|w\|^2) \le \max_{w \in W} g(w) . \]",
    r"Then \[ \log \mathcal{N}(x; \mu, \sigma^2) = -\frac12 \log(2\pi\sigma^2) - \frac{(x-\mu)^2}{2\sigma^2} . \]",
    r"So \[ \langle (x - m)^2 \rangle = \langle x^2 - 2mx + m^2 \rangle , \] where brackets denote expectations.",
    # Entropies.
    r"The entropy obeys \[ H(X, X + Y) = H(X, Y) . \]",
    r"The entropy obeys \[ H(X, (Y, Z)) = H((X, Y), Z) . \]",
    r"The entropy obeys \[ H(g(X)) \le H(X) . \]",
    r"Let $X, Y, Z$ be independent random variables. The entropy obeys \[ H(X, Y + Z) = H(X) + H(Y + Z) . \]",
    r"Let $X \to Y \to Z$ be a Markov chain. The mutual information obeys \[ I(X; Z) \le I(X; Y) . \]",
    # Vectors, matrices and derivatives.
    r"Then \[ \nabla_w \|y - Xw\|^2 = 2X^\top (Xw - y) . \]",
    r"Let $X \in \R^{n \times d}$. Then \[ \|Xw\|^2 + c\|w\|^2 = w^\top (X^\top X + c I) w . \]",
    r"Then \[ " + SHEARS + r" = \begin{pmatrix} 1 & a + b \\ 0 & 1 \end{pmatrix} . \]",
    r"Let $u = 1/(1+e^{-z})$ and $L = -\log u$. Then \[ \frac{\partial L}{\partial z} = u - 1 . \]",
    r"Let $f$ be convex. Then \[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle . \]",
    r"Then \[ 2 f(x + t(y - x)) = f(ty + (1-t)x) + f(x + ty - tx) . \]",
    r"Then \[ \int_0^\infty u e^{-u} \, d(2u) = 2 . \]",
    "Then $$ 2 \\cdot 3 + 7 = 6 $$ (1)\n\n$$ \\; + 7 . $$",
    r"Then \[ (a - b)^2 = a^2 + b^2 \] \[ - 2ab . \]",
    r"Then \[ (a + b)^2 = a^2 + \] \[ 2ab + b^2 . \]",
    r"We have \[ R \le \max_{a \in A} (h(a) - 1) . \] Hence \[ R \le \max_{a \in A} h(a) . \]",
]
# Each is false as its author means it, and true under a careless reading.
NO_PROOF = [
    TAIL + r"By Lemma \ref{l}, \[ \Pr(Z \ge -3) \le e^{-9} . \]",
    ADDITIVE + r"Let $A, B$ be random variables. By Lemma \ref{l}, \[ c(A + B) = c(A) + c(B) . \]",
    ADDITIVE + r"Let $A, B$ be independent random variables. By Lemma \ref{l}, \[ c(A + A) = c(A) + c(A) . \]",
    r"Suppose that for any minimiser $x$ we have \[ g(x) \le 1 . \] Then \[ g(y) \le 1 . \]",
    r"\begin{lemma}\label{l} If $X$ is uniform, then $c(X) = 1$. \end{lemma} By Lemma \ref{l}, \[ c(Y) = 1 . \]",
    r"Let $x$ be the optimum. \begin{lemma}\label{l} We have $g(x) \le 1$. \end{lemma} By \ref{l}, \[ g(y) \le 1 . \]",
    r"For all $x$ with $g(x) \le 1$ we are done. Then \[ g(y) \le 1 . \]",
    r"For all $x$, if $g(x) \le 1$ then \[ g(y) \le 1 . \]",
    r"For every $x$ there is a $c$ such that \[ g(x) = c . \] Then \[ g(u) = g(v) . \]",
    r"\begin{lemma}\label{l} If $x = 2$ or $x = 3$, then $g(x) = 0$. \end{lemma} By \ref{l}, \[ 2g(x) = 0 . \]",
    r"\begin{lemma}\label{l} For all $x$, unless $x = 0$, $g(x) = 1$. \end{lemma} By \ref{l}, \[ 2g(0) = 2 . \]",
    r"Suppose $a_t \le 1$ at $t = 0$. Then \[ \sum_{t=0}^T a_t \le T + 1 . \]",
    r"Fix an arm $i$ with $\Delta_i > 0$. Then \[ \sum_{j=1}^K \Delta_j > 0 . \]",
    r"Let $i$ be the best arm, so $\mu_i \ge 1$. Then \[ \mu_j \ge 1 . \]",
    r"Let $x_n = 0$. Then \[ \sum_{i=1}^n x_i = 0 . \]",
    r"Assume that $a_k \le 1$ for all $k \ge 5$. Then \[ a_1 \le 1 . \]",
    r"Let $a_1, \dots, a_n > 0$. Then \[ \sum_{i=0}^n a_i > 0 . \]",
    r"\begin{proof} Suppose that $a_t \le 1$. Then \[ a_{t+1} \le 1 . \] \end{proof}",
    r"Let $f(x) = x$ for $x \ge 0$, and extend it to be even. Then \[ f(-1) = -1 . \]",
    r"\section{A} Put $c := 1/9$. \section{B} Let $c < 1$. Then \[ 8c < 1 . \]",
    r"Then \[ \operatorname{tr}(AB) \det(AB) = \operatorname{tr}(A) \operatorname{tr}(B) \det(BA) . \]",
    r"\section{A} Let $D = 1$. \section{B} Then \[ D^2 = D . \]",
    r"\begin{proof} First suppose $x > 0$. We are done. Otherwise, \[ |x| = x . \] \end{proof}",
    r"We do not assume that $x > 0$. Then \[ |x| = x . \]",
    r"Unless $x > 0$, we have \[ |x| = x . \]",
    r"Suppose that $x = 2$ or $x = 3$. Then \[ x^2 = 9 . \]",
    r"Let $x$ be a possibly negative number. Then \[ |x| = -x . \]",
    r"Let $f$ be a quasi convex function. Then \[ f(x/2 + y/2) \le f(x)/2 + f(y)/2 . \]",
    r"Let $X \sim N(0,1)$. Then \[ \E[X \mid Y] = 0 . \]",
    r"Let $X \sim N(0,1)$. Then \[ \E_q[X^2] = 1 . \]",
    r"Then \[ \E_{x \sim p}[x y] = x \E_{x \sim p}[y] . \]",
    r"Then \[ \E_q[f(z)] = f(z) . \]",
    r"Then \[ \E[X \mid Y] = \E[X] . \]",
    r"Then \[ \E_t[g_t] = \E[g_t] . \]",
    r"Then \[ \min_{w \in W} (-g(w)) \ge -\min_{w \in W} g(w) . \]",
    r"The entropy obeys \[ H(X + Y) = H(X, Y) . \]",
    r"Let $X, Y$ be independent random variables. The entropy obeys \[ H(X, X + Y) = H(X) + H(X + Y) . \]",
    r"Let $y = x^2$. Then \[ \frac{d}{dx} (x y) = y . \]",
    r"Then \[ \frac{d\mu}{d\nu}(x) \frac{d\nu}{d\xi}(y) = \frac{d\mu}{d\nu}(y) \frac{d\nu}{d\xi}(x) . \]",
    r"Then \[ \mathbf{X} (\mathbf{X}^\top \mathbf{X})^{-1} \mathbf{X}^\top \mathbf{y} = \mathbf{y} . \]",
    r"Then \[ x^\top y z = x z^\top y . \]",
    r"Let $\|\cdot\|$ be any norm. Then \[ \|x+y\|^2 = \|x\|^2 + 2\langle x,y\rangle + \|y\|^2 . \]",
    r"Then \[ " + SHEARS + r" = \begin{pmatrix} 1 & ab \\ 0 & 1 \end{pmatrix} . \]",
]
NO_ACCUSATION = [
    r"So \[ \frac{\ln K}{\eta} + \frac{\eta T}{2} = \sqrt{2T\ln K} \] for $\eta = \sqrt{2\ln (K)/T}$.",
    r"We have \[ -\frac{(x-\mu)^2}{2} - \frac12 \log 2\pi = -\frac{(x-\mu)^2}{2} \] after dropping constants.",
    r"The constant $C$ may change from line to line. \[ 2C(n + \log n) + 3 n^2 = C(n + \log n) + 3 n^2 . \]",
    r"Keeping only linear terms, \[ (1+x)^2 (1+y) = 1 + 2x + y . \]",
    r"Is it true that \[ (a+b)^2 = a^2 + b^2 \] ?",
    r"The two classes are equally likely at the boundary: \[ (x - a)^2 + c = (x + a)^2 + c . \]",
    r"We get \[ \sin 30 = \frac12 . \]",
]
CAUGHT = [
    r"Let $f$ be convex. Then \[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle . \]",
    r"The entropy obeys \[ H(X \mid Y) \ge H(X) . \]",
    r"Then \[ 2 g(a + b) - g(a + b) + c = g(a - b) + c . \]",
    r"We have \[ M(t) = e^{t} e^{t^2/2} . \] Hence \[ M(t) = e^{t + t^3/2} . \]",
    r"So \[ Q(n) = (n + 1)^2 (n + 2) - 2 = n^3 + 4n^2 + 5n \] and \[ Q(n) = (n+1)^2 (n + 2) - 3 = n^3 + 4n^2 + 5n . \]",
    r"Define $J(w) = \|y - Xw\|^2 + c \|w\|^2$. Then \[ \nabla_w J(w) = 2X^\top (Xw - y) + c w . \]",
    r"Then \[ \E_{q(z)}\left[\log \frac{p(x,z)}{q(z)}\right] = \E_{q(z)}[\log p(x,z)] + \E_{q(z)}[\log q(z)] . \]",
]


def last_link(folder, body):
    return review(write(folder, body, MACROS))[-1]


@pytest.mark.parametrize("body", mostly_slow(PROVED, every=7))
def test_a_true_step_is_proved(tmp_path, body):
    link = last_link(tmp_path, body)
    assert link.status == "proved", (link.reading, link.reason)


@pytest.mark.parametrize("body", mostly_slow(NO_PROOF, every=7))
def test_a_step_that_does_not_follow_is_not_proved(tmp_path, body):
    link = last_link(tmp_path, body)
    assert link.status in ("undecided", "query", "error"), (link.reading, link.where)


@pytest.mark.parametrize("body", mostly_slow(NO_ACCUSATION, every=7))
def test_a_step_that_is_meant_loosely_is_a_query(tmp_path, body):
    assert last_link(tmp_path, body).status == "query"


@pytest.mark.parametrize("body", mostly_slow(CAUGHT, every=7))
def test_a_slip_is_a_finding(tmp_path, body):
    assert last_link(tmp_path, body).status in ("error", "query")


def test_an_applied_lemma_is_listed_with_its_values(tmp_path):
    link = last_link(tmp_path, TAIL + "\n" + r"By Lemma \ref{l}, \[ \Pr(Z \ge 2) \le e^{-4} . \]")
    assert link.where[0] == "P(Z >= 2) <= exp(-2^2)"
    assert any(text.endswith(r"paper.tex:2 applies with \epsilon = 2") for text in link.assumes)
    assert any(text.endswith("paper.tex:2, which is undecided") for text in link.assumes)


def test_a_letter_that_leaves_an_expectation_is_named(tmp_path):
    link = last_link(tmp_path, r"Then \[ \E[a g] = g \E[a] . \]")
    assert link.status == "proved"
    assert "g is not random" in link.assumes


def test_a_link_is_judged_again_without_a_premise_in_doubt(tmp_path):
    body = r"Then \[ (a + 1)^2 + a = a^2 + 2a + 1 . \] Hence \[ (a + 1)^2 + 2a = a^2 + 3a + 1 . \]"
    assert {link.status for link in review(write(tmp_path, body))} <= {"error", "query"}


@pytest.mark.slow
def test_a_false_identity_is_not_proved_from_an_unproved_link(tmp_path):
    body = r"We have \[ R(n) = n^2 . \] Also \[ R(n) = \sum_{k=1}^n (2k + 1) = n^2 . \]"
    assert last_link(tmp_path, body).status in ("error", "query")


@pytest.mark.slow
def test_a_quotient_by_zero_is_not_proved_from_an_unproved_link(tmp_path):
    body = r"We have \[ R(n) = n . \] Also \[ R(n) = \frac{n}{\sum_{k=1}^n (n + 1 - 2k)} = n . \]"
    assert last_link(tmp_path, body).status != "proved"


@pytest.mark.parametrize(("region", "is_assumed"), [("[0, 1]", True), (r"\mathbb{R}", False)])
def test_a_property_on_a_set_assumes_that_the_points_lie_in_it(tmp_path, region, is_assumed):
    link = review(write(tmp_path, rf"Let $f$ be convex on ${region}$. Then \[ 2 f(3) \le f(2) + f(4) . \]"))[-1]
    assert link.status == "proved"
    assert any("the points lie in" in name for name in link.assumes) == is_assumed
