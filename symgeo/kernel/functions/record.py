"""What the kernel knows of one function. Unless a field says otherwise, it is called with the call's arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from flint import acb, arb, arb_series

from symgeo.kernel.intervals import Interval
from symgeo.kernel.linear import Signs
from symgeo.kernel.monomials import Series
from symgeo.terms import Term, call, conjunction

Conditions = Callable[..., Sequence[Term]]
Partials = Sequence[tuple[Term, Term]]
NAN = arb.nan()
COMPLEX_NAN = acb("nan")


class Known(Protocol):
    """What some facts make evident."""

    def signs(self, term: Term) -> Signs: ...

    def is_fractional(self, term: Term) -> bool: ...

    def span(self, term: Term) -> Interval: ...


class Whole(Enum):
    """When a value is a whole number."""

    ALWAYS = auto()
    AT_WHOLE_ARGUMENTS = auto()


class Monotone(NamedTuple):
    """Rising (direction 1) or falling (-1) on the whole domain, or from `start` on."""

    direction: int
    start: Term | None = None
    strict: bool = True


class Bound(NamedTuple):
    """Where the condition holds, the value is defined and the call is below (<, <=) or above (>) it."""

    relation: str
    value: Term
    provided: Term
    source: str  # the theorem, as `assumes` lists it; empty for a definition


@dataclass(frozen=True, kw_only=True)
class Function:
    """A field that is left out means that nothing is known, so that whatever needs it is rejected."""

    name: str

    # Conditions that suffice, given that the arguments have the property. Each is defined where the earlier ones hold.
    defined: Conditions
    continuous: Conditions | None  # On a set where they hold throughout.
    smooth: Conditions | None  # All around a point where they hold. They also make `partials` defined.
    # Which argument `continuous`, `smooth` and `partials` hold still, and the record for when it moves.
    fixed: int | None = None
    unfixed: Function | None = None
    # Each of these puts the arguments outside the domain, under every usual convention.
    violations: Conditions | None = None
    # These hold wherever the call is defined.
    necessary: Conditions | None = None

    # From intervals, to one that holds every value that is defined.
    enclosure: Callable[..., Interval]
    # From an interval that holds the value, and the arguments, to one that holds the first argument.
    preimage: Callable[..., Interval] | None = None
    # From balls, to a ball, or nan. Only the search uses it.
    value: Callable[..., arb]
    # From complex balls, to one that is finite only if the function extends holomorphically to all of them.
    holomorphic: Callable[..., acb] | None = None
    # Arb's Taylor series, if that fails wherever the function is singular.
    taylor: Callable[[arb_series], arb_series] | None = None

    # Pairs (slope, inner): the derivative is the sum of each slope times the derivative of its inner term.
    partials: Callable[..., Partials] | None = None
    # An equal term with the same domain. It gives the normal form and the series, where the record has none.
    formula: Callable[..., Term] | None = None
    # From the algebra and the arguments' normal forms, to the normal form. Otherwise the call is an unknown.
    normal: Callable[..., Any] | None = None
    # From an `Expander` and the arguments.
    series: Callable[..., Series] | None = None

    # From a `Known` and the arguments, to the signs that the value can have.
    signs: Callable[..., Signs] | None = None
    whole: Whole | None = None
    monotone: Monotone | None = None
    # The plainest first.
    bounds: Callable[..., Sequence[Bound]] | None = None


def everywhere(*_: Term) -> list[Term]:
    return []


def positive(x: Term) -> list[Term]:
    return [call(">", x, 0)]


def either(*alternatives: list[Term]) -> Term:
    return Term("or", tuple(map(conjunction, alternatives)))


def whole_number(x: Term) -> Term:
    return call("integer", x)


def slope(derivative: Callable[[Term], Term]) -> Callable[[Term], Partials]:
    """The partials of a function of one argument."""
    return lambda u: [(derivative(u), u)]


def sign_of_argument(known: Known, x: Term) -> Signs:
    return known.signs(x)


def off_cuts(function: Callable[[acb], acb], is_clear: Callable[[acb], bool]) -> Callable[[acb], acb]:
    return lambda z: function(z) if is_clear(z) else COMPLEX_NAN


def within_unit(z: acb) -> bool:
    return abs(z.real) < 1


def off_imaginary_cuts(z: acb) -> bool:
    return abs(z.imag) < 1 or z.real != 0


def on_edge(function: Callable[[arb], arb]) -> Callable[[arb], arb]:
    """A ball around 1 or -1 reaches outside the function's domain, where the true argument is unlikely to be."""

    def value(x: arb) -> arb:
        for edge in (1, -1):
            if x.is_finite() and x.contains(edge) and x.rad() < 1e-9:
                return function(arb(edge)) + arb(0, 3 * x.rad().sqrt())
        return function(x)

    return value
