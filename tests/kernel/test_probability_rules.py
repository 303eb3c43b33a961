"""Each rule of probability refuses a false step, and the formulas of the named laws agree with SciPy."""

import math
from fractions import Fraction

import pytest
from scipy import stats

from symgeo import Claim
from symgeo.claims.claim import Use
from symgeo.kernel.context import Context
from symgeo.kernel.goals import Goal, check, defined, undefined, valid
from symgeo.kernel.instances import admissibility
from symgeo.kernel.probability.laws import FAMILIES, Law
from symgeo.kernel.rules import expectation, information, logic, named_laws, outcomes, random_examples, random_vectors
from symgeo.kernel.rules.information import Information
from symgeo.kernel.verdicts import truth_goal
from symgeo.strategies.points.numeric import value
from symgeo.strategies.prover import new_search
from symgeo.terms import HALF, INFINITY, ONE, ZERO, Term, call, num, unfold, var
from symgeo.terms.probability import average, has_law, indicator, joint_entropy, mean, surely

X, Y, Z = (Term("random_variable", (), name) for name in "XYZ")
a, i, n, x = map(var, "ainx")
SQUARES = ("random(X, Y, Z)", "finite(E[X^2])", "finite(E[Y^2])")
BOUNDED = ("n >= 2", "all(0 <= W[i] <= 1, (i, 1, n))", "all(random(W[i]), (i, 1, n))")


def w(index):
    return call("apply", Term("random_function", (), "W"), index, data="index")


def law(name, *parameters):
    return call("law", *parameters, data=name)


def coin(name, first=0, second=1, mass=HALF):
    return call("outcomes", 0, mass, first, HALF, second, data=name)


def grounds(rule, proposition, where, *args):
    """What the step rests on if the rule takes it and all that it leaves can be proved, and None otherwise."""
    context = truth_goal(Claim("facts", "0 == 0", where=where)).context if where else Context()
    goal = Goal(context, proposition)
    proof = new_search().by(rule, goal, *args)
    return proof and check(goal, proof)


def equal(left, right):
    return outcomes.asserted(call("==", left, right))


def at_most(left, right):
    return outcomes.asserted(call("<=", left, right))


def test_an_outcome_knows_only_what_is_sure():
    positive = valid(surely(call(">", X, 0)))
    assert grounds(outcomes.at_any_outcome, positive, ["random(X)", "X > 1"], False)
    assert not grounds(outcomes.at_any_outcome, positive, ["random(X)", "E[X] > 1"], False)
    assert not grounds(outcomes.at_any_outcome, positive, ["random(X)", "X > 1 or X < -1"], False)
    assert not grounds(outcomes.at_any_outcome, equal(*[average(X, (Y,))] * 2), ["random(X, Y)"], False)


def test_a_case_split_on_a_random_quantity_is_refused():
    either = Term("either", (surely(call(">", X, 0)), surely(call("<=", X, 0))))
    assert not grounds(logic.cases, valid(either), SQUARES, call(">", X, 0))
    assert not grounds(logic.introduce, equal(mean(X**2), mean(X) ** 2), SQUARES, a, X)


def test_an_expectation_is_a_number_only_where_it_exists():
    assert grounds(outcomes.as_numbers, equal(mean(X), mean(X)), SQUARES)
    assert not grounds(outcomes.as_numbers, equal(mean(Z), mean(Z)), SQUARES)
    assert not grounds(outcomes.as_numbers, equal(mean(X), mean(Y)), SQUARES)


def test_only_equal_parts_are_exchanged():
    assert not grounds(outcomes.restate, equal(mean(X), mean(Y)), SQUARES, ((X, Y),))
    assert not grounds(outcomes.through_equal, equal(mean(X), mean(Y)), SQUARES, mean(X), ((X, Y),))
    total = call("summation", mean(w(i)), i, 1, n)
    assert not grounds(outcomes.inside_range, equal(total, n * mean(w(1))), BOUNDED, mean(w(1)))
    iid = [*BOUNDED, "iid(W[i], (i, 1, n))"]
    assert grounds(outcomes.inside_range, equal(total, n * mean(w(1))), iid, mean(w(1)))


def test_only_known_factors_come_out():
    def step(left, given, weight, where=SQUARES):
        right = expectation.combination(given, ((weight, X),), ZERO)
        return grounds(expectation.averaged, equal(left, right), where, given, ((weight, X),), ZERO)

    assert step(average(X * Y, (Y,)), (Y,), Y)
    assert not step(mean(X * Y), (), Y)
    assert not step(average(X * Y, (Z,)), (Z,), Y)
    assert not step(average(X * Z, (Z,)), (Z,), Z)
    assert not step(mean(0 * X), (), ZERO, ["random(X)"])


@pytest.mark.parametrize(
    ("body", "where", "exists"),
    [
        (X * Y, SQUARES, True),
        (X**2 * Y, SQUARES, False),
        (X * Y, ["random(X, Y)", "finite(E[X])", "finite(E[Y])"], False),
        (X, ["random(X)", "finite(E[a*X])"], False),
        (X, ["random(X, Y)", "finite(E[X - Y])"], False),
        (X, ["random(X)", "X >= 0"], False),
        (X, ["random(X)", "P(X > E[X] or 0 < 1) == 1"], False),
        (1 / X, ["random(X)", "0 < X <= 1"], False),
        (call("log", X), ["random(X)", "0 <= X <= 1"], False),
        (call("exp", X), ["X ~ Exponential(1)"], False),
        (call("exp", -X), ["random(X)", "finite(E[exp(X)])"], False),
        (X * Y, ["random(X)", "finite(E[X])", "Y ~ Normal(0, 1)"], False),
        (X**3, ["X ~ Pareto(1, 3)"], False),
    ],
)
def test_integrability(body, where, exists):
    assert bool(grounds(expectation.by_moments, defined(mean(body)), where)) == exists


def test_a_dominating_quantity_is_larger_and_integrable():
    assert grounds(expectation.dominated_by, defined(mean(X)), SQUARES, X**2 + 1)
    assert not grounds(expectation.dominated_by, defined(mean(X**3)), SQUARES, X**2 + 1)
    assert not grounds(expectation.dominated_by, defined(mean(Z)), SQUARES, Z**2 + 1)


def test_a_sum_has_its_diagonal():
    total, where = call("summation", w(i), i, 1, n), [*BOUNDED, "iid(W[i], (i, 1, n))"]

    def step(*exceptions):
        right = expectation.summed(total, mean(w(1)) ** 2, i, exceptions)
        return grounds(expectation.through_sum, equal(mean(w(1) * total), right), where, 1, mean(w(1)) ** 2, exceptions)

    diagonal = ONE, mean(w(1) ** 2)
    assert step(diagonal)
    assert not step()
    assert not step(diagonal, diagonal)


@pytest.mark.parametrize(
    ("apart", "rest", "independence", "holds"),
    [
        (X, Y, ["independent(X, Y)"], True),
        (X, Y, [], False),
        (X, Y * Z, ["independent(X, Y)", "independent(X, Z)"], False),
        (X, Y * Z, ["independent(X, (Y, Z))"], True),
        (X * Y, Z, ["independent(X, (Y, Z))"], False),
        (X, X, ["independent(X, Y)"], False),
        (w(1), w(2), ["iid(W[i], (i, 1, n))"], True),
        (w(2), w(n), ["iid(W[i], (i, 1, n))"], False),
        (w(1), w(2), ["iid(W[i], (i, 2, n))"], False),
        (w(n), call("summation", w(i), i, 1, n), ["iid(W[i], (i, 1, n))"], False),
        (w(n), call("summation", w(i), i, 1, n - 1), ["iid(W[i], (i, 1, n))"], True),
    ],
)
def test_nothing_is_independent_unless_said(apart, rest, independence, holds):
    where = ["discrete(X, Y, Z)", *BOUNDED, *independence]
    goal = equal(mean(apart * rest), mean(apart) * mean(rest))
    assert bool(grounds(expectation.independent_factors, goal, where, apart, rest)) == holds


def test_families():
    factors = call("product", w(i), i, 1, n)
    goal = equal(mean(factors), call("product", mean(w(i)), i, 1, n))
    independent = [*BOUNDED, "independent(W[i], (i, 1, n))"]
    assert not grounds(expectation.independent_product, goal, BOUNDED, factors, ONE, None)
    assert not grounds(expectation.same_law, equal(mean(w(2)), mean(w(1))), independent, num(2), ONE)
    iid = [*BOUNDED, "iid(W[i], (i, 1, n))"]
    assert grounds(expectation.same_law, equal(mean(w(2)), mean(w(1))), iid, num(2), ONE)
    assert not grounds(expectation.same_law, equal(mean(w(2) * w(1)), mean(w(1) * w(1))), iid, num(2), ONE)


def test_the_tower_goes_from_more_to_less():
    inner = average(X, (Y,))
    assert grounds(expectation.tower, equal(mean(Y * inner), mean(Y * X)), SQUARES, Y, inner, True)
    assert not grounds(expectation.tower, equal(mean(X * inner), mean(X * X)), SQUARES, X, inner, True)
    assert not grounds(expectation.tower, equal(average(inner, (Z,)), average(X, (Z,))), SQUARES, ONE, inner, True)


def test_only_an_independent_variable_is_integrated_out():
    goal, where = equal(mean(X * Y), mean(HALF * Y)), ["X ~ Uniform(0, 1)", "Y ~ Uniform(0, 1)"]
    assert grounds(expectation.integrate_out, goal, [*where, "independent(X, Y)"], (Y,))
    assert not grounds(expectation.integrate_out, goal, where, (Y,))


def test_a_law_is_used_only_within_its_domain():
    unit, where = law("Exponential", 1), ["X ~ Exponential(1)"]
    for t, exists in ((HALF, True), (num(2), False)):
        goal = equal(mean(call("exp", t * X)), Law(unit).moment(x, "", t=t)[1])
        assert bool(grounds(named_laws.known_moment, goal, where, X, unit, "", t, ZERO, ZERO)) == exists
    fair = law("Bernoulli", HALF)
    goal = equal(mean(X), named_laws.by_masses(mean(X), X, fair))
    assert not grounds(named_laws.listed_values, goal, ["X ~ Bernoulli(1/3)"], X, fair)
    for cut, holds in ((ONE, True), (num(2), False)):
        tail = equal(mean(indicator(call(">", X, 1))), named_laws.by_pieces(Law(unit), x, (cut,), (ZERO, ONE), ZERO))
        assert bool(grounds(named_laws.by_density, tail, where, X, unit, (cut,), (ZERO, ONE), ZERO)) == holds


def test_a_conditionally_convergent_integral_is_no_expectation():
    heavy, body = law("Pareto", 1, 1), x * call("sin", x)
    goal = equal(mean(X * call("sin", X)), named_laws.by_pieces(Law(heavy), x, (), (body,), ZERO))
    assert not grounds(named_laws.by_density, goal, ["X ~ Pareto(1, 1)"], X, heavy, (), (body,), ZERO)


def test_what_exists_is_not_undefined():
    assert not grounds(named_laws.diverges, undefined(mean(X)), ["X ~ Pareto(1, 2)"], X, law("Pareto", 1, 2))
    assert not grounds(named_laws.diverges, undefined(mean(1 / X)), ["X ~ Rademacher()"], X, law("Rademacher"))
    assert not grounds(named_laws.undefined_inside, undefined(mean(X)), SQUARES, 1 / ZERO)
    branch = call("piecewise", 1 / ZERO, call(">", X, X), X, Term("and"))
    assert not grounds(named_laws.undefined_inside, undefined(mean(branch)), SQUARES, 1 / ZERO)


def test_a_wrong_law_is_not_shown_and_a_right_one_not_denied():
    where = ["X ~ Normal(0, 1)"]
    assert not grounds(named_laws.is_drawn, valid(has_law(X, law("Normal", 0, 2))), where)
    assert grounds(named_laws.by_characteristic, valid(has_law(2 * X, law("Normal", 0, 2))), where)
    assert not grounds(named_laws.by_characteristic, valid(has_law(2 * X, law("Normal", 0, 4))), where)
    assert not grounds(named_laws.fails_on_average, Term("fails", (has_law(-X, law("Normal", 0, 1)),)), where, 2)


def test_a_divergence_needs_the_support():
    for other, holds in ((law("Uniform", 0, 3), True), (law("Uniform", 0, 1), False)):
        term = Term("divergence", (law("Uniform", 0, 2), other))
        assert bool(grounds(named_laws.by_log_density, equal(term, named_laws.log_density_form(term)[0]), [])) == holds


def test_entropies():
    where, between = ["discrete(X, Y)"], Information((X,), (Y,), ())
    assert not grounds(information.finitely_many, defined(joint_entropy([X])), ["X ~ Poisson(1)"])
    for weight, holds in ((1, True), (-1, False)):
        weighted = ((Fraction(weight), between),)
        assert (
            bool(grounds(information.shannon, at_most(ZERO, information.weighted_sum(weighted)), where, weighted))
            == holds
        )
    assert not grounds(information.no_information, equal(ZERO, between.term), where, between)
    for given, holds in (((X + Y, Y), True), ((X + Y,), False)):
        rest = Information((X,), (X,), given)
        assert bool(grounds(information.no_information, equal(ZERO, rest.term), where, rest)) == holds
    assert not grounds(information.from_masses, equal(joint_entropy([X]), call("log", 2)), where, X)
    bit = at_most(joint_entropy([X]), call("log", 2))
    assert not grounds(information.few_values, bit, [*where, "0 <= X <= 1"], X, (ZERO, ONE), True)


def test_explicit_variables():
    apart = Term("is_independent", (coin("A"), coin("B")))
    together = Term("is_independent", (coin("A"), coin("A", 1, 0)))
    for rule in (random_examples.by_outcomes, random_examples.separate_sources):
        assert grounds(rule, valid(apart), [])
        assert not grounds(rule, valid(together), [])
    assert not grounds(random_examples.by_outcomes, equal(mean(coin("A", 1, 1, ONE)), 3 * HALF), [])
    for member in (call("draw", law("Normal", 0, 1), 0, data="A"), call("draw", law("Normal", i, 1), i, data="A")):
        assert not grounds(random_examples.separate_sources, valid(call("is_iid", member, i, 1, INFINITY)), [])


def test_random_vectors():
    where = ["random(U, V)", "U, V in R^d", "finite(E[norm(U)^2])", "finite(E[norm(V)^2])"]
    inner, square = (
        unfold(Claim("term", f"E[dot({pair})] == 0", where=where).statement).args[0] for pair in ("U, V", "V, V")
    )
    goal = equal(inner, random_vectors.last_averaged(inner, True))
    assert grounds(random_vectors.through_trace, goal, [*where, "independent(U, V)"], True)
    assert not grounds(random_vectors.through_trace, goal, where, True)
    assert not grounds(random_vectors.through_trace, goal, where, False)
    turned = equal(square, random_vectors.last_averaged(square, False, True))
    assert grounds(random_vectors.through_trace, turned, where, False, True)
    assert not grounds(random_vectors.through_trace, turned, where, False, False)
    assert not grounds(random_vectors.through_trace, turned, where[:3], False, True)
    centre = call("matrix_expectation", random_vectors.letters_of(inner)[-1])
    assert grounds(random_vectors.integrable_matrix, valid(call("is_equal", centre, centre)), where)
    assert not grounds(random_vectors.integrable_matrix, valid(call("is_equal", centre, centre)), where[:3])
    standard = law("MultivariateNormal", call("matrix_zero", var("d"), 1), call("matrix_identity", var("d")))
    goal = equal(square, random_vectors.gaussian_moment(square, standard))
    assert not grounds(random_vectors.gaussian_form, goal, where, standard)


def test_a_random_quantity_is_no_value_for_a_number():
    lemma = Claim("constant", "Var[a + X] == Var[X]", where=SQUARES)
    with pytest.raises(Exception, match="not a number"):
        list(admissibility(lemma, ((a, Y),), total=False))


def test_a_partial_function_does_not_make_premises_false():
    lemma = Claim("cases", "y > 1", where=["function(f)", "implies(f(0) > 0, y > 1)", "implies(f(0) <= 0, y > 1)"])
    use = Use(lemma, ((lemma.symbol("f"), Term("lambda", (call("log", x), x))),))
    assert not grounds(logic.lemma, valid(unfold(lemma.statement)), [], use)


PEERS = {
    "Normal": ((1, 2), stats.norm(1, 2)),
    "LogNormal": ((1, HALF), stats.lognorm(0.5, scale=math.e)),
    "Laplace": ((1, 2), stats.laplace(1, 2)),
    "Uniform": ((1, 4), stats.uniform(1, 3)),
    "Exponential": ((2,), stats.expon(scale=0.5)),
    "Gamma": ((3, 2), stats.gamma(3, scale=2)),
    "ChiSquared": ((3,), stats.chi2(3)),
    "Beta": ((2, 3), stats.beta(2, 3)),
    "Pareto": ((2, 7), stats.pareto(7, scale=2)),
    "Bernoulli": ((num(1) / 3,), stats.bernoulli(1 / 3)),
    "Rademacher": ((), stats.rv_discrete(values=([-1, 1], [0.5, 0.5]))),
    "Binomial": ((5, num(1) / 3), stats.binom(5, 1 / 3)),
    "Poisson": ((2,), stats.poisson(2)),
    "Geometric": ((num(2) / 3,), stats.geom(2 / 3)),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_the_formulas_of_a_law(name):
    parameters, peer = PEERS[name]
    named, point = Law(law(name, *parameters)), Fraction(peer.ppf(0.7))

    def number(term):
        return float(value(term, {}))

    assert (number(named.low), number(named.high)) == pytest.approx(tuple(peer.support()))
    density = peer.pmf if named.family.whole else peer.pdf
    assert number(named.density(num(point))) == pytest.approx(density(float(point)))
    if named.family.cdf:
        assert number(named.cdf(num(point))) == pytest.approx(peer.cdf(float(point)))
    if moments := named.family.moments:
        letters = {letter: num(Fraction(1, 8)) for letter in "tuv" if letter in moments.body}
        for orders in ("", *letters):
            body, expected, _ = named.moment(x, orders, **letters)
            ends = {"lb": peer.ppf(1e-30), "ub": min(peer.isf(1e-30), 400)} if not named.family.whole else {}
            at = lambda k, body=body: float(value(body, {x: value(num(Fraction(float(k))), {})}))  # noqa: E731
            averaged = (
                sum(peer.pmf(k) * at(k) for k in range(-1, 80)) if named.family.whole else peer.expect(at, **ends)
            )
            assert number(expected) == pytest.approx(averaged, rel=1e-5)


@pytest.mark.parametrize(("power", "exists"), [(2, True), (3, False), (4, False)])
def test_a_matrix_of_second_moments_gives_no_higher_ones(power, exists):
    claim = Claim("moment", f"E[norm(V)^{power}] >= 0", where="random(V), V in R^d, S in R^(d, d), E[V*V.T] == S")
    goal = truth_goal(claim).then(defined(unfold(claim.statement).args[0]))
    assert (new_search().subgoals(expectation.by_moments, goal) is not None) == exists
