"""Small changes to a claim, of the kind that a slip of the pen makes."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice, zip_longest

from symgeo.claims.claim import Claim
from symgeo.claims.verdict import Verdict
from symgeo.terms import (
    BINDERS,
    ONE,
    RELATIONS,
    ZERO,
    Abbreviation,
    Term,
    abbreviations_in,
    call,
    conjunction,
    conjuncts,
    matrices,
    measures,
    num,
    substitute,
    transform,
    unfold,
)

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=="}
_EQUATIONS = ("==", "is_equal")
_SUMS = ("add", "matrix_add")
# A changed size would not make a false claim, but a meaningless one.
_SIZED = ("matrix", "matrix_identity", "matrix_zero")

Place = tuple[int, ...]
Slip = tuple[Place, Term, Term]  # where, what stood there, and what stands there now


@dataclass(frozen=True)
class Mutant:
    """`kind` is opposite, sign, constant, hypothesis or definition. An opposite has the other truth value."""

    kind: str
    change: str
    claim: Claim


def mutants(verdict: Verdict, most: int, seed: int) -> list[Mutant]:
    """Up to `most` mutants, the kinds taking turns."""
    claim = verdict.claim
    if verdict.outcome == "refuted":
        return list(_repairs(verdict))[:most]
    kinds = [list(kind(claim)) for kind in (_opposites, _signs, _constants, _hypotheses)]
    rng = random.Random(f"{seed}:{claim.id}")
    for kind in kinds:
        rng.shuffle(kind)
    del kinds[0][1:]
    kinds.append(list(_definitions(claim, rng, most)))
    distinct: dict[tuple[Term, ...], Mutant] = {}
    for mutant in filter(None, chain.from_iterable(zip_longest(*kinds))):
        distinct.setdefault((mutant.claim.statement, *mutant.claim.conditions), mutant)
    return list(distinct.values())[:most]


def _places(term: Term, place: Place = ()) -> Iterator[tuple[Place, Term, Term]]:
    """Each part that a reader sees, with its place and its parent."""
    count = len(term.data.parameters) if term.op == "named" else len(term.args)
    count = 0 if term.op in _SIZED else 1 if term.op in matrices.SEQUENCES else count
    for index, part in enumerate(term.args[:count]):
        if not (term.op in BINDERS and index == 1):
            yield (*place, index), part, term
            yield from _places(part, (*place, index))


def _replaced(term: Term, place: Place, new: Term) -> Term:
    if not place:
        return new
    args = list(term.args)
    args[place[0]] = _replaced(args[place[0]], place[1:], new)
    return Term(term.op, tuple(args), term.data)


def _mutant(claim: Claim, kind: str, place: Place, old: Term, new: Term) -> Mutant:
    change = f"{_brief(old)} becomes {_brief(new)}"
    return Mutant(kind, change, claim._with(statement=_replaced(claim.statement, place, new)))


def _brief(term: Term) -> str:
    written = str(term)
    return written if len(written) <= 60 else f"{written[:28]} … {written[-28:]}"


def _opposite(relation: Term) -> Term | None:
    if relation.op in _OPPOSITES:
        return Term(_OPPOSITES[relation.op], relation.args)
    if relation.op == "==":
        return Term("==", (relation.args[0], Term("add", (relation.args[1], ONE))))
    if relation.op in ("forall", "is_everywhere") and (inner := _opposite(relation.args[0])):
        return _replaced(relation, (0,), inner)
    if relation.op == "is_equal":
        rows, columns = matrices.sizes(unfold(relation.args[1]))
        shifted = Term("matrix_add", (relation.args[1], matrices.identity(rows)))
        return Term("is_equal", (relation.args[0], shifted)) if rows is columns else None
    return None


def _opposites(claim: Claim) -> Iterator[Mutant]:
    relations = conjuncts(claim.statement)
    for index, relation in enumerate(relations):
        if opposite := _opposite(relation):
            yield _mutant(claim, "opposite", (index,) * (len(relations) > 1), relation, opposite)


def _sign_slips(term: Term) -> Iterator[Slip]:
    for place, part, parent in _places(term):
        is_side = parent.op in _EQUATIONS and place[-1] == 1 and part.op not in _SUMS
        is_signed = parent.op in (*_SUMS, "is_positive_definite", "is_positive_semidefinite") or part.op == "neg"
        if (is_side or is_signed) and part is not ZERO and part.op != "matrix_zero":
            yield place, part, _times(-1, part)


def _times(factor: int, term: Term) -> Term:
    if matrices.is_matrix(term):
        return call("matrix_scale", factor, term)
    return -term if factor == -1 else factor * term


def _constant_slips(term: Term, *, has_tolerances: bool = False) -> Iterator[Slip]:
    for place, part, parent in _places(term):
        # The bound on a measurement is a tolerance, and an experiment cannot tell it from a looser one.
        if part.op in ("num", "decimal") and not (has_tolerances and parent.op in _OPPOSITES):
            value = Fraction(part.data)
            changed = num(value + 1 if value.denominator == 1 else 2 * value)
            yield place[:-1], parent, _replaced(parent, place[-1:], changed)


def _signs(claim: Claim) -> Iterator[Mutant]:
    return (_mutant(claim, "sign", *slip) for slip in _sign_slips(claim.statement))


def _constants(claim: Claim) -> Iterator[Mutant]:
    slips = _constant_slips(claim.statement, has_tolerances=claim.experiment is not None)
    return (_mutant(claim, "constant", *slip) for slip in slips)


def _definitions(claim: Claim, rng: random.Random, most: int) -> Iterator[Mutant]:
    """A slip in one definition that the statement rests on. The definitions take turns, and each is first doubled."""
    slips = []
    for definition in abbreviations_in(claim.statement):
        inner = [*_sign_slips(definition.body), *_constant_slips(definition.body)]
        rng.shuffle(inner)
        slips.append([(definition, *slip) for slip in [((), definition.body, _times(2, definition.body)), *inner]])
    rng.shuffle(slips)
    for definition, place, old, new in islice(filter(None, chain.from_iterable(zip_longest(*slips))), most):
        name, is_doubled = definition.name, not place and new is _times(2, old)
        change = f"{name} is doubled" if is_doubled else f"in {name}, {_brief(old)} becomes {_brief(new)}"
        yield Mutant("definition", change, redefined(claim, definition, _replaced(definition.body, place, new)))


def redefined(claim: Claim, definition: Abbreviation, body: Term) -> Claim:
    """The claim and its steps as they would be with another body for this definition. Its lemmas stay as they are."""
    changed = {definition: replace(definition, body=body)}

    def step(node: Term) -> Term:
        if node.op != "named":
            return node
        if node.data not in changed:
            changed[node.data] = replace(node.data, body=anew(node.data.body))
        return Term("named", node.args, changed[node.data])

    def anew(term: Term) -> Term:
        return transform(term, step) if definition in abbreviations_in(term) else term

    def copied(original: Claim) -> Claim:
        return original._with(
            statement=anew(original.statement),
            conditions=tuple(map(anew, original.conditions)),
            hints=tuple(replace(hint, terms=tuple(map(anew, hint.terms))) for hint in original.hints),
            steps=tuple(map(copied, original.steps)),
        )

    return copied(claim)


def _hypotheses(claim: Claim) -> Iterator[Mutant]:
    # An experiment's conditions say where to measure, so it cannot run without them.
    if claim.experiment is not None:
        return
    formulas = [unfold(part) for part in (claim.statement, *claim.conditions)]
    implicit = [*matrices.implicit_conditions(formulas), *measures.implicit_conditions(formulas)]
    for condition in (condition for condition in claim.conditions if condition not in implicit):
        weaker = claim._with(conditions=tuple(other for other in claim.conditions if other is not condition))
        example = tuple((symbol, value) for symbol, value in claim.example if symbol in weaker.symbols)
        yield Mutant("hypothesis", f"{_brief(condition)} is dropped", weaker._with(example=example))


def at_witness(verdict: Verdict, statement: Term) -> Claim:
    claim = verdict.claim
    point = {symbol: value for symbol in claim.symbols if (value := (verdict.witness or {}).get(symbol.data))}
    conditions = tuple(substitute(condition, point) for condition in claim.conditions if condition.free - point.keys())
    emptied = dict.fromkeys(("uses", "steps", "hints", "example", "witness"), ())
    return claim._with(statement=substitute(statement, point), conditions=conditions, **emptied)


def definedness(statement: Term) -> Term:
    """True exactly where every side of the statement is defined."""
    relations = [part for part in conjuncts(statement) if part.op in RELATIONS | matrices.PROPERTIES]
    sides = (side for relation in relations for side in relation.args)
    return conjunction(Term(_EQUATIONS[matrices.is_matrix(side)], (side, side)) for side in sides)


def _repairs(verdict: Verdict) -> Iterator[Mutant]:
    """A refuted claim, changed so as to be true at its witness. A check that refutes even this one tells nothing."""
    statement = verdict.claim.statement
    if statement.op in RELATIONS:
        left, right = statement.args
        is_equation = statement.op == "=="
        gap = Term(">", (Term("abs", (left - right,)), ZERO))
        opposite = gap if is_equation else Term(_OPPOSITES[statement.op], statement.args)
        yield Mutant("opposite", "the relation is negated, at the witness", at_witness(verdict, opposite))
    elif definedness(statement).args:
        change = "each side is compared with itself, at the witness"
        yield Mutant("opposite", change, at_witness(verdict, definedness(statement)))
