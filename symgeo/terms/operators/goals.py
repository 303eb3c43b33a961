"""Propositions that only the kernel makes. What they mean is laid down in `symgeo.kernel.goals`."""

from symgeo.terms.table import ANY, MARK, MEASURE, NUMBER, PROPOSITION, VALUE, a_name, declare


def _a_name_if_any(data: object) -> bool:
    return data is None or a_name(data)


declare("false", (), PROPOSITION)
declare("or", (), PROPOSITION, more=PROPOSITION)
declare("defined", (ANY,), PROPOSITION)
declare("undefined", (ANY,), PROPOSITION)
declare("valid", (PROPOSITION,), PROPOSITION)
declare("fails", (PROPOSITION,), PROPOSITION)
declare("exists", (PROPOSITION,), PROPOSITION)
declare("evaluates", (VALUE, VALUE), PROPOSITION)
declare("throughout", (PROPOSITION, NUMBER, NUMBER, NUMBER), PROPOSITION, binds=True)
declare("is_point", (NUMBER, NUMBER | MEASURE), PROPOSITION, more=NUMBER)
declare("is_matrix_value", (ANY, NUMBER, NUMBER), PROPOSITION, more=MARK, data=_a_name_if_any)
declare("is_measure_value", (ANY,), PROPOSITION, data=_a_name_if_any)
