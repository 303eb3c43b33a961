"""Raises both sides of an inequality between products of roots to the power that clears the roots."""

from fractions import Fraction
from math import comb, lcm

from symgeo.kernel.polynomials.lines import coefficients, unknowns_of
from symgeo.strategies.polynomials.derivations import Row, summed
from symgeo.strategies.polynomials.systems import System, inequalities

_HIGHEST_POWER = 12


def root_equations(system: System) -> dict[int, Row]:
    """For each unknown that is a root of a polynomial in earlier ones, the equation that says so."""
    found = {}
    for equation in system.equations:
        unknown = max(unknowns_of(equation.poly))
        _, *middle, leading = coefficients(equation.poly, unknown)
        if middle and leading.is_constant() and not any(middle):
            found[unknown] = equation
    return found


def without_roots(system: System) -> System | None:
    """The system with one such inequality cleared of its roots, and nothing else about those roots."""
    roots = root_equations(system)
    for row in inequalities(system):
        own = sorted(unknowns_of(row.poly) & roots.keys(), reverse=True)
        power = lcm(*(int(roots[unknown].poly.degrees()[unknown]) for unknown in own))
        larger = system.ring.from_dict({powers: weight for powers, weight in row.poly.terms() if weight > 0})
        sides = larger, larger - row.poly
        is_product = all(len({tuple(powers[i] for i in own) for powers in side.monoms()}) == 1 for side in sides)
        if not (1 < power <= _HIGHEST_POWER and is_product and all(sides)):
            continue
        if any(-1 in system.spelled(side).signs for side in sides):
            continue
        # u**k - v**k is (u - v)**k plus products of u - v and v, which keeps a strict row strict.
        smaller = system.spelled(sides[1])
        mixed = [(Fraction(comb(power, k)), [(row, k), (smaller, power - k)]) for k in range(1, power)]
        raised = summed((Fraction(1), [(row, power)]), *mixed)
        for unknown in own:
            raised = system.remainder(raised, roots[unknown], unknown)
        rest = [other for other in system.rows if unknowns_of(other.poly).isdisjoint(own)]
        return System(system.ring, system.unknowns, [*rest, raised])
    return None
