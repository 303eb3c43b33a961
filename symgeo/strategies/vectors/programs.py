"""Whether a form is a positive combination of some others, at one value of the parameters: a semidefinite program."""

from collections.abc import Collection, Sequence
from math import sqrt
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from symgeo.strategies.vectors.forms import Form

Array: TypeAlias = Any
_PENALTY = 1e4  # for a unit of error in an equation. It also bounds the weights that can be found.
_NEGLIGIBLE = 2e-6
_STRICT_SHARE = 1e-2


class Column(NamedTuple):
    """A form that gets a weight. `place` is (block, i, j) where the weights make a semidefinite matrix."""

    form: Form
    relation: str = ">="
    cost: float = 1.0
    place: tuple[int, int, int] | None = None


def blocks_of(columns: Sequence[Column], active: Collection[int]) -> list[list[list[int | None]]]:
    """For each block, the symmetric table of its active columns. A row without its diagonal is left out."""
    at = {place: k for k in active if (place := columns[k].place)}
    members: dict[int, list[int]] = {}
    for block, i, j in sorted(at):
        members.setdefault(block, []).extend([i] if i == j else [])
    return [
        [[at.get((block, min(i, j), max(i, j))) for j in rows] for i in rows] for block, rows in members.items() if rows
    ]


def solve(columns: Sequence[Column], active: Sequence[int], system: Array, is_strict: bool) -> dict[int, float] | None:
    """Weights for the active columns. Each row of `system` is an equation, with its right side last."""
    import clarabel
    from scipy import sparse

    system = system[:, [*active, -1]]
    largest = np.abs(system).max(axis=1)
    system = system[largest > 1e-11] / largest[largest > 1e-11, None]
    count, size, where = len(system), len(active), {k: position for position, k in enumerate(active)}
    unit = np.eye(size + 2 * count)
    signed = [where[k] for k in active if columns[k].relation != "==" and not columns[k].place]
    rows = [np.hstack([system[:, :-1], np.eye(count), -np.eye(count)]), -unit[signed], -unit[size:]]
    bounds = [system[:, -1], np.zeros(len(signed) + 2 * count)]
    if is_strict:
        rows.append(-unit[[where[k] for k in active if columns[k].relation == ">"]].sum(axis=0, keepdims=True))
        bounds.append(np.array([-_STRICT_SHARE]))
    cones = [clarabel.ZeroConeT(count), clarabel.NonnegativeConeT(len(signed) + 2 * count + is_strict)]
    for block in blocks_of(columns, active):
        entries = [(block[i][j], 1 if i == j else sqrt(2)) for j in range(len(block)) for i in range(j + 1)]
        rows.append(np.array([0 * unit[0] if k is None else -stretch * unit[where[k]] for k, stretch in entries]))
        bounds.append(np.zeros(len(entries)))
        cones.append(clarabel.PSDTriangleConeT(len(block)))
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-10
    settings.chordal_decomposition_enable = False
    costs = np.array([*(columns[k].cost for k in active), *[_PENALTY] * (2 * count)])
    constraints, ridge = sparse.csc_matrix(np.vstack(rows)), sparse.identity(len(costs), format="csc") * 1e-6
    solution = clarabel.DefaultSolver(ridge, costs, constraints, np.concatenate(bounds), cones, settings).solve()
    weights = np.array(solution.x[:size])
    error = np.abs(system[:, :-1] @ weights - system[:, -1]).max(initial=0)
    if "Infeasible" in str(solution.status) or not (error < _NEGLIGIBLE and solution.r_prim < _NEGLIGIBLE):
        return None
    return dict(zip(active, map(float, weights), strict=True))
