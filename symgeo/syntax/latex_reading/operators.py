"""Reads what binds a variable: sums, products, integrals, limits, extremes and derivatives."""

from dataclasses import replace

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.commands import EXTREMES
from symgeo.syntax.latex_reading.cursor import BIG_OPERATORS, DIFFERENTIALS, Cursor, ambiguity, opaque
from symgeo.syntax.latex_reading.functions import BRACKETED
from symgeo.syntax.latex_reading.items import Item, Items, latex_of, split, symbols_in
from symgeo.syntax.latex_reading.tree import INFINITY, ONE, Node, apply, negative, substitute, symbol

_APPROACHES = {r"\to": "+-", r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}
_BOUNDS = {"sup": "sup", "max": "sup", "inf": "inf", "min": "inf"}  # writing max says that it is attained
_PLAIN_D = DIFFERENTIALS - {r"\partial"}
_REALS = r"\mathbb{R}"


def _variable(items: Items) -> Node | None:
    """A symbol, perhaps with primes."""
    if items and items[0].kind == "symbol" and all(item.text == "'" for item in items[1:]):
        return symbol(latex_of(items))
    return None


def _body(cursor: Cursor, names: set[str], start: int, *, may_extend: bool = False) -> Node:
    """The term after an operator. Later terms belong to it too if they use its variable, it `may_extend`, and it
    starts the side.
    """
    outer = cursor.vocabulary
    cursor.vocabulary = replace(outer, bound=outer.bound | names)
    terms = [cursor.term()]
    later = split(cursor.items[cursor.position :], {"+", "-"})[0][1:]
    using = [count for count, part in enumerate(later, 1) if names & _unbound(part)]
    # An author does not use the index of a sum for something else in the same side.
    is_plainly_inside = (
        outer.in_document and using == list(range(1, len(using) + 1)) and not names & _unbound(cursor.items[:start])
    )
    is_plainly_inside = is_plainly_inside and all(_has_own_sum(part) for part in later[len(using) :][:1])
    if using and not (may_extend and start == 0) and not (is_plainly_inside and cursor.items[start].text == r"\sum"):
        first = cursor.since(start)
        raise ambiguity(f"{first} + ...", "an operator on its first term", "on the later ones, which use its index")
    for _ in range(max(using, default=0)):
        sign = cursor.take("+", "-")
        terms.append(cursor.term() if sign == "+" else negative(cursor.term()))
    cursor.vocabulary = outer
    return terms[0] if len(terms) == 1 else Node("add", tuple(terms))


def _has_own_sum(term: Items) -> bool:
    return any(item.text == r"\sum" for item in term)


def _unbound(items: Items) -> set[str]:
    """The symbols of a term, apart from those that its own operators may bind."""
    found: set[str] = set()
    bound: set[str] = set()
    for position, item in enumerate(items):
        if item.text in BIG_OPERATORS or item.text in EXTREMES or item.text == "lim":
            below = [script for script in items[position + 1 : position + 3] if script.text == "_"]
            bound |= symbols_in(below)
        found |= ({item.text} if item.kind == "symbol" else _unbound(item.items)) - bound
    return found


def _range(cursor: Cursor, scripts: dict[str, Items]) -> tuple[Node, Node, Node] | None:
    parts, signs = split(scripts.get("_", ()), {"=", r"\le", r"\ge", r"\in"})
    above = scripts.get("^")
    if signs == ["="] and above and (index := _variable(parts[0])):
        return index, cursor.read(parts[1]), cursor.read(above)
    if signs == ["="] and above and parts[0] and parts[0][0].kind == "number":
        raise InputError(f"the range {latex_of(scripts['_'])} has a number in place of its index")
    if above:
        return None
    if signs == [r"\le", r"\le"] and (index := _variable(parts[1])):
        return index, cursor.read(parts[0]), cursor.read(parts[2])
    if signs == [r"\ge"] and (index := _variable(parts[0])) and [item.kind for item in parts[1]] == ["number"]:
        return index, cursor.read(parts[1]), INFINITY
    is_initial_segment = signs == [r"\in"] and len(parts[1]) == 1 and parts[1][0].is_group("[")
    if is_initial_segment and (index := _variable(parts[0])) and len(split(parts[1][0].items, {","})[0]) == 1:
        return index, ONE, cursor.read(parts[1][0].items)
    return None


def _over(cursor: Cursor, start: int, scripts: dict[str, Items], *, may_extend: bool = False) -> Node:
    head = cursor.items[start : cursor.position]
    ranging = split(scripts.get("_", ()), {r"\in", "=", ":", r"\sim", r"\to", r"\ne"})[0][0]
    names = {item.text for item in ranging if item.kind == "symbol"}
    return Node("over", (_body(cursor, names, start, may_extend=may_extend), opaque(head)), head[0].text.lstrip("\\"))


def read_series(cursor: Cursor) -> Node:
    start = cursor.position
    op = "sum" if cursor.advance().text == r"\sum" else "product"
    scripts = cursor.scripts()
    span = _range(cursor, scripts)
    if span is None:
        return _over(cursor, start, scripts)
    index = span[0]
    body = _body(cursor, {index.text}, start)
    if op == "product" and body.op in ("mul", "div") and index not in body.args[-1].free:
        raise ambiguity(cursor.since(start), "a product of all that follows", "of the factors that have its index")
    return Node(op, (body, *span))


def _differential(items: Items, start: int) -> tuple[int, int] | None:
    """Where the differential of the integral starts and ends. Those of inner integrals are passed over."""
    inner = 0
    for position in range(start, len(items) - 1):
        inner += items[position].text == r"\int"
        is_measure = items[position].text == r"\partial" and not any(item.text in _PLAIN_D for item in items[position:])
        if not is_measure and (items[position].text not in _PLAIN_D or items[position].kind != "symbol"):
            continue
        end = position + 2
        while end < len(items) and items[end].is_script:
            end += 1
        measure = items[position + 1]
        if measure.kind == "symbol" and end < len(items) and items[end].is_group("(") and len(items[end].items) < 4:
            end += 1
        if measure.kind == "symbol" or (
            measure.is_group("(", "[") and (items[position].text != "d" or end == len(items))
        ):
            if inner == 0:
                return position, end
            inner -= 1
    return None


def read_integral(cursor: Cursor) -> Node:
    start = cursor.position
    sign = cursor.advance().text
    scripts = cursor.scripts()
    place = _differential(cursor.items, cursor.position)
    if place is None or sign != r"\int":
        cursor.position += len(split(cursor.items[cursor.position :], {"+", "-"})[0][0])
        return opaque(cursor.items[start : cursor.position])
    head, integrand = cursor.items[start : cursor.position], cursor.items[cursor.position : place[0]]
    measure = cursor.items[place[0] + 1 : place[1]]
    cursor.position = place[1]
    if not integrand and cursor.at_factor:  # the differential comes first, and the term after it is the integrand
        integrand = split(cursor.items[cursor.position :], {"+", "-"})[0][0]
        cursor.position += len(integrand)
    while integrand and integrand[-1].text == r"\cdot":
        integrand = integrand[:-1]
    variable = _variable(measure)
    outer = cursor.vocabulary
    if latex_of(scripts.get("_", ())) in (_REALS, r"-\infty"):
        cursor.vocabulary = replace(outer, gamma_law="")  # the formula of that density holds for x > 0 alone
    body = cursor.read(integrand, variable) if integrand else ONE
    cursor.vocabulary = outer
    if len(scripts) == 2 and len(measure) == 1 and measure[0].kind == "group":
        ends = _end(cursor, scripts["_"]), _end(cursor, scripts["^"])
        weight = cursor.read_or_opaque(measure[0].items)
        if variable := _running(cursor, weight, ends):
            body = Node("mul", (body, Node("diff", (weight, variable, variable), "1")))
    depends = variable in body.free or not body.free
    if variable and len(scripts) == 2 and (depends or not body.has("call", "opaque")):
        return Node("integrate", (body, variable, _end(cursor, scripts["_"]), _end(cursor, scripts["^"])))
    if variable and depends and latex_of(scripts.get("_", ())) == _REALS:
        return Node("integrate", (body, variable, negative(INFINITY), INFINITY))
    return Node("over", (body, opaque([*head, Item("sign", r"\,d"), *measure])), "int")


def _running(cursor: Cursor, weight: Node, ends: tuple[Node, Node]) -> Node | None:
    """The variable of an integral with respect to d(2u) or d(σu + μ)."""
    names = weight.free - ends[0].free - ends[1].free
    if len(weight.free) > 1:
        names = frozenset(name for name in names if cursor.vocabulary.shows("integrated", name.text, 2))
    is_plain = all(INFINITY in (end, negative(end)) or INFINITY not in end.walk() for end in ends)
    return next(iter(names)) if len(names) == 1 and is_plain and weight.op != "opaque" else None


def _end(cursor: Cursor, items: Items) -> Node:
    """An end of a range, where ∞ - μ is ∞."""
    node = cursor.read(split(items, {"="})[0][-1])
    infinite = [part for part in node.args if INFINITY in (part, negative(part))] if node.op == "add" else []
    return infinite[0] if len(infinite) == 1 else node


def read_limit(cursor: Cursor) -> Node:
    start = cursor.position
    word = cursor.advance().text
    scripts = cursor.scripts()
    parts, arrows = split(scripts.get("_", ()), _APPROACHES)
    variable = _variable(parts[0])
    if word != "lim" or len(arrows) != 1 or variable is None or not parts[1]:
        return _over(cursor, start, scripts, may_extend=True)
    side, target = _APPROACHES[arrows[0]], parts[1]
    mark = latex_of(target[-1].items[0].items if target[-1].text == "^" else target[-1:])
    if mark in ("+", "-"):
        side, target = mark, target[:-1]
    body = _body(cursor, {variable.text}, start, may_extend=True)
    if variable not in body.free or cursor.vocabulary.is_array(variable.text):
        return opaque(cursor.items[start : cursor.position])
    return Node("limit", (body, variable, cursor.read(target)), side)


def read_extreme(cursor: Cursor) -> Node:
    start = cursor.position
    word = cursor.advance().text
    if word == "arg" and cursor.next.text in ("max", "min"):
        word += cursor.advance().text
    scripts = cursor.scripts()
    if not scripts:
        if not cursor.next.is_group(*BRACKETED):
            raise InputError(f"\\{word} has no range and no list of arguments")
        parts, signs = split(cursor.advance().items, {",", ":", "|", r"\mid"})
        if (
            word in ("max", "min")
            and set(signs) == {","}
            and not any(part[0].text == r"\dots" for part in parts if part)
        ):
            return apply(word, *map(cursor.read, parts))
        return opaque(cursor.items[start : cursor.position])
    below = scripts.get("_", ())
    parts, signs = split(below, {r"\in", "<", ">", r"\le", r"\ge"})
    variable = _variable(parts[0])
    is_real = signs == [r"\in"] and latex_of(parts[1]) == _REALS
    is_half_line = len(signs) == 1 and signs != [r"\in"] and [item.kind for item in parts[1]] == ["number"]
    if word not in _BOUNDS or variable is None or not (is_real or is_half_line):
        return _over(cursor, start, scripts, may_extend=True)
    body = _body(cursor, {variable.text}, start, may_extend=True)
    return Node(_BOUNDS[word], (body, variable) if is_real else (body, variable, cursor.condition(below)))


def read_derivative(cursor: Cursor, above: Items, below: Items) -> Node | None:
    """The derivative that this fraction writes, if it writes one. The cursor is just past the fraction."""
    if not (above and len(below) > 1 and above[0].text == below[0].text and above[0].text in DIFFERENTIALS):
        return None
    if below[1].kind not in ("symbol", "group") and below[0].text == "d":
        return None
    start = cursor.position - 1
    has_order = len(above) > 1 and above[1].text == "^"
    order = latex_of(above[1].items[0].items) if has_order else "1"
    operand = above[1 + has_order :]
    variable = _variable(below[1:-1] if has_order else below[1:])
    body = cursor.read_or_opaque(operand) if operand else cursor.term()
    is_named = cursor.vocabulary.in_document and body.op == "symbol"  # its definition may show the variable
    if variable is not None and (variable in body.free or is_named) and order.isdigit():
        if not operand and body.op == "mul" and body.args[0].op in ("call", "add"):
            raise ambiguity(cursor.since(start), "the derivative of the product", "that of its first factor")
        if order == "1" or not cursor.vocabulary.is_array(variable.text):
            return Node("diff", (body, variable, variable), order)
    if not cursor.vocabulary.in_document and above[0].text == "d":
        raise ambiguity(cursor.since(start), "a derivative", "a quotient of products with d")
    return opaque(cursor.items[start : cursor.position])


def between(cursor: Cursor, body: Node, scripts: dict[str, Items]) -> Node:
    """[F]_a^b, which is F at b less F at a."""
    low, high = (split(scripts[sign], {"="})[0] for sign in "_^")
    ends = [_end(cursor, high[-1]), _end(cursor, low[-1])]
    candidates = body.free - ends[0].free - ends[1].free
    variable = _variable(low[0]) if len(low) == 2 else None
    for reach in (1, 2):  # the variable of an integral in this formula, or else near it
        integrated = {name for name in body.free if cursor.vocabulary.shows("integrated", name.text, reach)}
        if variable is None and len(choice := (integrated & candidates) or integrated) == 1:
            (variable,) = choice
    if variable is None and len(candidates) == 1:
        (variable,) = candidates
    if variable is None:
        raise InputError("the variable that takes the two ends of the bracket is not named")
    values = [
        Node("limit", (body, variable, end), "+-")
        if INFINITY in (end, negative(end))
        else substitute(body, {variable: end})
        for end in ends
    ]
    return Node("add", (values[0], Node("neg", (values[1],))))
