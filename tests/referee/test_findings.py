"""Each document is a line or two, with the statuses of its links. `a|b` allows either."""

import re

import pytest
from referee.papers import mostly_slow, review, statuses, write

PROVED = [
    (r"We have \[ (a+b)^2 = a^2 + 2ab + b^2 . \]", "proved"),
    (r"For all $x > 0$, \[ \log x \le x - 1 . \]", "proved"),
    (r"Let $u = x + 1$. Then \[ u^2 - 1 = x^2 + 2x . \]", "proved"),
    (r"We have \[ u^2 - 1 = x^2 + 2x , \] where $u = x + 1$.", "proved"),
    (r"Define $f(t) = t^3$. Then \[ f'(x) = 3x^2 , \quad f(2) = 8 . \]", "proved proved"),
    (r"All logarithms are to base 2. So \[ \log 8 = 3 . \]", "proved"),
    (r"We find \[ \sqrt{2} = 1.414 , \qquad \pi \approx 3.14 . \]", "proved proved"),
    (r"By Euler's formula, \[ e^{i\pi} = -1 . \]", "proved"),
    (r"We get \[ 2 H(X) - H(X) + I(X;Y) = I(X;Y) + H(X) . \]", "proved"),
    (r"So \[ \int_\Omega 2 f(x) g(x) \, d\mu = 2 \int_\Omega g(x) f(x) \, d\mu . \]", "proved"),
    (r"Thus \[ 1 + 2 + \dots + n = \frac{n(n+1)}{2} . \]", "proved"),
    (r"Suppose \[ F(x) \le 2y . \label{a} \] \section{B} By \eqref{a}, \[ 3F(x) \le 6y . \]", "given proved"),
    (r"We have \[ R(T) \le a + b . \] Hence \[ 2R(T) - 2a \le 2b . \]", "undecided proved"),
    (
        r"So \[ (\bm{A} + \bm{B})^\top \bm{x} = \bm{A}^\top \bm{x} + \bm{B}^\top \bm{x} . \]",
        "proved",
    ),
    (r"\begin{lemma} The entropy obeys \[ I(X;Y) = H(X) - H(X \mid Y) . \] \end{lemma}", "proved"),
    (r"As $x \to 0$, \[ \log(1+x) = x + O(x^2) . \]", "proved"),
]
ERRORS = [
    (r"We have \[ (a+b)^2 = a^2 + ab + b^2 . \]", "error"),
    (r"For all $x > 0$, \[ \log x \ge x - 1 . \]", "error"),
    (r"For all $x \ge 0$, we have \[ \log(1+x) \le x - \frac{x^2}{2} . \]", "error"),
    (r"For every real $x$, \[ e^x \le 1 + x + x^2 . \]", "error"),
    (r"Let $n$ be a positive integer. Then \[ \sum_{k=1}^n k = \frac{n(n-1)}{2} . \]", "error"),
    (r"We find \[ \sqrt{2} = 1.514 . \]", "error"),
    (r"Hence \[ \frac{1}{2} + \frac{1}{3} = \frac{2}{5} . \]", "error"),
    (r"Then \[ \int_0^1 x^2 \, dx = \frac{1}{2} . \]", "error"),
    (r"Then \[ \frac{d}{dx} x^3 = 2x^2 . \]", "error"),
    (r"So \[ 3\bigl(H(X) - H(Y)\bigr) + 2H(Y) = 3H(X) + H(Y) . \]", "error"),
    (r"For $s > 0$ we define \[ P(X = k) = (1 - e^{s}) e^{-sk} . \]", "error"),
    (r"Let $X$ be a nonnegative random variable and $t > 0$. Then \[ \Pr[X \ge t] \le \mathbb{E}[X]/t^2 . \]", "error"),
    (r"Let $A, B$ be invertible matrices. Then \[ (AB)^{-1} = A^{-1}B^{-1} . \]", "error"),
    (r"The sigmoid $s(x) = \frac{1}{1+e^{-x}}$ satisfies \[ s'(x) = s(x) \cdot (1 + s(x)) . \]", "error"),
    (r"For $a > 1$, put $r = 2a$. Then \[ r^{1 - a} - r^{-a} = (r - 1) r^{a} . \]", "error"),
    (r"\begin{lemma} The entropy obeys \[ H(X, Y) = H(Y) - H(X \mid Y) . \] \end{lemma}", "error|query"),
]
# Each has a counterexample, and an author who may well be right.
NO_ACCUSATION = [
    r"We have \[ \sqrt{x^2} = x . \]",
    r"We have \[ x^2 \le x . \]",
    r"\section{A} Throughout, $0 < x < 1$. \section{B} Then \[ x^2 \le x . \]",
    r"\section{A} We assume $p + q = 1$. \section{B} Then \[ p(1 - q) + q = p^2 + q . \]",
    r"Let $x$ be the golden ratio. Then \[ x^2 = x + 1 . \]",
    r"The first-order condition reads \[ 2x - 3 = x^2 . \]",
    r"We must solve \[ x^2 + 2x = 3x + 1 . \]",
    r"It is not true that \[ (a+b)^2 = a^2 + b^2 . \]",
    r"A common mistake is to write \[ (a+b)^2 = a^2 + b^2 . \]",
    r"In a field of characteristic two, \[ (a+b)^2 = a^2 + b^2 . \]",
    r"We have \[ (a+b)^2 = a^2 + b^2 \pmod 2 . \]",
    r"For all sufficiently large $n$, \[ n^3 \le 2^n . \]",
    r"Let $n \ge 1$ be large enough. Then \[ n^3 \le 2^n . \]",
    r"There is a constant $C > 0$ such that for all $x > 0$ we have \[ \log x \le C x . \]",
    r"We get \[ \log 8 = 3 . \]",
    r"We find \[ \sqrt{2} = 1.41 , \quad \pi = 3.141 , \quad 2.72 \cdot 1.41 = 3.84 . \]",
    r"Then \[ j^2 = -1 , \quad (1 + i)(1 - i) = 2 . \]",
    r"Let $P$ be a projection matrix. Then \[ P^2 x + P x = 2 P x . \]",
    r"Let $X$ be a Bernoulli random variable. Then \[ \mathbb{E}[X^2] = \mathbb{E}[X] . \]",
    r"Since the noise is independent of the signal, \[ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] . \]",
    r"\begin{proof} Suppose, for a contradiction, that it is rational. Then \[ 2 = 3 . \] \end{proof}",
    r"In each round we run \[ x = x + 1 . \]",
    r"Let $x > 0$. We have \[ x^2 \le x . \] Indeed, $x$ never exceeds one.",
    r"Since the weights sum to one, \[ \sum_{i=1}^n w_i (x_i + c) = \sum_{i=1}^n w_i x_i + c . \]",
    r"By symmetry, \[ \int_{-1}^1 x f(x) \, dx = -\int_{-1}^1 x f(x) \, dx . \]",
    r"Let $x \in \{0, 1\}$. Then \[ x^2 + 3x(x + 1) = x + 3x(x + 1) . \]",
    r"Let $\sigma$ be a random sign. Then \[ (\sigma a + b)^2 = a^2 + 2\sigma a b + b^2 . \]",
    r"As $x \to 0$, \[ \sin x = x - \frac{x^3}{6} . \]",
    r"To first order, \[ (1 + x)^2 = 1 + 2x . \]",
    r"Let $u, v \in \mathbb{R}^d$ be orthogonal. Then \[ \|u - v\|^2 = \|u\|^2 + \|v\|^2 . \]",
    r"Let $n \geq 2$ be even. Then \[ \lfloor n/2 \rfloor = n/2 . \]",
    r"For any unit vector $u \in \mathbb{R}^d$, \[ \|2u\|^2 = 2 \|u\| + 2 . \]",
    r"Labels are binary. The loss is \[ (y - 1)^2 + 2 y p = 1 - y + 2 y p . \]",
    r"At the optimum, \[ \frac{a}{\eta^2} + b = \frac{2a}{\eta^2} - b . \]",
    r"All lies in an abelian 2-group. \section{A} Let $a + b + c = 0$. Then \[ a + b = c . \]",
    r"Let $x > 0$, and suppose that $g(x) = 0$. Then \[ x^2 \le 1 . \]",
    r"We get \begin{align} x^2 + 2x &= 3x + 1 \\ x^2 &= x + 1 \end{align}",
    r"Setting the derivative to zero gives \[ a w^2 + w = a + 2w . \]",
]
# Each is false as its author means it, and true under a careless reading.
NO_PROOF = [
    r"For matrices $A$ and $B$, \[ AB = BA . \]",
    r"Let $A, B \in \mathbb{R}^{n \times n}$. Then \[ (A + B)^2 = A^2 + 2AB + B^2 . \]",
    r"Then \[ \mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A} . \]",
    r"Let $G$ be a group and $g, h \in G$. Then \[ gh = hg . \]",
    r"Let $f$ be a function. Then \[ f(x + y) = f(x) + f(y) . \]",
    r"Let $A$ and $B$ be finite sets. Then \[ |A + B| \le |A| + |B| . \]",
    r"Hence \[ x^\top A y = y^\top A x . \]",
    r"Hence \[ \langle Ax, y \rangle = \langle x, Ay \rangle . \]",
    r"Then \[ \epsilon - \varepsilon = 0 . \]",
    r"Then \[ p(x \mid y) = p(x, y) . \]",
    r"Then \[ \mathbb{E}_p[X] = \mathbb{E}_q[X] . \]",
    r"Then \[ \mathbb{E}[XY] = Y \, \mathbb{E}[X] . \]",
    r"Then \[ O(n) - O(n) = 0 . \]",
    r"Then \[ \frac{dy}{dx} = 0 . \]",
    r"Then \[ \frac{dy}{dx} = \frac{y}{x} . \]",
    r"Let $x > 1$ and $x < 0$. Then \[ x > 0 . \]",
    r"Let $x$ be any real number. Then \[ \log(x^2) = 2 \log x . \]",
    r"If $x > 0$ we are done. In general, \[ |x| = x . \]",
    r"\begin{lemma} Let $x > 0$. \end{lemma} \begin{lemma} We have \[ |x| = x . \] \end{lemma}",
    r"\begin{lemma} We have \[ f(x) \le 1 . \] \end{lemma} \begin{proof} So \[ 2f(x) \le 2 . \] \end{proof}",
    r"Suppose $f(a) = a$. Then \[ f(b) = b . \]",
    r"Let $\pi \in [0, 1]$ be the prior. Then \[ \pi > 3 . \]",
    r"For each edge $e \in E$, \[ e > 2 . \]",
    r"Suppose that $x_i > 0$ for some $i$. Then \[ \sum_{i=1}^n x_i > 0 . \]",
    r"So \[ \sum_i a_i b_i = a_i \sum_i b_i . \]",
    r"So \[ \int_0^1 x^2 \, dx = x \int_0^1 x \, dx . \]",
    r"We have \[ (a+b)^2 = a^2 + b^2 . \] Hence \[ 2ab = 0 . \]",
]


@pytest.mark.parametrize(("body", "expected"), mostly_slow(PROVED + ERRORS))
def test_statuses(tmp_path, body, expected):
    links = review(write(tmp_path, body))
    assert re.fullmatch(expected, statuses(links)), [(link.reading, link.reason) for link in links]


@pytest.mark.parametrize("body", mostly_slow(NO_ACCUSATION))
def test_a_counterexample_alone_is_no_error(tmp_path, body):
    links = review(write(tmp_path, body))
    assert links
    assert "error" not in statuses(links)


@pytest.mark.parametrize("body", mostly_slow(NO_PROOF))
def test_no_proof_by_a_careless_reading(tmp_path, body):
    links = review(write(tmp_path, body))
    assert links[-1].status not in ("proved", "supported"), (links[-1].reading, links[-1].where)


def test_an_error_has_a_witness_and_a_proved_correction(tmp_path):
    body = "Let $a > 0$. Then\n\\begin{align}\n(a+2)^2 - 4 &= a^2 + 4a \\\\\n&= a(a - 4) .\n\\end{align}"
    first, second = review(write(tmp_path, body))
    assert (first.status, first.line, second.status, second.line, second.end_line) == ("proved", 4, "error", 5, 5)
    assert second.suggestion == "a^2 + 4*a == a*(a + 4)"
    assert list(second.witness) == ["a"]
    assert [(condition.text, condition.line) for condition in second.conditions] == [("a > 0", 2)]


def test_a_query_names_a_condition_that_saves_it(tmp_path):
    (link,) = review(write(tmp_path, r"We have \[ \sqrt{x^2} = x . \]"))
    assert (link.status, link.suggestion) == ("query", "sqrt(x^2) == x where x >= 0")


def test_a_query_names_the_far_hypothesis(tmp_path):
    (link,) = review(write(tmp_path, "\\section{A} Let $0 < x < 1/2$.\n\\section{B} Then \\[ 2x^2 \\le x . \\]"))
    assert link.status == "query"
    assert "paper.tex:2" in link.reason


def test_a_proof_lists_the_unproved_link_that_it_used(tmp_path):
    links = review(write(tmp_path, "We have \\[ R(T) \\le a . \\]\nHence \\[ 2R(T) \\le 2a . \\]"))
    assert links[1].where == ("R_(T) <= a",)
    assert "paper.tex:2, which is undecided" in links[1].assumes[-1]


def test_contradictory_conditions_are_named(tmp_path):
    (link,) = review(write(tmp_path, r"Let $x > 1$ and $x < 0$. Then \[ x > 0 . \]"))
    assert (link.status, link.reason) == ("undecided", "the conditions contradict each other")


def test_a_broken_formula_costs_that_link_alone(tmp_path):
    body = r"\begin{align} 2x &= x + x \\ &= (x + \weird \\ &= 2x \\ &= 3x - x \end{align}"
    assert statuses(review(write(tmp_path, body))) == "proved unread unread proved"


def test_notes_settle_what_the_text_leaves_open(tmp_path):
    body = "\\[ \\sqrt{\\sigma^2} = \\sigma \\]\n\\[ c(x + 1) = x c(1) + c(1) \\]\n\\[ 1 = 2 \\]"
    notes = tmp_path / "notes.txt"
    notes.write_text("# mine\nassume sigma > 0\nnumber c\npaper.tex:4: skip\n")
    assert statuses(review(write(tmp_path, body), notes=notes)) == "proved proved unread"
    commented = "% symgeo: assume \\sigma > 0\n\\[ \\sqrt{\\sigma^2} = \\sigma \\]\n% symgeo: given\n\\[ 1 = 2y \\]"
    assert statuses(review(write(tmp_path, commented))) == "proved given"


def test_a_changed_number_is_shown_in_its_place(tmp_path):
    (link,) = review(write(tmp_path, r"So \[ (a + 1)^2 - 4 = (a - 1)(a + 2) . \]"))
    assert link.change == "write a + 3 for a + 2"
