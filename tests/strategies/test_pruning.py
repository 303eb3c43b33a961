from symgeo import Claim
from symgeo.kernel.goals import check
from symgeo.kernel.rules import logic
from symgeo.kernel.verdicts import truth_goal
from symgeo.strategies.prover import new_search
from symgeo.strategies.pruning import pruned
from symgeo.syntax.parser import parse_conditions


def split(statement, condition):
    goal = truth_goal(Claim("claim", statement))
    (case,) = parse_conditions(condition)
    return goal, new_search().by(logic.cases, goal, case)


def test_a_split_that_makes_no_difference_is_taken_out():
    goal, proof = split("x^2 + 1 > 0", "x > 3")
    assert "a case split" in check(goal, proof).methods
    assert "a case split" not in check(goal, pruned(goal, proof)).methods


def test_a_split_that_is_needed_stays():
    goal, proof = split("abs(x) >= x", "x > 0")
    assert "a case split" in check(goal, pruned(goal, proof)).methods
