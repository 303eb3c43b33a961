"""The KL paper's statements about Gaussians in a finite dimension: the divergence, Lemma 1 and the projection."""

from sympy import (
    BlockDiagMatrix,
    Determinant,
    Eq,
    Identity,
    ImmutableMatrix,
    IndexedBase,
    Inverse,
    MatMul,
    MatrixSymbol,
    Ne,
    Q,
    Rational,
    Sum,
    Trace,
    exp,
    log,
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
    expectation,
)
from symgeo.theory import epsilon_pca, gaussian

from .cost import f
from .papers import kl_paper

N, K, epsilon, i, k, t, theta, level = symbols("N_V N_K epsilon i k t theta lambda")
lam, d = IndexedBase("lambda"), IndexedBase("d")
Sigma, Sigma0, Sigma1, U, C = (MatrixSymbol(name, N, N) for name in ("Sigma", "Sigma0", "Sigma1", "U", "C"))
v, u, x = MatrixSymbol("v", N, 1), MatrixSymbol("u", N, 1), RandomMatrix("x", N, 1)
white = Identity(N)

density = define("p(v, Sigma)", gaussian.density(v, Sigma), about="The density of a centred Gaussian.")
bell = define("phi(t) = exp(-t**2/2)/sqrt(2*pi)", about="The standard normal density.")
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

divergence = Section(
    "Gaussians in any dimension",
    "Every statement here holds for each dimension and each rank, with no limit taken. A Gaussian is centred, and is"
    " named by its covariance.",
)

true_density = Claim(
    "true-density",
    [
        Eq(density(v, white), exp(-Trace(v.T * v) / 2) / sqrt((2 * pi) ** N)),
        Eq(log(density(Column(d[i], (i, 1, N)), white)), Sum(log(bell(d[i])), (i, 1, N))),
    ],
    expect="proved",
    source=kl_paper("eq. 16"),
    about="The printed density is the Gaussian one with identity covariance, and it is a product of standard normal"
    " densities, one for each coordinate.",
)

gaussian_kl = derive(
    "gaussian-kl",
    2 * expectation(log(density(x, Sigma0)) - log(density(x, Sigma1))),
    [
        Step(
            "==",
            expectation(Trace(x.T * Sigma1.I * x))
            - expectation(Trace(x.T * Sigma0.I * x))
            + log(Determinant(Sigma1) / Determinant(Sigma0)),
            "The powers of 2π cancel, and the determinants are constants.",
        ),
        Step(
            "==",
            Trace(Sigma1.I * Sigma0) - N + log(Determinant(Sigma1) / Determinant(Sigma0)),
            "The mean of a quadratic form is the trace of its matrix times the second moment.",
        ),
        Step("==", 2 * KL(Sigma0, Sigma1), "This is the formula that the later claims use."),
    ],
    where=[Q.positive_definite(Sigma0), Q.positive_definite(Sigma1), Eq(expectation(x * x.T), Sigma0)],
    expect="proved",
    source=kl_paper("eq. 25"),
    about="The divergence is the mean log ratio of the densities under the first Gaussian. Of that distribution, only"
    " its second moment enters.",
)

trace_logdet = Claim(
    "trace-logdet",
    [
        Eq(log(Determinant(D)), Sum(log(lam[i]), (i, 1, K)) + (N - K) * log(epsilon)),
        Eq(Trace(Inverse(D)), Sum(1 / lam[i], (i, 1, K)) + (N - K) / epsilon),
    ],
    where=SPECTRUM,
    expect="proved",
    source=kl_paper("after eq. 25"),
)

rotation_lemma = Claim(
    "rotation-lemma",
    Eq(KL(white, U * D * U.T), KL(white, D)),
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

projections = Section(
    "Projections, and a class that is not flat",
    "The ⋄ class fixes the axes, and has one nearest member. The class that may also rotate them is curved.",
)

diamond_model_error = Claim(
    "diamond-model-error",
    Eq(2 * KL(white, projection), (N - K) * (f(epsilon) - 1)),
    where=RANKS,
    expect="proved",
    source=kl_paper("eq. 29"),
    about="A kept direction of variance 1 costs nothing, and each pinned one costs the same.",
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

harmonic = 2 * level * epsilon / (level + epsilon)


def two_levels(first: object, second: object) -> BlockDiagMatrix:
    """These variances in places 1 and N_K + 1, `level` between them, and the floor after them."""
    one = Identity(1)
    return BlockDiagMatrix(first * one, level * Identity(K - 1), second * one, epsilon * Identity(N - K - 1))


class_not_eflat = Claim(
    "class-not-eflat",
    [
        Eq(gaussian.e_mixture(two_levels(level, epsilon), two_levels(epsilon, level)), two_levels(harmonic, harmonic)),
        Ne(harmonic, epsilon),
    ],
    where=["0 < N_K < N_V", "epsilon > 0", level > 0, Ne(level, epsilon)],
    expect="proved",
    source=kl_paper("section 4.1"),
    about="The two covariances differ by an exchange of two axes, and each has `N_K` eigenvalues off the floor. Their"
    " e-mixture has one more, so it lies outside the class. An e-flat class would contain it.",
)

half, plane, rotation = Rational(1, 2), Identity(2), MatrixSymbol("U", 2, 2)
nearest = diagonal(1, half)
bias = KL(plane, gaussian.e_mixture(nearest, diagonal(half, 1))) - KL(plane, nearest)

negative_bias_pca = Claim(
    "negative-bias-pca",
    [
        KL(plane, MatMul(rotation, diagonal(level, half), rotation.T)) >= KL(plane, nearest),
        Eq(bias, log(Rational(8, 9), evaluate=False) / 2),
        bias < 0,
    ],
    where=[level > 0, Q.orthogonal(rotation)],
    expect="proved",
    source=kl_paper("sections 3.2 and 6"),
    about="In the plane, at rank 1 and floor 1/2, no member of the class is nearer to the truth than diag(1, 1/2). If"
    " training gives that model or its mirror image with equal chances, their e-mixture is nearer still. This is an"
    " example of the class, with a simpler learner than that of eq. 18.",
)

any_truth = Section("Other true covariances", "What is lost without isotropy, and what takes its place.")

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
UNIT = Eq(Trace(u.T * u), 1)

direction_change = Claim(
    "direction-change",
    Eq(
        2 * KL(Sigma0, C + (level - epsilon) * u * u.T) - 2 * KL(Sigma0, C),
        epsilon_pca.keep_change(level, variance_along, epsilon),
    ),
    where=[Q.positive_definite(Sigma0), Q.positive_definite(C), UNIT, Eq(C * u, epsilon * u), level > 0, "epsilon > 0"],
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
