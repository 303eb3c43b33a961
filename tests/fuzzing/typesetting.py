"""Random formulas, each as formula text and as LaTeX in one of the ways that authors write it."""

from typing import NamedTuple

SUM, PRODUCT, FUNCTION, POWER, ATOM = range(5)
LETTERS = {"x": "x", "y": "y", "n": "n", "alpha": r"\alpha ", "sigma": r"\sigma ", "x_hat": r"\hat{x}", "t_0": "t_0"}
BRACKETS = ["(#)", "(#)", r"\left(#\right)", r"\bigl(#\bigr)", r"\Big( # \Big)", r"\left[#\right]", r"\{#\}"]
CALLS = {"log": [r"\log", r"\ln"], "sin": [r"\sin"], "cos": [r"\cos"], "exp": [r"\exp"], "tanh": [r"\tanh"]}
FENCES = {
    "abs": ["|#|", r"\left|#\right|", r"\lvert #\rvert "],
    "floor": [r"\lfloor #\rfloor ", r"\left\lfloor #\right\rfloor "],
    "ceiling": [r"\lceil #\rceil "],
    "sqrt": [r"\sqrt{#}"],
}


class Formula(NamedTuple):
    """`level` is how tightly the LaTeX holds together. `is_open` if it would swallow a factor that followed."""

    text: str
    latex: str
    level: int = ATOM
    is_open: bool = False


def _held(random, formula, level, *, closed=True):
    if formula.level >= level and not (closed and formula.is_open) and random.random() < 0.9:
        return formula
    return Formula(formula.text, random.choice(BRACKETS).replace("#", formula.latex))


def _sum(random, a, b):
    sign, b = random.choice("+-"), _held(random, b, PRODUCT, closed=False)
    a = _held(random, a, SUM, closed=r"\sum" in a.latex or r"\prod" in a.latex)
    return Formula(f"({a.text} {sign} {b.text})", f"{a.latex} {sign} {b.latex}", SUM, b.is_open)


def _negative(random, a, _):
    a = _held(random, a, PRODUCT, closed=False)
    return Formula(f"(-{a.text})", f"-{a.latex}", SUM, a.is_open)


def _product(random, a, b):
    a, b = _held(random, a, PRODUCT), _held(random, b, FUNCTION, closed=False)
    signs = [r" \cdot ", r" \times "] + [" ", r"\,"] * 2 * (not b.latex[0].isdigit())
    return Formula(f"({a.text}*{b.text})", a.latex + random.choice(signs) + b.latex, PRODUCT, b.is_open)


def _quotient(random, a, b):
    text = f"({a.text}/{b.text})"
    if random.random() < 0.4:
        return Formula(text, f"{_held(random, a, PRODUCT).latex}/{_held(random, b, POWER).latex}", PRODUCT, True)
    form = random.choice([r"\frac{%s}{%s}", r"\frac{%s}{%s}", r"\tfrac{%s}{%s}", r"\dfrac{%s}{%s}", r"{%s \over %s}"])
    return Formula(text, form % (a.latex, b.latex), POWER)


def _script(random, formula):
    return formula.latex if len(formula.latex) == 1 and random.random() < 0.6 else f"{{{formula.latex}}}"


def _power(random, a, b):
    if random.random() < 0.2:
        return Formula(f"exp({b.text})", random.choice(["e", r"\mathrm{e}"]) + f"^{_script(random, b)}", POWER)
    if random.random() < 0.15:
        return Formula(f"factorial({a.text})", f"{_held(random, a, ATOM).latex}!", POWER)
    b = random.choice([b, Formula("2", "2"), Formula("(-1)", "-1"), Formula("(1/2)", "1/2")])
    return Formula(f"({a.text}^{b.text})", f"{_held(random, a, ATOM).latex}^{_script(random, b)}", POWER)


def _call(random, a, _):
    name = random.choice(list(CALLS))
    command, text = random.choice(CALLS[name]), f"{name}({a.text})"
    if name != "exp" and random.random() < 0.2:
        command, text = f"{command}^2", f"({text}^2)"
    elif command == r"\log" and random.random() < 0.3:
        command, text = r"\log_2", f"log({a.text}, 2)"
    is_bare = (
        a.level >= POWER
        and a.latex[0] not in "({"
        and not a.latex.startswith((r"\left[", r"\left(", r"\{", r"\big", r"\Big"))
    )
    if is_bare and random.random() < 0.5:
        return Formula(text, f"{command} {a.latex}", FUNCTION, True)
    return Formula(text, command + random.choice(BRACKETS).replace("#", a.latex), FUNCTION)


def _fenced(random, a, _):
    name = random.choice(list(FENCES))
    return Formula(
        f"{name}({a.text})", random.choice(FENCES[name]).replace("#", a.latex), POWER if name == "sqrt" else ATOM
    )


def _pair(random, a, b):
    name = random.choice(["max", "min", "binomial"])
    forms = (
        [r"\binom{%s}{%s}", r"{%s \choose %s}"]
        if name == "binomial"
        else [rf"\{name}(%s, %s)", rf"\{name}\{{%s, %s\}}"]
    )
    return Formula(f"{name}({a.text}, {b.text})", random.choice(forms) % (a.latex, b.latex), FUNCTION)


def _range(random, a, _):
    body = _held(
        random, random.choice([_product, _sum, _quotient])(random, a, Formula("k", "k")), PRODUCT, closed=False
    )
    name, command = random.choice([("sum", r"\sum"), ("sum", r"\sum\limits"), ("product", r"\prod")])
    ends = random.choice(["_{k=1}^n ", "_{k=1}^{n} ", "^{n}_{k = 1} ", r"_{1 \le k \le n} "])
    return Formula(f"{name}({body.text}, (k, 1, n))", command + ends + body.latex, FUNCTION, True)


FORMS = [
    _sum,
    _sum,
    _product,
    _product,
    _product,
    _quotient,
    _quotient,
    _power,
    _call,
    _negative,
    _fenced,
    _pair,
    _range,
]


def a_formula(random, size):
    if size <= 1:
        number = random.choice(["1", "2", "3", "10", "0.5"])
        return random.choice([Formula(*random.choice(list(LETTERS.items())))] * 2 + [Formula(number, number)])
    first = random.randrange(1, size)
    return random.choice(FORMS)(random, a_formula(random, first), a_formula(random, size - first))
