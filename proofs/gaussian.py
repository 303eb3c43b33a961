"""The KL paper's statements about Gaussians in a finite dimension: the divergence, Lemma 1 and the projection."""

from sympy import (
    BlockDiagMatrix,
    Determinant,
    Identity,
    ImmutableMatrix,
    IndexedBase,
    Integral,
    Inverse,
    MatMul,
    MatrixSymbol,
    Ne,
    Q,
    Sum,
    Trace,
    exp,
    log,
    oo,
    pi,
    sqrt,
    symbols,
)

from symgeo import (
    Claim,
    Column,
    Diagonal,
    ForAll,
    PositiveSemidefinite,
    RandomMatrix,
    Remark,
    Section,
    Step,
    define,
    derive,
    derive_closed_form,
    expectation,
)
from symgeo.theory import epsilon_pca, exponential_family, gaussian

from .cost import f
from .papers import as_printed, equal, kl_paper

N, K, epsilon, i, k, t, theta, level = symbols("N_V N_K epsilon i k t theta lambda")
lam, d = IndexedBase("lambda"), IndexedBase("d")
Sigma, Sigma0, Sigma1, U, C = (MatrixSymbol(name, N, N) for name in ("Sigma", "Sigma0", "Sigma1", "U", "C"))
v, u, x = MatrixSymbol("v", N, 1), MatrixSymbol("u", N, 1), RandomMatrix("x", N, 1)
white = Identity(N)

density = define(
    "p(v, Sigma)", gaussian.density(v, Sigma), latex=r"\mathcal{N}", about="The density of a centred Gaussian."
)
bell = define("phi(t) = exp(-t**2/2)/sqrt(2*pi)", latex=r"\varphi", about="The standard normal density.")
KL = define(
    "KL(Sigma0, Sigma1)",
    gaussian.kl_divergence(Sigma0, Sigma1),
    about="The divergence between centred Gaussians with these covariances; `gaussian-kl` shows that it is one.",
)


def pinned(entry: object) -> BlockDiagMatrix:
    """The covariance with this entry in the kept places i = 1..N_K, and the floor in the others."""
    return BlockDiagMatrix(Diagonal(entry, (i, 1, K)), epsilon * Identity(N - K))


def diagonal(*entries: object) -> ImmutableMatrix:
    return ImmutableMatrix.diag(*entries)


D = define("D_m", pinned(lam[i]), latex="D^{m}", about="The kept sample eigenvalues, followed by the floor.")()
projection = BlockDiagMatrix(Identity(K), epsilon * Identity(N - K))
RANKS = ["0 <= N_K <= N_V", "epsilon > 0"]
SPECTRUM = [*RANKS, ForAll(lam[i] > 0, (i, 1, K))]

divergence = Section("Lemmas on Gaussians", kind="appendix")


def _on_the_line(body: object) -> Integral:
    return Integral(body, (t, -oo, oo))


true_density = Claim(
    "true-density",
    [
        equal(density(v, white), exp(-Trace(v.T * v) / 2) / sqrt((2 * pi) ** N)),
        equal(log(density(Column(d[i], (i, 1, N)), white)), Sum(log(bell(d[i])), (i, 1, N))),
        *(equal(_on_the_line(t**power * bell(t)), moment) for power, moment in enumerate((1, 0, 1))),
    ],
    expect="proved",
    source=kl_paper("eq. 16"),
    about="The printed density is a product of one factor for each coordinate, and that factor has mass 1, mean 0 and"
    " variance 1.",
)

_A = MatrixSymbol("A", N, N)
density_transport = Claim(
    "density-transport",
    equal(density(_A * v, _A * _A.T) ** 2 * Determinant(_A) ** 2, density(v, white) ** 2),
    where=Q.invertible(_A),
    uses=true_density,
    assumes="Fubini's theorem and linear changes of variable, for integrals in several dimensions",
    expect="proved",
    about="The density with covariance AAᵀ is that of A times a standard normal vector. So it has mass 1, and its"
    " second moment is its covariance.",
)

GAUSSIAN = [Q.positive_definite(Sigma0), Q.positive_definite(Sigma1), equal(expectation(x * x.T), Sigma0)]
kl_derived = derive_closed_form(
    "gaussian-kl-derived",
    expectation(log(density(x, Sigma0)) - log(density(x, Sigma1))),
    where=GAUSSIAN,
    uses=density_transport,
    expect="proved",
    about="The divergence is the mean log ratio of the densities at a point x that is drawn from the first. Of that law"
    " only the second moment enters, which `density-transport` supplies.",
)
gaussian_kl = as_printed("gaussian-kl", kl_derived, KL(Sigma0, Sigma1), source=kl_paper("eq. 25"))

scalar_kl = define(
    "kl(a, b)", gaussian.scalar_kl(*symbols("a b")), about="The divergence in one dimension, from the two variances."
)
_other = IndexedBase("e")
diagonal_kl = Claim(
    "diagonal-kl",
    equal(KL(Diagonal(d[i], (i, 1, N)), Diagonal(_other[i], (i, 1, N))), Sum(scalar_kl(d[i], _other[i]), (i, 1, N))),
    where=[N >= 1, ForAll((d[i] > 0) & (_other[i] > 0), (i, 1, N))],
    expect="proved",
    about="Between diagonal covariances the divergence is a sum over the coordinates.",
)

trace_logdet = Claim(
    "trace-logdet",
    [
        equal(log(Determinant(D)), Sum(log(lam[i]), (i, 1, K)) + (N - K) * log(epsilon)),
        equal(Trace(Inverse(D)), Sum(1 / lam[i], (i, 1, K)) + (N - K) / epsilon),
    ],
    where=SPECTRUM,
    expect="proved",
    source=kl_paper("after eq. 25"),
)

rotation_lemma = Claim(
    "rotation-lemma",
    equal(KL(white, U * D * U.T), KL(white, D)),
    where=[*SPECTRUM, Q.orthogonal(U)],
    expect="proved",
    source=kl_paper("Lemma 1 and eq. 24"),
    about="On isotropic data the trained model and the ⋄ model are equally far from the truth, whatever the sample's"
    " eigenvectors are.",
)

kl_spectrum = derive(
    "kl-spectrum",
    2 * KL(white, U * D * U.T),
    [
        Step("==", 2 * KL(white, D), "The eigenvectors drop out.", uses=rotation_lemma),
        Step("==", Trace(Inverse(D)) + log(Determinant(D)) - N, "The true covariance is the identity."),
        Step(
            "==",
            Sum(1 / lam[i] + log(lam[i]), (i, 1, K)) + (N - K) * (1 / epsilon + log(epsilon)) - N,
            "Both invariants split into kept and pinned directions.",
            uses=trace_logdet,
        ),
    ],
    where=[*SPECTRUM, Q.orthogonal(U)],
    expect="proved",
    source=kl_paper("eq. 19"),
)

wishart_scale = Remark(
    "wishart-scale",
    "The sum of the D outer products has the Wishart law with scale I and D degrees of freedom. The sample covariance"
    " is that sum over D, so its scale matrix is I/D. Nothing later depends on the slip.",
    source=kl_paper("section 4.1"),
)
class_shapes = Remark(
    "class-shapes",
    "A frame of `N_K` vectors has too few columns to multiply a diagonal matrix of size `N_V`. The claims here take U"
    " to be a square orthogonal matrix; how its last columns are chosen does not affect the model.",
    source=kl_paper("eq. 17"),
)
class_description = Remark(
    "class-description",
    "The free eigenvalues are only required to be positive, so they may lie below the floor. The class consists of the"
    " covariances with at most `N_K` eigenvalues that differ from `epsilon`, rather than exceed it.",
    source=kl_paper("after eq. 17"),
)
trained_model = Remark(
    "trained-model",
    "A sample of size D has at most D positive eigenvalues. The trained model is a Gaussian with a density only if"
    " `N_K <= D`, which is why the claims ask the kept eigenvalues to be positive.",
    source=kl_paper("eq. 18"),
)


model_error_derived = derive_closed_form(
    "model-error-derived", 2 * KL(white, projection), where=RANKS, expect="proved", about="It is linear in the rank."
)
diamond_model_error = as_printed(
    "diamond-model-error",
    model_error_derived,
    (N - K) * (f(epsilon) - 1),
    source=kl_paper("eq. 29"),
    about="A kept direction of variance 1 costs nothing, and each pinned one costs the same.",
)

log_normal = define(
    "ell(t, s)",
    exponential_family.normal_log_density(t, symbols("s")),
    about="The logarithm of the centred normal density of variance s.",
)
_one_direction = define(
    "D_1(epsilon)",
    _on_the_line(exp(log_normal(t, 1)) * (log_normal(t, 1) - log_normal(t, epsilon))),
    about="The divergence from the standard normal law to the one of variance ε, by its definition.",
)
distortion = Claim(
    "distortion",
    [
        equal(_one_direction(epsilon), (f(epsilon) - 1) / 2),
        equal(KL(white, projection), (N - K) * (f(epsilon) - 1) / 2),
    ],
    where=RANKS,
    uses=diamond_model_error,
    expect="proved",
    source=kl_paper("section 5.2"),
    about="Each direction at the floor adds the same distortion, and the model error is their total.",
)

cost_above_one = Claim("cost-above-one", f(t) > 1, where=["t > 0", "t != 1"], expect="proved")


def excess(first: object, last: object) -> Sum:
    return Sum(f(d[i]) - 1, (i, first, last))


diamond_projection = derive(
    "diamond-projection",
    2 * KL(white, pinned(d[i])) - 2 * KL(white, projection),
    [
        Step("==", excess(1, K), "The pinned directions cost the same in both models."),
        Step("==", excess(1, k - 1) + f(d[k]) - 1 + excess(k + 1, K), "Set apart the variance that is not 1."),
        Step(">=", f(d[k]) - 1, "No summand is negative."),
        Step(">", 0, "The cost exceeds 1 except at 1.", uses=cost_above_one.at(t=d[k])),
    ],
    where=[*RANKS, ForAll(d[i] > 0, (i, 1, K)), "1 <= k <= N_K", Ne(d[k], 1)],
    integer="k",
    expect="proved",
    source=kl_paper("eq. 28"),
    about="A member of the ⋄ class with any free variance other than 1 is strictly farther from the truth, so the"
    " m-projection exists, is unique, and has every free variance equal to 1.",
)

spiked, kept = diagonal(1 + theta, 1), diagonal(level, epsilon)
exchange = ImmutableMatrix([[0, 1], [1, 0]])

spike_breaks_lemma = Claim(
    "spike-breaks-lemma",
    KL(spiked, MatMul(exchange, kept, exchange.T)) > KL(spiked, kept),
    where=["theta > 0", level > epsilon, "epsilon > 0"],
    expect="proved",
    source=kl_paper("section 6"),
    about="An example in the plane. With a spike of any size, two models with the same eigenvalues are at different"
    " distances from the truth.",
)

spike_projection = Remark(
    "spike-projection",
    "The projection onto the ⋄ class takes each free variance from the diagonal of the true covariance. It shows a"
    " spike's eigenvalue only if that spike lies along a kept axis; any other spike is spread over several axes, or"
    " lost in the pinned ones.",
    source=kl_paper("section 6"),
)

variance_along = Trace(u.T * Sigma0 * u)
UNIT = equal(Trace(u.T * u), 1)

direction_change = Claim(
    "direction-change",
    equal(
        2 * KL(Sigma0, C + (level - epsilon) * u * u.T) - 2 * KL(Sigma0, C),
        epsilon_pca.keep_change(level, variance_along, epsilon),
    ),
    where=[
        Q.positive_definite(Sigma0),
        Q.positive_definite(C),
        UNIT,
        equal(C * u, epsilon * u),
        level > 0,
        "epsilon > 0",
    ],
    expect="proved",
    about="The model C has the floor as its eigenvalue along u. Putting `lambda` there changes the divergence by an"
    " amount that depends on the truth only through its variance along u.",
)

direction_variance = Claim(
    "direction-variance",
    variance_along >= 1,
    where=[PositiveSemidefinite(Sigma0 - white), UNIT],
    expect="proved",
    about="Spikes on top of the identity leave no direction with a variance below 1.",
)
