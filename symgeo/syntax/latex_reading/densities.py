"""N(x; μ, σ²) and Gam(x | a, b) as the densities that they name."""

import re

from symgeo.syntax.latex_reading.tree import ONE, PI, TWO, Node, apply, negative
from symgeo.syntax.latex_reading.usage import Vocabulary


def density(call: Node, vocabulary: Vocabulary) -> Node | None:
    """None unless the law is of one real variable, and it is clear what its parameters are."""
    if call.text not in ("(#; #, #)", "(#| #, #)") or call.has("opaque") or vocabulary.has_array(call):
        return None
    name, x, first, second = call.args
    is_variance = second == ONE or (second.op == "pow" and second.args[1] in (TWO, negative(ONE)))
    has_capital = any(re.match(r"\\?[A-Z]", letter.text) for letter in second.free)  # a covariance matrix
    if name.text in (r"\mathcal{N}", r"\mathrm{N}") and is_variance and not has_capital:
        square = Node("pow", (Node("add", (x, negative(first))), TWO))
        height = apply("exp", negative(Node("div", (square, Node("mul", (TWO, second))))))
        return Node("div", (height, apply("sqrt", Node("mul", (TWO, PI, second)))))
    if name.text in (r"\mathrm{Gam}", r"\mathrm{Gamma}") and vocabulary.gamma_law == "rate":
        scale = Node("div", (Node("pow", (second, first)), apply("gamma", first)))
        power = Node("pow", (x, Node("add", (first, negative(ONE)))))
        return Node("mul", (scale, power, apply("exp", negative(Node("mul", (second, x))))))
    return None
