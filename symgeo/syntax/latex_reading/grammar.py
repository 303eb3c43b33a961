"""The grammar of a quantity: sums of products of factors."""

from symgeo.errors import InputError
from symgeo.syntax.latex_reading import operators
from symgeo.syntax.latex_reading.commands import COMPARISONS, EXTREMES
from symgeo.syntax.latex_reading.cursor import END, Cursor, ambiguity, opaque
from symgeo.syntax.latex_reading.ellipses import fill_dots
from symgeo.syntax.latex_reading.functions import read_chance, read_function
from symgeo.syntax.latex_reading.items import SEPARATORS, Item, Items, latex_of, split
from symgeo.syntax.latex_reading.names import is_doubtful_call, raised, read_name
from symgeo.syntax.latex_reading.tree import ARRAY, INFINITY, ONE, TWO, Node, apply, combine, number, relation
from symgeo.syntax.latex_reading.usage import is_argument_list

_ROUNDINGS = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
_NORMS = {"": "", "2": "2", "1": "1", r"\infty": "oo", "F": "fro", r"\mathrm{F}": "fro"}
_PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}
_DOTS = Node("dots")


class Reader(Cursor):
    def expression(self) -> Node:
        terms = [self.term()]
        while sign := self.take("+", "-"):
            term = _DOTS if self.take(r"\dots") else self.term()
            terms.append(term if sign == "+" else Node("neg", (term,)))
        if any(term.has("dots") for term in terms):
            return fill_dots(terms)
        return combine("add", terms)

    def term(self) -> Node:
        if sign := self.take("+", "-"):
            return self.term() if sign == "+" else Node("neg", (self.term(),))
        start = self.position
        factors = [self.factor()]
        while True:
            if sign := self.take(r"\cdot", r"\times", "*"):
                factors.append(self._signed_factor())
                self._check_times(sign, factors[-2], factors[-1])
            elif self.take("/", r"\div"):
                factors = [Node("div", (combine("mul", factors), self._divisor(start)))]
            elif self.next.text in ("|", r"\rvert") and {self.peek(1).text, self.peek(2).text} == {"_", "^"}:
                if start > 1:
                    raise ambiguity("the bar with two ends", "applied to the last term", "to the whole side")
                self.advance()
                return operators.between(self, combine("mul", factors), self.scripts())
            elif self.at_factor:
                factors.append(self.factor())
                self._check_juxtaposition(factors[-2], factors[-1], start)
            else:
                return combine("mul", factors)

    def _signed_factor(self) -> Node:
        return Node("neg", (self.factor(),)) if self.take("-") else self.factor()

    def _check_times(self, sign: str, left: Node, right: Node) -> None:
        if sign == "*" and self.vocabulary.in_document and "number" not in (left.op, right.op):
            raise ambiguity("*", "a product", "a convolution")

    def _check_juxtaposition(self, left: Node, right: Node, start: int) -> None:
        is_fraction = right.op == "div" and all(part.op == "number" for part in right.args)
        if left.op == "number" and is_fraction and self.items[self.position - 1].text == r"\frac":
            raise ambiguity(self.since(start), "a product", "a mixed number")
        if left.op == right.op == "number" and self.items[self.position - 1].kind == "number":
            raise InputError(f"two numbers stand side by side in {self.since(start)}")

    def _divisor(self, start: int) -> Node:
        first = self.position
        divisor = self._signed_factor()
        if is_doubtful_call(self, divisor):
            raise ambiguity(self.since(start), "a quotient by a function's value", "a quotient times a bracket")
        if self.at_factor:
            above, below = latex_of(self.items[start : first - 1]), self.since(first)
            rest = latex_of(split(self.items[self.position :], {"+", "-"})[0][0])
            raise ambiguity(f"{above}/{below} {rest}", f"({above}/{below}) {rest}", f"{above}/({below} {rest})")
        return divisor

    def factor(self) -> Node:
        start = self.position
        node = self._primary()
        while self.next.is_script or self.next.text == "!":
            if self.take("!"):
                node = Node("opaque", (node,), "(#)!!") if self.take("!") else apply("factorial", node)
            elif self.next.text == "^" and self.peek(1).text != "_":
                node = raised(self, node, self.advance().items[0].items)
            else:
                while self.next.is_script:
                    self.advance()
                node = opaque(self.items[start : self.position])
        return node

    def _primary(self) -> Node:
        item = self.next
        if item.kind in ("symbol", "operator", "number") and (chance := read_chance(self)):
            return chance
        match item.kind:
            case "symbol" if self._at_differential():
                mark = self.advance().text
                return Node("opaque", (self.factor(),), f"{mark} #")
            case "symbol":
                return read_name(self)
            case "number":
                return number(self.advance().text)
            case "group":
                return self._group()
            case "command":
                return self._command()
            case "operator" if item.text in EXTREMES or item.text == "arg":
                return operators.read_extreme(self)
            case "operator":
                return operators.read_limit(self) if item.text.startswith("lim") else read_function(self)
        return self._sign()

    def _at_differential(self) -> bool:
        """Δx, and a dx that stands outside any integral, are not products."""
        mark, following = self.next.text, self.peek(1)
        if following.kind != "symbol":
            return False
        if mark == r"\Delta":
            return not self.vocabulary.shows("variables", mark, 3)
        return mark == r"\mathrm{d}" or (mark == "d" and self.vocabulary.shows("integrated", following.text, 3))

    def _sign(self) -> Node:
        item = self.next
        if item.text in (r"\sum", r"\prod"):
            return operators.read_series(self)
        if item.text in (r"\int", r"\iint", r"\oint"):
            return operators.read_integral(self)
        if self.take(r"\infty"):
            return INFINITY
        if item.text in (r"\nabla", r"\partial"):
            return self._gradient()
        if item is END:
            raise InputError(f"a quantity is missing{' after ' + latex_of(self.items[-3:]) if self.items else ''}")
        raise InputError(f"{item.text} has no known meaning here")

    def _gradient(self) -> Node:
        start = self.position
        is_nabla = self.advance().text == r"\nabla"
        scripts = self.scripts()
        is_bracketed = self.next.kind == "group"
        operand = self.factor() if is_bracketed else self._primary()
        variable = self.read_or_opaque(scripts["_"]) if set(scripts) == {"_"} else None
        is_call = operand.op == "call" and len(operand.args) == 2
        if is_nabla and is_call and (not scripts or variable == operand.args[1]):
            return Node("grad", operand.args)
        is_whole = (is_bracketed or operand.op in ("call", "function")) and not self.at_factor
        if is_nabla and is_whole and variable is not None and variable.op == "symbol":
            return Node("diff", (operand, variable, variable), "1")
        return opaque(self.items[start : self.position])

    def _array(self, item: Item) -> Node:
        """A matrix that is written out is opaque, with its entries for arguments."""
        rows = [split(row, {"&"})[0] for row in split(item.items, {"\\\\"})[0] if row]
        try:
            entries = tuple(self.read(entry) for row in rows for entry in row)
        except InputError:
            return opaque([item])
        return Node("opaque", entries, ARRAY + "\\\\".join("&".join("#" * len(row)) for row in rows) + r"\end{pmatrix}")

    def _command(self) -> Node:
        item = self.advance()
        parts = [part.items for part in item.items]
        match item.text:
            case r"\frac":
                derivative = operators.read_derivative(self, *parts)
                if (
                    derivative
                    and derivative.op != "call"
                    and self.next.is_group("(")
                    and is_argument_list(self.next.items)
                ):
                    return Node("call", (opaque([item]), opaque(self.advance().items)), "(#)")  # at that point
                return derivative or Node("div", tuple(map(self.read, parts)))
            case r"\binom":
                return apply("binomial", *map(self.read, parts))
            case r"\sqrt" if len(parts) == 2:
                return Node("pow", (self.read(parts[1]), Node("div", (ONE, self.read(parts[0])))))
            case r"\sqrt":
                return apply("sqrt", self.read(parts[0]))
            case "^" | "_":
                raise InputError(f"{latex_of([item])} follows nothing")
        return opaque([item])

    def _group(self) -> Node:
        item = self.advance()
        if item.text == "{":
            raise ambiguity(latex_of([item, self.next]), "a power of the sum", "of its last term, as it is printed")
        if item.text == r"\begin{cases}":
            return self._cases(item)
        if item.text in (ARRAY, r"\begin{bmatrix}"):
            return self._array(item)
        if item.text == r"\lVert":
            return self._norm(item)
        parts, signs = split(item.items, SEPARATORS)
        if item.text == r"\langle" and signs == [","] and self.next.text != "_":
            return Node("dot", tuple(map(self.read, parts)))
        if item.text == r"\langle" and not signs and self.vocabulary.angles_are_means:
            marks = [Item("sign", r"\langle\rangle"), *([self.advance()] if self.next.text == "_" else [])]
            return Node("E", (self.read_or_opaque(item.items), opaque(marks)))
        if item.text in _ROUNDINGS and item.close == item.text.replace("l", "r", 1):
            return apply(_ROUNDINGS[item.text], self.read_or_opaque(item.items))
        is_bracket = item.text in _PAIRS and item.close in _PAIRS.values()
        if is_bracket and not signs:
            return self._bracket(item)
        if is_bracket and not self.next.is_script:
            raise InputError(f"{latex_of([item])} is a tuple, an interval or a set, not a quantity")
        return opaque([item])

    def _bracket(self, item: Item) -> Node:
        if _PAIRS[item.text] != item.close:
            raise InputError(f"{item.text} is closed by {item.close}")
        if {self.next.text, self.peek(1).text} == {"_", "^"} and item.text == "[":
            return operators.between(self, self.read(item.items), self.scripts())
        is_applied = self.next.is_group("(", "[", r"\{") and self.vocabulary.in_document
        try:
            inside = self.read(item.items)
        except InputError:
            if not is_applied:
                raise
            return opaque([item, self.advance()])  # as in (μ ⊗ κ)(E)
        if item.text != "(" and inside.op == "symbol" and len(self.items) == 1:
            raise InputError(f"{latex_of([item])} is a set, not a quantity")
        if (
            self.is_side
            and len(self.items) == 1
            and inside.op != "add"
            and any(part.op in ("index", "opaque") for part in inside.walk())
        ):
            return opaque([item])  # (a_ij) is the array of these entries
        names = [name.text for name in inside.free]
        if is_applied and names and all(self.vocabulary.is_called(name) for name in names):
            return opaque([item, self.advance()])  # as in (f + g)(x)
        return inside

    def _norm(self, item: Item) -> Node:
        start = self.position - 1
        scripts = self.scripts()
        kind = _NORMS.get(latex_of(scripts.get("_", ())))
        if kind is None or (not kind and self.vocabulary.has_other_norms):
            marks = [script for script in self.items[start + 1 : self.position] if script.text == "_"]
            node = Node("size", (self.read_or_opaque(item.items), opaque(marks)))
        else:
            node = Node("norm", (self.read_or_opaque(item.items),), kind)
        return raised(self, node, scripts["^"]) if "^" in scripts else node

    def _cases(self, item: Item) -> Node:
        branches: list[Node] = []
        for row in split(item.items, {"\\\\"})[0]:
            shown = [part for part in row if part.text not in (",", ".", ";", r"\quad")]
            if not shown:
                continue
            value, *rest = split(shown, {"&"})[0]
            words = {r"\mathrm{if}", r"\mathrm{for}", r"\mathrm{when}"}
            guard = [part for cell in rest for part in cell if part.text not in words]
            try:
                is_default = latex_of(guard) in (r"\mathrm{otherwise}", r"\mathrm{else}")
                branches += [self.read(value), relation("<", ONE, TWO) if is_default else self.condition(guard)]
            except InputError:
                return opaque([item])
        is_plain = branches and not any(INFINITY in branch.walk() for branch in branches)
        return Node("cases", tuple(branches)) if is_plain else opaque([item])

    def condition(self, items: Items) -> Node:
        parts, signs = split(items, COMPARISONS)
        if not signs:
            raise InputError(f"{latex_of(items)} is not a comparison")
        sides = [self.read(part) for part in parts]
        return combine("and", [relation(COMPARISONS[sign], *sides[k : k + 2]) for k, sign in enumerate(signs)])
