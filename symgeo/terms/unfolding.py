"""Abbreviations, and the step from a term as it was written to the term that the kernel works on."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache

from symgeo.terms.binding import substitute
from symgeo.terms.table import MATRIX
from symgeo.terms.term import HALF, Term, add, call, mul, num, order
from symgeo.terms.walking import subterms, transform


@dataclass(frozen=True)
class Abbreviation:
    """The data of a `named` term, which is printed by its name and checked by its body."""

    name: str
    parameters: tuple[Term, ...]
    body: Term
    latex: str = ""
    about: str = field(default="", compare=False)
    # What SymPy assumed of the body's symbols, and may have used to rewrite it. It is undefined where that fails.
    assumed: tuple[Term, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.data for parameter in self.parameters)

    @cached_property
    def implicit(self) -> tuple[Term, ...]:
        """Symbols of the body that are not parameters. They are hidden arguments, shown only once replaced."""
        hidden = self.body.free - set(self.parameters)
        return tuple(sorted((symbol for symbol in hidden if symbol.op in ("var", "matrix")), key=order))

    @cached_property
    def symbols(self) -> tuple[Term, ...]:
        others = sorted(self.body.free - {*self.parameters, *self.implicit}, key=order)
        return (*self.parameters, *self.implicit, *others)

    @cached_property
    def unfolded(self) -> Term:
        body, zeros = unfold(self.body), [mul(0, _defined_just_where(condition)) for condition in self.assumed]
        if not zeros:
            return body
        return call("matrix_scale", add(1, *zeros), body) if body.sort is MATRIX else add(body, *zeros)

    @cached_property
    def rests_on(self) -> tuple["Abbreviation", ...]:
        return tuple(abbreviations_in(self.body))

    def replaced(self, args: tuple[Term, ...]) -> list[tuple[Term, Term]]:
        """The hidden arguments that are no longer themselves, and so must be shown."""
        pairs = list(zip(self.symbols, args, strict=True))[len(self.parameters) :]
        return [(symbol, arg) for symbol, arg in pairs if symbol is not (arg.args[0] if arg.op == "spelled" else arg)]

    def term(self, *args: Term) -> Term:
        return Term("named", (*args, *self.symbols[len(args) :]), self)

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.names)})" if self.parameters else self.name


def _defined_just_where(condition: Term) -> Term:
    if condition.op == "integer":
        return num(-1) ** condition.args[0]
    gap = condition.args[0] - condition.args[1]
    gap = -gap if condition.op[0] == "<" else gap
    return 1 / gap if condition.op == "!=" else gap**HALF if "=" in condition.op else call("log", gap)


def abbreviations_in(*terms: Term) -> list[Abbreviation]:
    """Those that the terms use, each after those that it uses."""
    found: dict[Abbreviation, None] = {}
    for term in terms:
        for node in subterms(term, bound=True):
            if node.op == "named" and node.data not in found:
                found |= dict.fromkeys([*node.data.rests_on, node.data])
    return list(found)


@lru_cache(maxsize=10_000)
def unfold(term: Term) -> Term:
    """Definitions and notation written out, and arithmetic on literals done."""
    return transform(term, _unfolded_node)


def _unfolded_node(node: Term) -> Term:
    if node.op == "decimal":
        return num(Fraction(node.data))
    if node.op == "named":
        symbols = map(unfold, node.data.symbols)
        return substitute(node.data.unfolded, dict(zip(symbols, node.args, strict=True)))
    if unfolds := node.operator.unfolds:
        return unfolds(*node.args) if node.data is None else unfolds(*node.args, node.data)
    return node
