"""The JSON form of certificates, and the check of each rule's arguments against its annotations."""

import json
from fractions import Fraction
from types import NoneType, UnionType
from typing import ForwardRef, Literal, Union, get_args, get_origin

import pytest

from symgeo import Claim
from symgeo.claims.claim import Use
from symgeo.kernel import verdicts
from symgeo.kernel.arguments import ArgumentReader, slots
from symgeo.kernel.certificates import Proved, read_certificate, rulebook, write_certificate
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import RULES, Certificate
from symgeo.kernel.rules import algebra, logic
from symgeo.kernel.rules.monotone import Segment
from symgeo.running.decide import decide
from symgeo.terms import ONE, Term, var

CLAIM = Claim("claim", "x > 0", uses=Claim("lemma", "x > 1"))
X, T0, T1 = var("x"), {"term": 0}, {"term": 1}


def read(name, arguments):
    return ArgumentReader(CLAIM, [X, ONE]).arguments(rulebook()[name], arguments)


def is_storable(kind, within=()):
    if hasattr(kind, "_fields"):
        return kind in within or all(is_storable(slot.annotation, (*within, kind)) for slot in slots(kind))
    if get_origin(kind) in (tuple, Union, UnionType):
        return all(is_storable(part, within) for part in get_args(kind))
    is_plain = kind in (Term, Use, Fraction, int, bool, str, NoneType, ...)
    return is_plain or get_origin(kind) is Literal or isinstance(kind, ForwardRef | str)


def test_every_rule_has_its_own_id_and_arguments_that_can_be_stored():
    assert len(rulebook()) == len(RULES) > 100
    assert [(rule.id, slot) for rule in RULES for slot in slots(rule.reduce) if not is_storable(slot.annotation)] == []


def test_arguments_get_their_types_back():
    (segment, *_) = read("monotone.monotone", [[T0, T1, T1, True, False], 1, True])
    assert (type(segment), segment) == (Segment, (X, ONE, ONE, True, False))
    cuts = [T0, {"fraction": "-1/2"}, None, [T0, {"fraction": "3/1"}, None, [T0, {"fraction": "4/1"}, None, None]]]
    assert read("bounds.by_boxes", [cuts, 64]) == ((X, Fraction(-1, 2), None, (X, 3, None, (X, 4, None, None))), 64)
    assert read("logic.lemma", [{"listed": 0, "values": [[T0, T1]]}]) == (Use(CLAIM.uses[0].lemma, ((X, ONE),)),)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *[("logic.pick", [index]) for index in (-1, True, 1.0, "1", None, 2**40, T0)],
        ("logic.pick", []),
        ("logic.pick", [0, 0]),
        *[("logic.have", [term]) for term in (0, {"term": -1}, {"term": 2}, {"term": True}, [T0])],
        ("algebra.combine", [[[T0, T1, T1]], None]),
        ("algebra.combine", [[[T0, T1]], -1]),
        ("monotone.monotone", [[T0, T1, T1, 1, 0], 1, True]),
        ("monotone.monotone", [[T0, T1, T1], 1, True]),
        ("bounds.by_boxes", [None, 10**9]),
        *[("bounds.by_boxes", [[T0, cut, None, None], 64]) for cut in (0.5, {"fraction": "1/0"}, {"fraction": "1e9"})],
        ("bounds.by_boxes", [[T0, {"fraction": "1/2"}, None, [T0, {"fraction": "1/2"}, None]], 64]),
        *[("logic.lemma", [{"listed": place, "values": []}]) for place in (1, -1, False)],
    ],
)
def test_an_argument_of_the_wrong_kind_is_rejected(name, arguments):
    with pytest.raises(Rejected):
        read(name, arguments)


def test_what_is_shared_is_stored_once():
    proof = Certificate(algebra.evident)
    for _ in range(2000):
        proof = Certificate(logic.have, (X + 1,), (proof, proof))
    data = json.loads(write_certificate(Proved(proof, Certificate(algebra.evident)), CLAIM))
    assert (len(data["steps"]), len(data["terms"])) == (2001, 3)


@pytest.mark.parametrize("child", [0, 1, -1])
def test_a_step_cannot_rest_on_itself(child):
    data = {"format": 1, "proof": 0, "point": 0, "terms": [], "steps": [["logic.each", [], [child]]]}
    with pytest.raises(Rejected, match="out of range"):
        read_certificate(json.dumps(data), CLAIM)


def test_notation_that_is_not_written_out_is_rejected():
    text = write_certificate(Proved(*[Certificate(logic.have, (Term("sqrt", (X,)),))] * 2), CLAIM)
    with pytest.raises(Rejected, match="not unfolded"):
        read_certificate(text, CLAIM)


def test_a_verdict_gives_its_certificate_back():
    claim = Claim("claim", "x^2 > x", where="x > 0")
    verdict = decide(claim, {}, seconds=60, seed=0)
    assert dict(read_certificate(verdict.certificate, claim).values) == {X: verdict.witness["x"]}
    with pytest.raises(Rejected, match="no such way"):
        verdicts.checked(claim, verdict.certificate.replace('"failure":0', '"failure":-2'), {})
