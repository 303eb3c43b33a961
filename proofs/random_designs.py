"""The risk when the design is random, beside the paper's theorem for a fixed one."""

from symgeo import Figure, Section

section = Section(
    "Random designs",
    "The paper warns that its examples say nothing of a random design. For isotropic Gaussian designs the risk has a"
    " known limit as n and p grow in proportion (Hastie, Montanari, Rosset and Tibshirani, arXiv:1903.08560), which is"
    " cited here and not proved. It has the same terms as `risk-theorem`. Fitted noise diverges as p/n nears 1 and then"
    " falls, while the missed signal grows.",
)


def _double_descent() -> object:
    from symgeo.plots import double_descent_figure

    return double_descent_figure()


figure = Figure(
    "double-descent",
    "Double descent: the limit of the excess risk and its two terms, against the number of features for each"
    " observation, with simulations at `n = 40`. Below 1 the estimator is least squares.",
    _double_descent,
)
