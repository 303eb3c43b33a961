"""The quantities of the decomposition and the conditions on them, for any way of integrating over the data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sympy import Expr, Function, IndexedBase, Sum, Symbol, exp, log

from symgeo import Finite, ForAll, Measure, define
from symgeo.theory import exponential_family as theory

from .exponential_families import c0, i, n, theta0
from .papers import equal

rho, m = Measure("rho"), Symbol("m")
trained_theta, trained_c = IndexedBase("theta_hat"), IndexedBase("c_hat")


def average(body: Expr) -> Expr:
    """The mean over training sets m."""
    return rho.integral(body, m)


@dataclass(frozen=True)
class Space:
    """The data are `points`, each with its measure. `mark` tells this space's names from those of another."""

    points: tuple[tuple[Symbol, Measure], ...]
    mark: str = ""

    def integral(self, body: Expr) -> Expr:
        for point, measure in reversed(self.points):
            body = measure.integral(body, point)
        return body

    def everywhere(self, condition: Any) -> Any:
        for point, measure in reversed(self.points):
            condition = measure.everywhere(condition, point)
        return condition

    def function(self, name: str, *first: Expr) -> Expr:
        return Function(name)(*first, *(point for point, _ in self.points))

    def named(self, name: str, body: Expr, latex: str, about: str = "") -> Expr:
        mark = f"_{{{self.mark}}}" * bool(self.mark)
        return define(name + self.mark, body, latex=latex.replace("@", mark), about=self._on_this_space(about))()

    def _on_this_space(self, about: str) -> str:
        return f"{about.removesuffix('.')}, on pairs (v, h)." if about and self.mark else about

    @property
    def truth(self) -> Expr:
        return self.function("P")

    @property
    def projection(self) -> Expr:
        return self.function("Q0")

    @property
    def trained(self) -> Expr:
        return self.function("Q", m)

    @cached_property
    def mass(self) -> Expr:
        body = self.integral(theory.geometric_mean(self.trained, average))
        return self.named("Z_bar", body, r"\bar{Z}@", "The mass of the geometric mean of the trained models.")

    @cached_property
    def mixture(self) -> Expr:
        points = [point for point, _ in self.points]
        return define(
            f"Q_bar{self.mark}({', '.join(map(str, points))})",
            theory.geometric_mean(self.trained, average) / self.mass,
            latex=r"\bar{Q}" + f"_{{{self.mark}}}" * bool(self.mark),
            about=self._on_this_space("The e-mixture of the trained models."),
        )(*points)

    def from_truth(self, model: Expr) -> Expr:
        return theory.divergence(self.truth, model, self.integral, may_vanish=True)

    @cached_property
    def error(self) -> Expr:
        return self.named("GE", average(self.from_truth(self.trained)), r"\mathrm{GE}@", "The generalization error.")

    @cached_property
    def bias(self) -> Expr:
        body = theory.divergence(self.projection, self.mixture, self.integral)
        return self.named("Bias", body, r"\mathrm{Bias}@", "The data bias, as a divergence (eq. 13).")

    @cached_property
    def variance(self) -> Expr:
        body = average(theory.divergence(self.mixture, self.trained, self.integral))
        return self.named("Var", body, r"\mathrm{Var}@", "The variance.")

    def trained_in_family(self, statistic: Expr) -> list[Any]:
        """The statistic is given by its entry i. The trained parameters are integrable."""
        exponent = Sum(trained_theta[m, i] * statistic, (i, 1, n)) - trained_c[m]
        return [
            n >= 0,
            rho.everywhere(self.everywhere(equal(self.trained, exp(exponent))), m),
            ForAll(Finite(average(trained_theta[m, i])), (i, 1, n)),
            Finite(average(trained_c[m])),
        ]

    def flat(self, statistic: Expr, entropy: Expr) -> list[Any]:
        """The truth is a law, and Q0 and the trained models are members of the family."""
        return [
            self.everywhere(self.truth >= 0),
            equal(self.integral(self.truth), 1),
            Finite(entropy),
            equal(average(1), 1),
            *self.trained_in_family(statistic),
            rho.everywhere(equal(self.integral(self.trained), 1), m),
            self.everywhere(equal(self.projection, exp(Sum(theta0[i] * statistic, (i, 1, n)) - c0))),
            equal(self.integral(self.projection), 1),
        ]

    def mixture_has_means(self, statistic: Expr) -> list[Any]:
        return [self.mass > 0, ForAll(Finite(self.integral(self.mixture * statistic)), (i, 1, n))]

    def means_match(self, statistic: Expr) -> Any:
        return ForAll(
            equal(self.integral(self.truth * statistic), self.integral(self.projection * statistic)), (i, 1, n)
        )

    @property
    def free_energy(self) -> Expr:
        """The constant of eq. 6."""
        return -log(self.mass)
