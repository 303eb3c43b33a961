"""Asks z3 about polynomial lines. Its word is trusted only by the rule `by_z3`; elsewhere it guides the search."""

from collections.abc import Sequence
from typing import Any

import z3

from symgeo.kernel.errors import require
from symgeo.kernel.knowledge import Knowledge
from symgeo.kernel.linear import ANY, RELATION_OF
from symgeo.kernel.polynomials.lines import Line
from symgeo.kernel.polynomials.relaxation import relaxation
from symgeo.terms import Term

# z3 does not count the steps inside a resultant, so on a large system only a small effort is sure to end soon.
_SAFE_EFFORT = 50_000
_MOST_TAME_SOLUTIONS = 64
_MOST_MONOMIALS = 120
_HIGHEST_DEGREE = 12
_OPERATORS = {"==": "=", "!=": "distinct"}


def is_within_reach(lines: Sequence[Line]) -> bool:
    return all(line.poly.total_degree() <= _HIGHEST_DEGREE and len(line.poly) <= _MOST_MONOMIALS for line in lines)


def assertion(line: Line) -> str:
    """The line in SMT-LIB, with unknowns named x0, x1 and so on."""
    if line.signs not in RELATION_OF:
        return "(assert true)" if line.signs == ANY else "(assert false)"
    monomials = []
    for powers, weight in line.poly.terms():
        size = f"(/ {abs(weight.p)!s}.0 {weight.q!s}.0)"
        factors = "".join(f" x{unknown}" * int(power) for unknown, power in enumerate(powers))
        monomials.append(f"(* {f'(- {size})' if weight < 0 else size} 1.0{factors})")
    relation = RELATION_OF[line.signs]
    return f"(assert ({_OPERATORS.get(relation, relation)} (+ 0.0 0.0 {' '.join(monomials)}) 0.0))"


def solver_for(count: int, assertions: Sequence[str], effort: int, context: z3.Context, **options: int) -> z3.Solver:
    """`effort` counts z3's own steps, so that its answer does not depend on the machine's speed or load."""
    solver = z3.Tactic("qfnra-nlsat", context).solver()
    # The levelwise projection crashes now and then: https://github.com/Z3Prover/z3/pull/9991
    solver.set(rlimit=effort, lws=False, **options)
    solver.from_string("\n".join([*(f"(declare-const x{unknown} Real)" for unknown in range(count)), *assertions]))
    return solver


def solve(
    knowledge: Knowledge, relations: tuple[Term, ...], effort: int, factors_radicands: bool = False
) -> tuple[Any, dict[Term, Any]]:
    """z3's answer on whether the relations can all hold, and its values for the unknowns if they can."""
    _, unknowns, lines = relaxation(knowledge, relations, factors_radicands)
    require(is_within_reach(lines), "too large for z3")
    if max((line.poly.total_degree() for line in lines), default=0) ** len(unknowns) > _MOST_TAME_SOLUTIONS:
        effort = min(effort, _SAFE_EFFORT)
    assertions, context = [*map(assertion, lines)], z3.Context()
    solver = solver_for(len(unknowns), assertions, effort, context)
    answer = solver.check()
    if answer == z3.unsat:
        # z3 4.13.0 and 4.15.4 miss a point of tangency under some orders of the unknowns, so a second order may object.
        shuffled = {"shuffle_vars": True, "reorder": False, "seed": 1}
        solver = solver_for(len(unknowns), assertions, min(effort, _SAFE_EFFORT), context, **shuffled)
        if solver.check() == z3.sat:
            answer = z3.sat
    if answer != z3.sat:
        return answer, {}
    model = solver.model()
    names = (z3.Real(f"x{place}", context) for place in range(len(unknowns)))
    return answer, {term: model.eval(name, model_completion=True) for term, name in zip(unknowns, names, strict=True)}


def is_impossible(knowledge: Knowledge, relations: tuple[Term, ...], effort: int, factors_radicands: bool) -> bool:
    return bool(solve(knowledge, relations, effort, factors_radicands)[0] == z3.unsat)
