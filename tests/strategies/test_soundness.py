"""Every `proved` and `refuted` on random claims, against the independent evaluator."""

from contextlib import suppress
from itertools import islice

from formulas import domains, expressions, fuzzing, points
from hypothesis import event, given
from hypothesis import strategies as st
from oracle import Undefined, Unsure, gap_sign, holds, value

from symgeo import Claim, InputError
from symgeo.running.decide import decide
from symgeo.terms import Term

# Laws that hold only under side conditions, so that many claims are nearly true.
LAWS = [
    "log({0}*{1}) == log({0}) + log({1})",
    "sqrt({0}*{1}) == sqrt({0})*sqrt({1})",
    "sqrt({0}**2) == {0}",
    "exp(log({0})) == {0}",
    "({0}**2)**{1} == {0}**(2*{1})",
    "{0}**({1} + 1) == {0}*{0}**{1}",
    "{0}*{1}/{1} == {0}",
    "asin(sin({0})) == {0}",
    "atan(tan({0})) == {0}",
    "acos(cos({0})) == abs({0})",
    "cos(asin({0})) == sqrt(1 - {0}**2)",
    "acosh(cosh({0})) == {0}",
    "LambertW({0}*exp({0})) == {0}",
    "gamma({0} + 1) == {0}*gamma({0})",
    "floor({0} + {1}) == floor({0}) + floor({1})",
    "log(1 + {0}) < {0}",
    "exp({0}) >= 1 + {0} + {0}**2/2",
    "sin({0}) <= {0}",
    "{0} + 1/{0} >= 2",
    "{0}**2 + {1}**2 > 2*{0}*{1}",
    "abs({0} + {1}) >= abs({0})",
    "{0}*log({0}) >= {0} - 1",
    "atan({0}) <= {0}",
]
small = expressions.filter(lambda text: len(text) < 25).map("({})".format)
statements = st.one_of(
    st.builds("{} {} {}".format, expressions, st.sampled_from(["<", "<=", ">", ">=", "=="]), small),
    st.builds(str.format, st.sampled_from(LAWS), small, small),
)


@fuzzing(120)
@given(statements, domains)
def test_no_verdict_is_wrong(statement, conditions):
    whole = ["n"] if any(symbol.data == "n" for symbol in Claim("c", statement, where=conditions).symbols) else []
    claim = Claim("c", statement, where=conditions, integer=whole)
    try:
        verdict = decide(claim, {}, seconds=0.6, seed=0)
    except InputError:
        assert next(points(claim.conditions), None) is None
        return
    event(verdict.outcome)
    if verdict.outcome == "proved":
        for point in islice(points(claim.conditions, claim.statement, stride=3), 120):
            with suppress(Unsure):
                assert holds(Term("valid", (claim.statement,)), point) or is_tight(claim.statement, point)
    elif verdict.outcome == "refuted":
        with suppress(Unsure):
            point = {name: value(exact, {}) for name, exact in verdict.witness.items()}
            assert all(holds(fact, point) or is_tight(fact, point) for fact in claim.conditions)
            assert not holds(Term("valid", (claim.statement,)), point) or is_tight(claim.statement, point)


def is_tight(relation, point):
    """The sides agree to every digit computed, but not exactly, so the evaluator cannot judge."""
    with suppress(Undefined):
        sides = [value(side, point) for side in relation.args]
        return relation.op != "integer" and gap_sign(*sides) == 0 and any(hasattr(side, "_mpf_") for side in sides)
    return False
