"""Reads the standard functions, expectations and probabilities, with or without brackets round their arguments."""

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.commands import FUNCTIONS, RELATIONS
from symgeo.syntax.latex_reading.cursor import Cursor, ambiguity, opaque
from symgeo.syntax.latex_reading.items import Item, Items, latex_of, split
from symgeo.syntax.latex_reading.tree import PI, Node, apply, combine, number

BRACKETED = ("(", "[", r"\{")
_FONTS = ("mathbb", "mathrm", "mathbf", "mathsf")
_EXPECTATIONS = {rf"\{font}{{E}}" for font in _FONTS}
_PROBABILITIES = {"P", "Pr", r"\mathrm{Prob}", *(rf"\{font}{{P}}" for font in _FONTS)}
_SPREADS = {r"\mathrm{Var}": "Var", r"\mathrm{var}": "Var", r"\mathbb{V}": "Var"}
_SPREADS |= {r"\mathrm{Cov}": "Cov", r"\mathrm{cov}": "Cov"}
_INDICATORS = {r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathrm{I}"}
_BARS = {"|", r"\mid"}


def read_function(cursor: Cursor) -> Node:
    start = cursor.position
    word = cursor.advance().text
    scripts = cursor.scripts()
    if (
        word not in FUNCTIONS
        or ("_" in scripts and word != "log")
        or latex_of(scripts.get("^", ())) in ("-1", "*", "+")
    ):
        _argument(cursor, start, unread=True)
        return opaque(cursor.items[start : cursor.position])
    bracketed = cursor.next.is_group(*BRACKETED)
    operand = _argument(cursor, start)
    if bracketed and cursor.next.text == "^" and FUNCTIONS[word] == "log":
        written = cursor.since(start) + latex_of([cursor.next])
        raise ambiguity(written, "a power of the logarithm", "the logarithm of a power")
    node = apply(FUNCTIONS[word], operand)
    if "_" in scripts:
        node = apply("log", operand, cursor.read(scripts["_"]))
    elif word == "log" and cursor.vocabulary.log_base:
        node = apply("log", operand, number(cursor.vocabulary.log_base))
    return Node("pow", (node, cursor.read(scripts["^"]))) if "^" in scripts else node


def _argument(cursor: Cursor, start: int, *, unread: bool = False) -> Node:
    if cursor.next.is_group(*BRACKETED):
        items = cursor.advance().items
        return opaque(items) if unread else cursor.read(items)
    if not cursor.at_factor:
        raise InputError(f"{cursor.since(start)} has no argument")
    word = cursor.items[start].text
    factors = [cursor.factor()]
    # sin 2x and log 2π are never read otherwise.
    while factors[0].op == "number" and cursor.next.kind == "symbol" and not cursor.at_operator:
        is_angle = word in ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")
        if not is_angle and (cursor.next.text != r"\pi" or PI in factors):
            break
        factors.append(cursor.factor())
    if cursor.next.text == "/" or (cursor.at_factor and not cursor.at_operator):
        head, rest = cursor.since(start), latex_of(cursor.items[cursor.position : cursor.position + 2])
        name, _, operand = head.partition("}")
        raise ambiguity(f"{head} {rest}", f"{name}}}({operand} {rest})", f"({head}) {rest}")
    return combine("mul", factors)


def read_chance(cursor: Cursor) -> Node | None:
    """An expectation, variance, probability or indicator, if one comes next."""
    name, ahead = cursor.next.text, 1
    while cursor.peek(ahead).text in ("_", "^"):
        ahead += 1
    bracket = cursor.peek(ahead)
    is_event = bracket.is_group(*BRACKETED) and any(item.text in RELATIONS for item in bracket.items)
    if name in _EXPECTATIONS or (name == "E" and _is_plain_expectation(cursor, bracket)):
        return _moment(cursor, "E")
    if name in _SPREADS and bracket.is_group(*BRACKETED):
        return _moment(cursor, _SPREADS[name])
    if name in _PROBABILITIES and (is_event or (name in ("Pr", r"\mathbb{P}") and bracket.is_group(*BRACKETED))):
        return _probability(cursor)
    if (name in _INDICATORS or name == "1") and ahead == 2 and cursor.peek(1).text == "_":
        below = cursor.peek(1).items[0].items
        below = below[0].items if len(below) == 1 and below[0].is_group(*BRACKETED) else below
        if any(item.text in RELATIONS for item in below):
            cursor.position += 2
            return apply("indicator", _event(cursor, below))
    if name in _INDICATORS and is_event and ahead == 1:
        cursor.position += 2
        return apply("indicator", _event(cursor, bracket.items))
    return None


def _is_plain_expectation(cursor: Cursor, bracket: Item) -> bool:
    if cursor.vocabulary.shows("bare", "E", 2):
        return False
    has_capital = any(item.kind == "symbol" and item.text.isupper() for item in bracket.items)
    return bracket.is_group("[") or (bracket.is_group("(") and has_capital)


def _law(scripts: Items, given: list[list[Item]]) -> tuple[Node, ...]:
    """What sets this expectation apart from the plain one: its scripts, and what it is conditioned on."""
    marks = [*scripts, *(item for part in given for item in (Item("sign", "|"), *part))]
    return (opaque(marks),) if marks else ()


def _moment(cursor: Cursor, op: str) -> Node:
    start = cursor.position
    cursor.advance()
    cursor.scripts()
    scripts = cursor.items[start + 1 : cursor.position]
    if not cursor.next.is_group(*BRACKETED):
        return Node(op, (_argument(cursor, start), *_law(scripts, [])))
    bracket = cursor.advance()
    inside, *given = split(bracket.items, _BARS)[0]
    operands = [cursor.read_or_opaque(part) for part in split(inside, {","})[0]]
    if len(operands) != (2 if op == "Cov" else 1):
        return opaque(cursor.items[start : cursor.position])
    reaches_on = cursor.next.text == "^" or (bracket.text == "(" and cursor.next.is_group("("))
    if op == "E" and reaches_on and operands[0].op in ("add", "sum", "over"):
        written = cursor.since(start) + latex_of([cursor.next])
        raise ambiguity(written, "the expectation of all of it", "that of the first bracket alone")
    return Node(op, (*operands, *_law(scripts, given)))


def _probability(cursor: Cursor) -> Node:
    start = cursor.position
    cursor.advance()
    cursor.scripts()
    scripts = cursor.items[start + 1 : cursor.position]
    event, *given = split(cursor.advance().items, _BARS)[0]
    return Node("P", (_event(cursor, event), *_law(scripts, given)))


def _event(cursor: Cursor, items: Items) -> Node:
    try:
        parts, signs = split(items, {",", r"\land", r"\wedge", r"\lor", r"\vee"})
        joins = {"or" if sign in (r"\lor", r"\vee") else "and" for sign in signs}
        return opaque(items) if len(joins) > 1 else combine(min(joins, default=""), list(map(cursor.condition, parts)))
    except InputError:
        return opaque(items)
