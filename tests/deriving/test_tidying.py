import pytest

from symgeo.deriving.simplifying import readable
from symgeo.kernel.context import Context
from symgeo.syntax.reading import read_conditions, read_expression


@pytest.mark.parametrize(
    ("written", "tidy"),
    [
        ("-x + 1", "1 - x"),
        ("(x - 5)/(x - 1)^3", "(5 - x)/(1 - x)**3"),
        ("(x - 1)^2*y", "y*(1 - x)**2"),
        ("-(-y)*(1/x)*(2/3)", "2*y/(3*x)"),
        ("log((1 - x)^2) + log(y^2)", "2*log(1 - x) + log(y**2)"),
        ("abs(x) + abs(y) + 0*y", "x + abs(y)"),
    ],
)
def test_signs_go_where_a_person_puts_them(written, tidy):
    context = Context.of(read_conditions("0 < x < 1", ()))
    assert str(readable(context, read_expression(written))) == tidy
