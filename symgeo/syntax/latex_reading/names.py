"""Reads a symbol with its scripts and arguments: tells a label from a power, and a call from a product."""

import re

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.commands import RELATIONS
from symgeo.syntax.latex_reading.cursor import Cursor, ambiguity, opaque
from symgeo.syntax.latex_reading.densities import density
from symgeo.syntax.latex_reading.items import SEPARATORS, Item, Items, latex_of, split
from symgeo.syntax.latex_reading.tree import IMAGINARY, ONE, PI, Node, apply, number, symbol
from symgeo.syntax.latex_reading.usage import TRANSPOSES, is_argument_list, key_of, shields_a_script

_EULER = ("e", r"\mathrm{e}")
_SPECIAL = {r"\Gamma": ("gamma", 1), r"\psi": ("digamma", 1), r"\Phi": ("Phi", 1), r"\mathrm{B}": ("beta", 2)}
_MARKS = {"*", "+", "-", r"\dagger", r"\perp", r"\circ", r"\prime", r"\prime\prime", r"\sharp", r"\flat"}
_USUALLY_CALLED = set("fghpquvFGHPQ") | {r"\ell", r"\phi", r"\varphi", r"\psi"}
_ORDERS = {"O": "O", r"\mathcal{O}": "O", r"\mathrm{O}": "O", "o": "o", r"\Omega": "Omega", r"\Theta": "Theta"}
_ORDERS |= {r"\tilde{O}": "soft O", r"\tilde{\mathcal{O}}": "soft O"}


def read_name(cursor: Cursor) -> Node:
    """Powers that follow the name are left for the caller."""
    start = cursor.position
    base = cursor.advance().text
    if constant := _constant(cursor, base):
        return constant
    name, powers = _labelled(cursor, base)
    key = key_of(base, cursor.items[start + 1 : cursor.position])
    if not cursor.next.is_group("(", "[", r"\{") or not _is_call(cursor, key, start, powers):
        for script in powers:
            name = raised(cursor, name, script)
        return name
    if powers:
        name = Node("index", (name, *map(cursor.read_or_opaque, powers)), "^{#}" * len(powers))
    return _call(cursor, name)


def _constant(cursor: Cursor, base: str) -> Node | None:
    vocabulary, following = cursor.vocabulary, cursor.next
    if following.text in ("_", "'") or (following.text == "^" and cursor.peek(1).text == "_"):
        return None
    if base == r"\pi" and not vocabulary.is_variable(base):
        is_label = following.text == "^" and latex_of(following.items[0].items) in _MARKS
        return None if is_label else PI
    if base == r"\mathrm{i}" or (base == "i" and vocabulary.imaginary and not vocabulary.is_variable(base)):
        return IMAGINARY
    if base not in _EULER:
        return None
    if following.text == "^":
        exponent = following.items[0].items
        is_plain = len(exponent) == 1 and exponent[0].kind != "command"
        if latex_of(exponent) in _MARKS | TRANSPOSES or (is_plain and vocabulary.is_variable(base)):
            return None
        cursor.advance()
        return apply("exp", cursor.read(exponent))
    is_own = vocabulary.is_variable(base) or vocabulary.shows("called", base, 2)
    return None if base == "e" and is_own else apply("exp", ONE)


def _labelled(cursor: Cursor, base: str) -> tuple[Node, list[Items]]:
    """The symbol with those of its scripts that are part of its name, and the superscripts that are not."""
    scripts: list[Item] = []
    while cursor.next.is_script:
        scripts.append(cursor.advance())
    has_subscript = any(script.text == "_" for script in scripts)
    layout = ""
    indices: list[Node] = []
    powers: list[Items] = []
    for script in sorted(scripts, key=lambda script: script.text != "_"):
        contents = script.items[0].items if script.items else ()
        if script.text == "'" or latex_of(contents) == r"\prime":
            layout += "'"
        elif script.text == "_":
            pattern, found = _indices(cursor, contents)
            layout, indices = layout + f"_{{{pattern}}}", indices + found
        elif not powers and _is_label(cursor, base, contents, has_subscript=has_subscript):
            bracketed = contents[0].is_group("(", "[")
            pattern, found = _indices(cursor, contents[0].items if bracketed else contents)
            layout, indices = layout + (f"^{{({pattern})}}" if bracketed else f"^{{{pattern}}}"), indices + found
        elif contents:
            powers.append(contents)
    if not indices:
        return symbol(base + layout), powers
    return Node("index", (symbol(base), *indices), layout), powers


def _indices(cursor: Cursor, items: Items) -> tuple[str, list[Node]]:
    """The layout of a script, with # for each index."""
    written = latex_of(items)
    is_word = all(item.kind == "operator" or item.text.startswith((r"\mathrm", r"\text")) for item in items)
    if is_word or written in _MARKS or written == r"\infty":
        return written, []
    if all(item.kind in ("symbol", "number") for item in items):
        return "#" * len(items), [number(it.text) if it.kind == "number" else symbol(it.text) for it in items]
    parts, signs = split(items, SEPARATORS)
    return "#" + "".join(f"{sign} #" for sign in signs), [cursor.read_or_opaque(part) for part in parts]


def _is_label(cursor: Cursor, base: str, items: Items, *, has_subscript: bool) -> bool:
    written, vocabulary = latex_of(items), cursor.vocabulary
    if not items or written in TRANSPOSES or written == "T":
        return False
    if written in _MARKS or (len(items) == 1 and items[0].is_group("(", "[")):
        return True
    if len(items) == 1 and (items[0].kind == "operator" or re.match(r"\\(math|text)", items[0].text)):
        return True
    if written == "0":
        return has_subscript or vocabulary.is_array(base)
    if not any(item.kind == "symbol" for item in items):
        return False
    if re.match(r"\\math(cal|scr|frak|bb)|\\mathbf\{[a-z]", base) or written in (r"\pi", r"\pi^{*}"):
        return True
    if len(items) == 1 and vocabulary.is_called(base):
        return True  # Q^m, where Q is a function or a law
    is_step = re.fullmatch(r"[ktn]([+-]1)?", written)
    is_vector = (
        not has_subscript
        and not base[-1].isupper()
        and base.lstrip("\\")[0].islower()
        and vocabulary.shows("arrays", base, 3)
    )
    return bool(is_step) and (is_vector or vocabulary.shows("iterates", base, 3))


def raised(cursor: Cursor, base: Node, script: Items) -> Node:
    """A power or a transpose."""
    written, vocabulary = latex_of(script), cursor.vocabulary
    if written.removeprefix("-") in TRANSPOSES or (written in ("T", "-T") and _is_transpose(cursor, base)):
        transposed = Node("transpose", (base,))
        return Node("pow", (transposed, number(-1))) if written.startswith("-") else transposed
    if written in _MARKS:
        return Node("opaque", (base,), f"(#)^{{{written}}}")
    if written == "t" and vocabulary.has_array(base):
        return Node("opaque", (base, symbol("t")), "(#)^{#}")  # a power, or a transpose
    return Node("pow", (base, cursor.read(script)))


def _is_transpose(cursor: Cursor, base: Node) -> bool:
    vocabulary = cursor.vocabulary
    if vocabulary.has_array(base):
        return True
    is_number = vocabulary.shows("bare", "T", 3) or vocabulary.shows("variables", "T", 3)
    if is_number or not base.free:
        return False
    if not cursor.at_factor and not any(name.text.isupper() for name in base.free):
        raise ambiguity("the superscript T", "a transpose (write ^\\top)", "a power")
    return True


def _is_call(cursor: Cursor, key: str, start: int, powers: list[Items]) -> bool:
    bracket, vocabulary = cursor.next, cursor.vocabulary
    base, following = cursor.items[start].text, cursor.peek(1)
    if bracket.text == "[" and following.text in ("_", "^") and cursor.peek(2).text in ("_", "^"):
        return False  # the bracket is evaluated between two ends
    signs = {item.text for item in bracket.items if item.kind == "sign"}
    if signs & (SEPARATORS | RELATIONS) or (base in vocabulary.special and key == base):
        return True
    known = vocabulary.is_called(key)
    if known is not None and not (known and powers and not is_argument_list(bracket.items)):
        return known
    if base in _ORDERS or re.match(r"\\math(rm|cal|bb)\{\w|\\mathbb", base):
        return True
    if is_argument_list(bracket.items) and not shields_a_script(cursor.items[cursor.position :]):
        return True
    if powers and (latex_of(powers[0]) != "-1" or not vocabulary.in_document):
        return False
    if powers and not vocabulary.shows("bare", key, 2):
        return True  # an inverse function
    name, inside = cursor.since(start), latex_of(bracket.items)
    raise ambiguity(f"{name}({inside})", f"the product {name} \\cdot ({inside})", f"a call of {name}")


def is_doubtful_call(cursor: Cursor, node: Node) -> bool:
    """With no document to go by, r(i) may be r times i, which matters after a slash."""
    is_single = node.op == "call" and len(node.args) == 2
    return is_single and not cursor.vocabulary.in_document and node.head.text not in _USUALLY_CALLED


def _call(cursor: Cursor, name: Node) -> Node:
    bracket = cursor.advance()
    parts, signs = split(bracket.items, SEPARATORS)
    special = name.text in cursor.vocabulary.special
    if special and set(signs) <= {","} and len(parts) == _SPECIAL[name.text][1]:
        return apply(_SPECIAL[name.text][0], *map(cursor.read, parts))
    if name.text.endswith("'") and name.text[:-1] in cursor.vocabulary.special and not signs:
        point = cursor.read(bracket.items)
        variable = point if point.op == "symbol" else symbol("u'")
        return Node("diff", (apply(_SPECIAL[name.text[:-1]][0], variable), variable, point), "1")
    if name.text in _ORDERS and not signs and _is_order(cursor, name.text, bracket):
        return Node("order", (cursor.read(bracket.items),), _ORDERS[name.text])
    if any(item.text == r"\cdot" and len(part) == 1 for part in parts for item in part):
        raise InputError(f"{latex_of([bracket])} makes a function, not a quantity")
    layout = "(#" + "".join(f"{sign} #" for sign in signs).replace(r"\mid", "|") + ")"
    call = Node("call", (name, *map(cursor.read_or_opaque, parts)), layout)
    if formula := density(call, cursor.vocabulary):
        return formula
    while cursor.next.is_group("(") and _is_second_list(cursor.next):
        call = Node("call", (call, opaque(cursor.advance().items)), "(#)")
    return call


def _is_order(cursor: Cursor, base: str, bracket: Item) -> bool:
    return base not in (r"\Omega", r"\Theta") or not (is_argument_list(bracket.items) and cursor.position == 2)


def _is_second_list(bracket: Item) -> bool:
    """As in f(a)(x)."""
    return is_argument_list(bracket.items) and bracket.items[0].kind != "number"
