"""Numbers, names, arithmetic and relations: what every other subject is built on."""

import re
from fractions import Fraction
from typing import Any

from symgeo.terms.table import ANY, FUNCTION, MATRIX, NUMBER, PROPOSITION, VALUE, Sort, a_count, a_name, declare, one_of

RELATIONS = frozenset({"==", "!=", "<", "<=", ">", ">="})


def _is_decimal(data: Any) -> bool:
    return type(data) is str and bool(re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,9})?", data))


def _sort_of_body(args: Any, abbreviation: Any) -> Sort:
    return abbreviation.body.sort


def _misfit_argument(args: Any, abbreviation: Any) -> str | None:
    if [arg.sort for arg in args] == [symbol.sort for symbol in abbreviation.symbols]:
        return None
    return f"the arguments of {abbreviation.name} are not of the kinds that its definition takes"


declare("num", (), NUMBER, data=lambda data: type(data) is Fraction)
declare("var", (), NUMBER, data=a_name, symbol=True)
# Stands for a bound symbol, only when terms are compared. For a matrix its arguments are the sizes.
declare("bound", (), lambda args, data: MATRIX if args else NUMBER, more=ANY, data=a_count)
# These three are written only: `unfold` removes them.
declare("decimal", (), NUMBER, data=_is_decimal)
declare("named", (), _sort_of_body, more=ANY, data=lambda data: hasattr(data, "body"), objection=_misfit_argument)
# A symbol that is printed letter for letter, since another in its claim would look the same.
declare("spelled", (ANY,), lambda args, data: args[0].sort, unfolds=lambda symbol: symbol)

declare("pi", (), NUMBER, spellings=("pi", "π"), latex=r"\pi", sympy="pi")
declare("oo", (), NUMBER, spellings=("oo",), latex=r"\infty", sympy="oo")
declare("add", (NUMBER,), NUMBER, more=NUMBER)
declare("mul", (NUMBER,), NUMBER, more=NUMBER)
declare("neg", (NUMBER,), NUMBER)
declare("div", (NUMBER, NUMBER), NUMBER)
declare("pow", (NUMBER, NUMBER), NUMBER)

for _relation in sorted(RELATIONS):
    declare(_relation, (NUMBER, NUMBER), PROPOSITION)
declare("and", (), PROPOSITION, more=PROPOSITION)
declare("integer", (NUMBER,), PROPOSITION, spellings=("integer",))

# An unknown real function, defined everywhere. A sequence is one whose arguments are printed as indices.
declare("function", (), FUNCTION, data=a_name, symbol=True)
declare("apply", (FUNCTION, NUMBER), NUMBER, more=NUMBER, data=one_of(None, "index"), applies=True)
declare("lambda", (ANY, VALUE), FUNCTION, binds=True)
