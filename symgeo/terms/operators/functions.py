"""Named functions and constants. One that does not unfold has its meaning in `symgeo.kernel.functions`."""

from typing import Any

from symgeo.terms.operators.logic import TRUE
from symgeo.terms.table import NUMBER, declare
from symgeo.terms.term import HALF, ONE, Term, call, num


def function(name: str, arity: int = 1, *also: str, **options: Any) -> None:
    """`also` are further spellings. Unless the options say otherwise, SymPy knows the function by the same name."""
    declare(name, (NUMBER,) * arity, NUMBER, **({"spellings": (name, *also), "sympy": name} | options))


def _whole_order(args: tuple[Term, ...], data: None) -> str | None:
    if args[0].op == "num" and args[0].data.denominator == 1 and args[0].data >= 0:
        return None
    return f"the order of polygamma is a whole number that is not negative, unlike {args[0]}"


def _xlogy(x: Term, y: Term) -> Term:
    return call("piecewise", 0, call("and", call("==", x, 0), call(">=", y, 0)), x * call("log", y), TRUE)


def _sign(x: Term) -> Term:
    return call("piecewise", 1, call(">", x, 0), -1, call("<", x, 0), 0, TRUE)


function("E", 0, latex=r"\mathrm{e}", unfolds=lambda: call("exp", 1))
function("EulerGamma", 0, latex=r"\gamma_{\mathrm{E}}", unfolds=lambda: -call("digamma", 1))
function("Catalan", 0, latex=r"\mathrm{G}_{\mathrm{C}}", unfolds=lambda: call("imag_dilog", 0, 1))
E = Term("E")

function("sqrt", sympy="", unfolds=lambda x: x**HALF)
function("exp", latex=r"\exp")
function("log", 1, "ln", latex=r"\log")
function("log2", latex=r"\log_{2}", sympy="", unfolds=lambda x: call("log", x) / call("log", 2))
function("log10", latex=r"\log_{10}", sympy="", unfolds=lambda x: call("log", x) / call("log", 10))
function(
    "log_base",
    2,
    spellings=("log",),
    latex=r"\log_{#script1}#call0",
    sympy="",
    unfolds=lambda x, base: call("log", x) / call("log", base),
)
function("xlogy", 2, sympy="", unfolds=_xlogy)
function("sigmoid", sympy="", unfolds=lambda x: ONE / (1 + call("exp", -x)))

for _name in ("sin", "cos", "tan"):
    function(_name, latex=f"\\{_name}")
    function(f"{_name}h", latex=f"\\{_name}h")
    function(f"a{_name}", 1, f"arc{_name}", latex=rf"\arc{_name}")
    function(f"a{_name}h", 1, f"arc{_name}h", latex=rf"\operatorname{{ar{_name}h}}")
function("cot", latex=r"\cot", unfolds=lambda x: call("cos", x) / call("sin", x))
function("sec", latex=r"\sec", unfolds=lambda x: ONE / call("cos", x))
function("csc", latex=r"\csc", unfolds=lambda x: ONE / call("sin", x))
function("coth", latex=r"\coth", unfolds=lambda x: call("cosh", x) / call("sinh", x))
function("sech", unfolds=lambda x: ONE / call("cosh", x))
function("csch", unfolds=lambda x: ONE / call("sinh", x))
function("sinc", unfolds=lambda x: call("piecewise", 1, call("==", x, 0), call("sin", x) / x, TRUE))

function("abs", 1, "Abs", latex=r"\left|#0\right|", sympy="Abs")
function("sign", 1, "sgn", unfolds=_sign)
function("min", 2, "Min", more=NUMBER, latex=r"\min", sympy="Min")
function("max", 2, "Max", more=NUMBER, latex=r"\max", sympy="Max")
function("floor", latex=r"\left\lfloor #0\right\rfloor ")
function("ceiling", 1, "ceil", latex=r"\left\lceil #0\right\rceil ", unfolds=lambda x: -call("floor", -x))

function("erf")
function("erfc")
function("Phi", 1, "Φ", latex=r"\Phi", sympy="", unfolds=lambda x: call("erfc", -x / num(2) ** HALF) / 2)

function("gamma", 1, "Γ", latex=r"\Gamma")
function("loggamma", latex=r"\log\Gamma")
function("factorial")
function("binomial", 2)
function("digamma", latex=r"\psi")
function("polygamma", 2, latex=r"\psi^{(#script0)}#call1", objection=_whole_order)
function(
    "beta", 2, latex=r"\mathrm{B}", unfolds=lambda a, b: call("gamma", a) * call("gamma", b) / call("gamma", a + b)
)
function("harmonic", unfolds=lambda x: call("digamma", x + 1) - call("digamma", 1))
function("lowergamma", 2, latex=r"\gamma", unfolds=lambda s, x: call("gamma", s) - call("uppergamma", s, x))
function("uppergamma", 2, latex=r"\Gamma")

function("polylog", 2, latex=r"\mathrm{Li}_{#script0}#call1")
function("zeta", latex=r"\zeta")
function("imag_dilog", 2, sympy="")
function("LambertW", latex=r"\mathrm{W}")
for _kind in "ijk":
    function(f"bessel{_kind}", 2, latex=rf"\mathrm{{{_kind.upper()}}}_{{#script0}}#call1")
