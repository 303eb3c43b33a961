"""A chain of equalities and inequalities, each link of which is a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any

from symgeo.claims.claim import Claim
from symgeo.claims.definitions import read_definitions
from symgeo.errors import InputError
from symgeo.syntax.formula.probability import almost_surely
from symgeo.syntax.reading import (
    implied_conditions,
    name_of,
    read_conditions,
    read_expression,
    read_mapping,
    read_scope,
    several,
)
from symgeo.terms import Sort, Term
from symgeo.terms.matrices import relation
from symgeo.terms.matrix_arithmetic import comparison


@dataclass(frozen=True)
class Step:
    """One link: the relation of the previous line to `expression`, and why it holds."""

    relation: str
    expression: Any
    why: str = ""
    _: KW_ONLY
    uses: Any = ()
    hints: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.relation not in ("=", "==", "<", "<=", ">", ">="):
            raise InputError(f"a step starts with one of the relations ==, <, <=, > and >=, not {self.relation!r}")


def combined_relation(relations: Sequence[str]) -> str | None:
    """What a chain says of its two ends, or None if it says nothing."""
    unequal = set(relations) - {"=="}
    for strict in "<>":
        if unequal and unequal <= {strict, strict + "="}:
            return strict if strict in unequal else strict + "="
    return None if unequal else "=="


def derive(id: str, start: Any, steps: Sequence[Step], **options: Any) -> Claim:
    """The claim that relates `start` to the last step, with the links as its steps `id.1`, `id.2`, ...

    The options are those of `Claim`. The domain, `uses`, `hints` and `example` apply to every link.
    """
    if not isinstance(steps, Sequence) or not all(isinstance(step, Step) for step in steps):
        raise InputError(f"claim {id!r}: the steps of a derivation are a list of Step objects")
    relations = ["==" if step.relation == "=" else step.relation for step in steps]
    overall = combined_relation(relations)
    if not steps or overall is None:
        raise InputError(f"claim {id!r}: a derivation needs steps whose relations all point the same way")
    written = [start, *(step.expression for step in steps)]
    try:
        scope = read_scope(read_definitions(options.get("define", ())), options.get("where", ()), written)
        lines = [read_expression(line, scope) for line in written]
        where = read_conditions(options.get("where", ()), scope)
        hints, point = (read_mapping(name, options.get(name)) for name in ("hints", "example"))
        statements = [_related(sign, *sides) for sign, sides in zip(relations, pairwise(lines), strict=True)]
    except InputError as error:
        raise InputError(f"claim {id!r}: {error}") from None
    integers = [Term("integer", (read_expression(name_of(name)),)) for name in several(options.get("integer", ()))]
    conditions = [*integers, *where, *implied_conditions(written, options.get("where", ()))]
    links = []
    for number, step in enumerate(steps, 1):
        link = Claim(
            f"{id}.{number}",
            statements[number - 1],
            where=conditions,
            _scope=scope,
            source=options.get("source", ""),
            about=step.why,
            uses=[*several(options.get("uses", ())), *several(step.uses)],
            hints={**hints, **read_mapping("hints", step.hints)},
        )
        names = {symbol.data for symbol in link.symbols}
        example = {name: value for name, value in point.items() if name_of(name) in names}
        links.append(link._with(example=link._values(example)))
    own = {key: value for key, value in options.items() if key not in ("where", "uses", "hints")}
    return Claim(id, _related(overall, lines[0], lines[-1]), where=conditions, steps=links, _scope=scope, **own)


def _related(sign: str, left: Term, right: Term) -> Term:
    if Sort.MATRIX in (left.sort, right.sort):
        return comparison(sign, left, right)
    # An equation between random numbers that SymPy's matrices make is one between 1 by 1 matrices.
    if sign == "==" and all(symbol.op in ("var", "matrix", "function", "measure") for symbol in left.free | right.free):
        return relation(sign, left, right)
    return almost_surely(Term(sign, (left, right)))
