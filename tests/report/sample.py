"""A document with every kind of item, and with text that LaTeX and HTML would misread."""

from symgeo import Citation, Claim, Erratum, Figure, Remark, Section, Step, ThresholdTable, define, derive

AWKWARD = r"50% of $5 & #1_a^b ~ {x} \input{missing} <script>alert(1)</script> -- [opt] Erdős, ε ≤ λ₋², θ̄ ∈ ℝ, 漢 🙂"

opening = Section("The loss `f(t)` & its λ-shape", f"For `0 < t < 1` see `convex`, not `open(file)`.\n\n{AWKWARD}")
f = define("f(t) = 1/t + log(t)", about="The loss of one direction.")
edge = define("edge = (1 - sqrt(alpha))^2", latex=r"\lambda_{-}^{*}")
tangent = Citation("The tangent bound", "log(u) <= u - 1", where="u > 0")
floor = derive(
    "floor",
    "f(t)",
    [Step("==", "1/t - log(1/t)", "the logarithm of `1/t`"), Step(">=", "1", "concavity", uses=tangent.at(u="1/t"))],
    where="t > 0",
    define=f,
    source="Lemma 1",
    about="The loss is never below its value at `t = 1`.",
)
convex = Erratum(
    Claim("convex", "diff(f(t), t, 2) > 0", where="t > 0", define=f, expect="refuted", source=AWKWARD),
    correction=Claim("convex-below-2", "diff(f(t), t, 2) > 0", where="0 < t < 2", define=f),
    survives="Only the minimum is used, and `floor` gives it.",
)
names = Claim("Größe_1.x", "edge^2 + ж^2 + x1^2 + Q_bar^2 + lambda_minus^2 >= 0", where="0 < alpha < 1", define=edge)
powers = " + ".join(f"{k}*x^{2 * k}" for k in range(1, 30))
long = Claim("long", f"sqrt(1 + {powers})/(1 + {powers}) + exp({powers}) + 2^({powers}) > -{'1234567890' * 15}")
hypotheses = Claim("hypotheses", "x0 > 0", where=[f"x{k} > {' + '.join(['1'] * 3 * k) or 0}" for k in range(8)])
remark = Remark("a-remark", "Nothing checks this. " + "x" * 200, source="https://example.org/" + "a_b%20" * 20)


def draw():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.3, 2))
    figure.subplots().plot([0, 1, 4])
    return figure


figure = Figure("squares", "The squares `k^2`, 100% of them.", draw)
closing = Section("Thresholds")
table = ThresholdTable("thresholds", "The thresholds against `alpha`.", alpha="1/4,1/2", digits=8)
