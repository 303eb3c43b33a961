"""Each general rule, offered a false goal, rejects or leaves a goal that the independent evaluator finds false."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from formulas import points
from oracle import Undefined, Unsure, holds

import symgeo
from symgeo import Citation, Claim, Verdict
from symgeo.claims.claim import Use
from symgeo.kernel import verdicts
from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected
from symgeo.kernel.goals import FALSE, Certificate, Goal, Rule, check, obligations, rule
from symgeo.kernel.rules import algebra, bounds, domains, logic, monotone, polynomial, special_values
from symgeo.kernel.rules import points as point_rules
from symgeo.kernel.rules.monotone import Segment
from symgeo.strategies.prover import new_search
from symgeo.syntax.parser import parse_conditions, parse_expression
from symgeo.terms import INFINITY, MINUS_INFINITY, ONE, ZERO, Term, call, conjunction, num, unfold, var

x, y, n, k = map(var, "xynk")


def term(text):
    if isinstance(text, Term):
        return text
    return unfold(conjunction(parse_conditions(text)) if re.search("[<>=]", text) else parse_expression(text))


def goal(wanted, *facts):
    return Goal(Context.of(map(term, facts)), term(wanted))


def of(op, *parts):
    return Term(op, tuple(map(term, parts)))


def is_false(candidate):
    for point in points(candidate.context.facts, candidate.proposition):
        with suppress(Undefined, Unsure):
            if not holds(candidate.proposition, point):
                return True
    return False


def left_by(applied, start, *args):
    try:
        return [item for item in obligations(applied, start, args) if isinstance(item, Goal)]
    except Rejected:
        return None


def ray(lo, closed=True):
    return Segment(x, term(lo), INFINITY, closed)


ROOT_LAW = Claim("root", "sqrt(x**2) == x", where="x >= 0")
EVERY_K = of("forall", "k <= 3", k, "1", "3")

FALSE_STEPS = [
    (logic.assumption, goal("x > 1", "x > 0"), ()),
    (logic.each, goal("x > 0, x > 1", "x > 0"), ()),
    (logic.pick, goal(of("or", "x > 1", "x < 0"), "x > 0"), (0,)),
    (logic.well_formed, goal(of("valid", "x/x == 1")), ()),
    (logic.absurd, goal("x > 1", "x > 0"), ()),
    (logic.contradicts, goal(FALSE, "x > 0", "x < 1"), (term("x < 1"),)),
    (logic.contradicts, goal(FALSE, "x > 0"), (term("x < 0"),)),
    (logic.have, goal("x > 0"), (term("log(x) <= x"),)),
    (logic.forget, goal("x > 1", "x > 0"), ((term("x > 0"),),)),
    (logic.cases, goal("x > 0"), (term("log(x) > 0"),)),
    (logic.whole_cases, goal("x**2 == x", "0 <= x <= 1"), (x, 0, 1)),
    (logic.whole_cases, goal("n**2 == n", of("integer", n), "0 <= n <= 2"), (n, 0, 1)),
    (logic.introduce, goal("x == 1"), (x, ONE)),
    (logic.introduce, goal("x > 0"), (y, term("log(x)"))),
    (logic.eliminate, goal("x == 1", "x**2 == 1"), (x, ONE)),
    (logic.replace, goal(of("valid", "x/x == 1")), (term("x/x"), ONE)),
    (logic.replace, goal("summation(x, (x, 1, 2)) == 2", "x == 1"), (x, ONE)),
    (logic.by_equality, goal(of("evaluates", "x/x", "1")), ()),
    (logic.instance, goal("y <= 3", EVERY_K), (EVERY_K, y)),
    (logic.instance, goal("1 > 2"), (of("forall", "k > 2", k, "1", "3"), ONE)),
    (logic.lemma, goal("sqrt(y**2) == y"), (ROOT_LAW.at(x="y"),)),
    (logic.lemma, goal("y > 0"), (Claim("any", "x**2 >= 0").at(x="log(y)"),)),
    (logic.strengthen, goal("x**2 > 0"), (">=",)),
    (domains.by_conditions, goal(of("defined", "sqrt(x) + 1/y"), "x >= 0"), ()),
    (domains.by_conditions, goal(of("defined", "x**y"), "x >= 0"), ()),
    (domains.by_conditions, goal(of("defined", "summation(1/k, (k, 0, 2))")), ()),
    (domains.part_of_fact, goal(of("defined", "1/x"), "summation(1/x, (x, 1, 2)) > 0"), ()),
    (logic.replace, goal(of("defined", "x/x")), (term("x/x"), ONE)),
    (logic.replace, goal("x > 0"), (x, term("sqrt(x)**2 + 1/x - 1/x"))),
    (domains.in_part, goal(of("undefined", "x + 1"), "x == 0"), (term("1/x"),)),
    (domains.in_part, goal(of("undefined", "summation(1/x, (x, 1, 2))"), "x == 0"), (term("1/x"),)),
    (domains.outside_domain, goal(of("undefined", "x**y"), "x < 0"), (1,)),
    (domains.outside_domain, goal(of("undefined", "gamma(x)"), "x < 0"), (0,)),
    (domains.undefined_summand, goal(of("undefined", "summation(1/k, (k, 1, 3))")), (ZERO,)),
    (algebra.evident, goal("x*y > 0", "x >= 0", "y > 0"), ()),
    (algebra.evident, goal("sin(x) > 0", "0 < x <= 11"), ()),
    (algebra.evident, goal("x >= 1", "x > 0"), ()),
    (algebra.evident, goal("x >= 1", "x > 0"), (True,)),
    (algebra.evident, goal("x > 0", "x*y > 0"), (True,)),
    (algebra.evident, goal(of("integer", "n/2"), of("integer", n)), ()),
    (algebra.evident, goal(of("integer", "2**n"), of("integer", n)), ()),
    (algebra.normalise, goal("sqrt(x**2) == x"), ()),
    (algebra.normalise, goal("asin(sin(x)) == x", "0 <= x <= 3"), ()),
    (algebra.normalise, goal("(x**2)**y == x**(2*y)", "x < 0"), ()),
    (algebra.by_factors, goal("x**2*y > 0", "y > 0"), ((None, ">"),)),
    (algebra.by_factors, goal("x**2*y > 0", "y > 0"), ((">", None),)),
    (algebra.by_factors, goal("-x**2 >= 0"), ((None,),)),
    (algebra.scale, goal("x > 0", "x != 0"), (x,)),
    (algebra.scale, goal("1 == 2"), (ZERO,)),
    (algebra.combine, goal("x < 0", "x > 0"), (((term("x > 0"), -ONE),), 0)),
    (algebra.combine, goal("x > 0", "x >= 0"), (((term("x >= 0"), ONE),), 0)),
    (algebra.combine, goal("x == 0", "x >= 0"), (((term("x >= 0"), ONE),), None)),
    (algebra.combine, goal("x >= 0"), (((term("x >= 0"), ONE),), None)),
    (special_values.known_bound, goal("x > 0"), (term("floor(log(x))"), 0)),
    (algebra.whole_gap, goal("x >= 0", "x > -1"), ()),
    (monotone.monotone, goal("x >= 0"), (ray("0"), -1, False)),
    (monotone.monotone, goal("x > 0", "x >= 0"), (ray("0"), -1, True)),
    (monotone.monotone, goal("-1/x >= 0", "x >= -1", "x != 0"), (ray("-1"), -1, False)),
    (monotone.monotone, goal("floor(x) == 0", "0 <= x <= 1"), (Segment(x, ZERO, ONE, True, True), -1, False)),
    (monotone.monotone, goal("0**x == 1", "x >= 0"), (ray("0"), -1, False)),
    (monotone.monotone, goal("x >= 1", "x > 0"), (ray("x"), -1, False)),
    (monotone.descend, goal("-1/x >= 0", "x > 0"), (ray("0", False),)),
    (monotone.descend, goal("1/x >= 0", "x != 0"), (ray("0", False),)),
    (monotone.descend, goal("x < 0", "0 < x < 1"), (Segment(x, MINUS_INFINITY, ONE),)),
    (bounds.by_boxes, goal("x**2 > 0", "-1 <= x <= 1"), ((x, Fraction(0), None, None), 64)),
    (bounds.by_boxes, goal("floor(x) <= 0", "1/2 <= x <= 1"), (None, 64)),
    (bounds.by_boxes, goal("1/x >= -1", "-1 <= x <= 1"), (None, 64)),
    (bounds.by_boxes, goal("exp(1) == 2.718281828459045"), (None, 2)),
    (polynomial.by_refutation, goal("x**2 >= x", "x > 0"), ((), False, ((), ("cells", (1,), (), (0,))))),
    (polynomial.by_z3, goal("x**2 >= x", "x > 0"), ((term("x > 0"),), False, 10**5)),
    (polynomial.by_z3, goal("x**2 >= x", "x > 0"), ((term("x > 1"),), False, 10**5)),
    (polynomial.by_z3, goal("1/x < 1", "x < 1"), ((term("x < 1"),), False, 10**5)),
    (polynomial.by_z3, goal("sqrt(x/y) < 0", "y < 0"), ((term("y < 0"),), False, 10**5)),
]


@pytest.mark.parametrize(("applied", "start", "args"), FALSE_STEPS, ids=lambda value: getattr(value, "name", ""))
def test_a_false_goal_is_rejected_or_leaves_a_false_goal(applied, start, args):
    assert is_false(start)
    left = left_by(applied, start, *args)
    assert left is None or any(map(is_false, left))


def test_a_derivative_at_a_kink_has_no_value():
    kink = term("diff(abs(x), x)")
    assert left_by(domains.differentiate, goal(of("evaluates", kink, "1"))) is None
    assert any(map(is_false, left_by(domains.differentiate, goal(of("evaluates", kink, "abs(x)/x")))))
    at_zero = Term("diff", (*kink.args[:2], ZERO), 1)
    right, left = left_by(domains.by_difference_quotient, goal(of("evaluates", at_zero, "1")))[1:]
    assert new_search().prove(right, 1)
    assert new_search().prove(left.then(call("evaluates", left.proposition.args[0], -1)), 1)
    assert not new_search().prove(left, 1)


@pytest.mark.parametrize("cause", ["gap", "kink", "steep right", "steep left", "whim"])
def test_a_derivative_that_exists_cannot_be_denied(cause):
    at_zero = Term("diff", (term("x*abs(x)"), x, ZERO), 1)
    assert not new_search().by(domains.no_derivative, goal(of("undefined", at_zero)), cause, depth=1)


def test_a_point_must_be_in_the_domain():
    wanted = goal(point_rules.exists(term("x > 1, x < 0")))
    chosen = left_by(point_rules.choose, wanted, ((x, num(2)),))[-1]
    assert any(map(is_false, left_by(point_rules.satisfied, chosen)))
    assert any(map(is_false, left_by(point_rules.choose, wanted, ((x, term("1/0")),))))
    assert left_by(point_rules.choose, wanted, ((x, y),)) is None
    assert left_by(logic.have, wanted, term("x > 1")) is None


@pytest.mark.parametrize("equation", ["1/x == 0", "x**2 == 9", "floor(x) + 1/2 == 0"])
def test_a_root_needs_continuity_and_a_change_of_sign(equation):
    left = left_by(point_rules.choose_root, goal(point_rules.exists(term(equation))), x, term(equation), -ONE, ONE)
    assert any(map(is_false, left[:-1]))


def test_a_certificate_must_cover_every_goal_with_the_kernels_own_rules():
    with pytest.raises(Rejected, match="leaves 2 goals"):
        check(goal(of("valid", "x == 0")), Certificate(logic.well_formed, (), (Certificate(algebra.evident),)))
    with pytest.raises(Rejected, match="not a rule"):
        check(goal("1 > 2"), Certificate(Rule(lambda goal: (), "")))
    with pytest.raises(TypeError, match="only the kernel"):
        rule()(lambda goal: ())


def certificates(claim, use):
    search, start = new_search(), verdicts.truth_goal(claim)
    point = search.by(point_rules.satisfied, verdicts.domain_goal(claim))
    return search.by(logic.lemma, start, use), point


def test_a_proof_rests_only_on_proved_lemmas_that_the_claim_lists():
    false = Claim("false", "1 > 2")
    listed, unlisted = Claim("listed", "1 > 2", uses=false), Claim("unlisted", "1 > 2")
    for claim, lemmas in [
        (listed, {}),
        (listed, {false: Verdict(false, "supported", "")}),
        (listed, {false: Verdict(unlisted, "proved", "")}),
        (unlisted, {false: Verdict(false, "proved", "")}),
    ]:
        with pytest.raises(Rejected, match="lemma"):
            verdicts.proved(claim, *certificates(claim, Use(false)), lemmas)


def test_a_citation_is_listed_and_is_never_the_claim_itself():
    cited = Citation("a known bound", "x < 2")
    circular, honest = Claim("circular", "y < 2", uses=cited.at(x="y")), Claim("honest", "x < 3", uses=cited)
    with pytest.raises(Rejected, match="cite itself"):
        verdicts.proved(circular, *certificates(circular, circular.uses[0]), {})
    assert "a known bound" in verdicts.proved(honest, *certificates(honest, honest.uses[0]), {}).assumes


def test_an_empty_domain_is_no_proof():
    claim = Claim("vacuous", "x > 5", where="x > 6, x < 0")
    proof = new_search().prove(verdicts.truth_goal(claim))
    with pytest.raises(Rejected):
        verdicts.proved(claim, proof, Certificate(point_rules.satisfied, (), (Certificate(algebra.evident),) * 2), {})


@pytest.mark.parametrize("witness", ["-1", "4", "1/0"])
@pytest.mark.parametrize("way", [0, 1])
def test_a_witness_must_be_a_failing_point_of_the_domain(witness, way):
    claim = Claim("true", "sqrt(x) >= 0", where="x >= 0")
    assert is_false(verdicts.counterexample_goal(claim, ((x, term(witness)),), way))


@pytest.mark.slow
def test_every_rule_is_seen_to_refuse_a_false_step(tmp_path):
    record, folder = tmp_path / "unrefused.json", Path(__file__).parent
    command = [sys.executable, "-m", "pytest", str(folder), "-q", "-p", "refusals", f"--unrefused={record}"]
    subprocess.run(command, check=True, env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)})
    assert json.loads(record.read_text()) == []


def test_only_the_kernel_makes_a_proved_or_refuted_verdict():
    making = re.compile(r'Verdict\(\s*[\w.]+,\s*"(proved|refuted)"|outcome="(proved|refuted)"')
    root = Path(symgeo.__file__).parent
    assert [path.relative_to(root).as_posix() for path in root.rglob("*.py") if making.search(path.read_text())] == [
        "kernel/verdicts.py"
    ]
