import csv
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Context, Decimal
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symgeo import InputError, collapse_threshold
from symgeo.numerics import thresholds
from symgeo.numerics.compiler import compile_formula
from symgeo.numerics.engines import ARB
from symgeo.numerics.thresholds import threshold_table
from symgeo.theory import epsilon_pca as pca
from symgeo.theory import marchenko_pastur as law

REFERENCE = list(csv.DictReader((Path(__file__).parents[1] / "data/thresholds.csv").read_text().splitlines()))
both_engines = pytest.mark.parametrize("engine", ["arb", "mpmath"])


@both_engines
@pytest.mark.parametrize("digits", [1, 7, 60])
def test_every_digit_of_the_reference_table(engine, digits):
    rows = threshold_table([row["alpha"] for row in REFERENCE], digits=digits, engine=engine)
    for row, expected in zip(rows, REFERENCE, strict=True):
        assert list(row) == list(expected)
        assert row["alpha"] == expected["alpha"]
        for name in list(row)[1:]:
            assert Decimal(row[name]) == Context(prec=digits).plus(Decimal(expected[name]))
            assert len(Decimal(row[name]).as_tuple().digits) == digits


@pytest.mark.parametrize(
    ("alpha", "digits"), [("1e-12", 1000), ("0.999999999999", 1000), ("1e-300", 20), (1 - Fraction(1, 10**300), 20)]
)
def test_the_engines_agree_at_the_extremes(alpha, digits):
    assert threshold_table([alpha], digits=digits) == threshold_table([alpha], digits=digits, engine="mpmath")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(small=st.integers(1, 999), power=st.integers(3, 14), near_one=st.booleans(), digits=st.integers(1, 40))
def test_the_engines_agree_anywhere(small, power, near_one, digits):
    alpha = abs(near_one - Fraction(small, 10**power))
    assert threshold_table([alpha], digits=digits) == threshold_table([alpha], digits=digits, engine="mpmath")


def test_the_limits_at_both_ends():
    with mpmath.workdps(60):
        assert float((1 - collapse_threshold("1e-40")) * 10**20) == pytest.approx(0.8583051151685, abs=1e-13)
    assert float(collapse_threshold("0." + "9" * 30)) == pytest.approx(0.5879635920666693, abs=1e-15)


def test_g_changes_sign_within_half_a_unit_of_digit_ten_thousand():
    done = []
    (row,) = threshold_table(["2/3"], digits=10_000, progress=done.append)
    gap = compile_formula(lambda floor, alpha: pca.threshold_function(law.angle(floor, alpha), alpha), ARB.arithmetic)
    with ARB.precision(34_000):
        root, half, alpha = flint.arb(row["epsilon_star"]), flint.arb("5e-10001"), flint.arb(2) / 3
        assert gap(root - half, alpha) < 0 < gap(root + half, alpha)
    assert done == sorted(done)
    assert done[-1] == 1
    assert len(set(done)) > 5


@both_engines
@pytest.mark.parametrize(
    ("alpha", "digits", "lower", "upper"),
    [
        ("1/4", 1, "0.2", "2"),
        ("1/4", 2, "0.25", "2.2"),
        ("0.0025", 3, "0.902", "1.10"),
        (Fraction(1, 4) + Fraction(1, 10**200), 2, "0.25", "2.3"),
        (Fraction(1, 4) - Fraction(1, 10**200), 1, "0.3", "2"),
    ],
)
def test_exact_and_near_ties(engine, alpha, digits, lower, upper):
    (row,) = threshold_table([alpha], digits=digits, engine=engine)
    assert (row["lambda_minus"], row["lambda_plus"]) == (lower, upper)


@both_engines
def test_a_threshold_next_to_a_tie_is_rounded_to_the_right_side(engine):
    below, above = Fraction(1, 10), Fraction(2, 10)
    for _ in range(120):
        middle = (below + above) / 2
        below, above = (middle, above) if collapse_threshold(middle, digits=60) > 0.75 else (below, middle)
    rows = threshold_table([below, above], digits=1, engine=engine)
    assert [row["epsilon_star"] for row in rows] == ["0.8", "0.7"]


@pytest.mark.parametrize("angle", [0.0, 0.5, 1.7, 3.0, 8.7])
def test_a_wrong_root_is_not_certified(angle):
    # The root at alpha = 1/4 is at angle 2.1244.
    assert not thresholds._certified((law.eigenvalue,), flint.arb(angle), Fraction(1, 4), 100)


def test_a_rough_root_is_certified_only_roughly():
    (ball,) = thresholds._certified((law.eigenvalue,), flint.arb(2.1245), Fraction(1, 4), 100)
    assert ball.contains(flint.arb(REFERENCE[2]["epsilon_star"]))
    assert 1e-12 < ball.rad() < 1e-5


@both_engines
def test_the_result_holds_its_digits_and_no_precision_leaks(engine):
    with mpmath.workprec(20), ARB.precision(20):
        value = collapse_threshold(0.1, digits=60, engine=engine)
        assert (mpmath.mp.prec, flint.ctx.prec) == (20, 20)
    assert mpmath.nstr(value, 60) == REFERENCE[0]["epsilon_star"]
    assert value == collapse_threshold(Fraction(1, 10), digits=60) == collapse_threshold(" 1 / 10 ", digits=60)


@pytest.mark.parametrize("alpha", [0, 1, -0.5, 1.5, float("nan"), float("inf"), "half", "1/0", None, "1e-301"])
def test_a_bad_alpha_is_refused(alpha):
    with pytest.raises(InputError):
        collapse_threshold(alpha)


@pytest.mark.parametrize("options", [{"digits": 0}, {"digits": 2.5}, {"digits": 10**6}, {"engine": "float"}])
def test_a_bad_option_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        collapse_threshold("1/2", **options)


@both_engines
def test_threads_get_the_right_digits_and_change_no_shared_precision(engine):
    def work(digits):
        return collapse_threshold("2/3", digits=digits, engine=engine), mpmath.mp.prec

    requests, before, interval = [20, 150, 40, 90] * 6, flint.ctx.prec, sys.getswitchinterval()
    alone = {digits: work(digits) for digits in set(requests)}
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(work, requests))
    finally:
        sys.setswitchinterval(interval)
    assert together == [alone[digits] for digits in requests]
    assert flint.ctx.prec == before
