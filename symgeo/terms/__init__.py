"""Formulas as immutable trees that never evaluate themselves.

SymPy turns `x/x` into 1 and so forgets where a formula is undefined. A `Term` keeps what was written. Equal terms
are the same object, so compare them with `is`.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, ClassVar, TypeAlias
from weakref import WeakValueDictionary

from symgeo.errors import InputError

# A symbol is something that a claim quantifies over. Its name is its `data`.
SYMBOLS = frozenset({"var", "function", "matrix", "measure"})
# A binder's arguments are (body, bound variable, *arguments outside the binding).
BINDERS = frozenset(
    {"integrate", "summation", "limit", "diff", "integral_over", "forall", "is_everywhere", "lambda", "throughout"}
)
RELATIONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_MOST_FOLDED_BITS = 20_000

Operand: TypeAlias = "Term | int | Fraction"


class Term:
    """An operator, its arguments, and for leaves a name or a number."""

    __slots__ = ("__weakref__", "_digest", "args", "data", "depth", "free", "op", "size")
    _interned: ClassVar[WeakValueDictionary[tuple[Any, ...], Term]] = WeakValueDictionary()

    op: str
    args: tuple[Term, ...]
    data: Any
    free: frozenset[Term]
    size: int
    depth: int
    _digest: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        # Hashing a Fraction is slow.
        key = data.as_integer_ratio() if op == "num" else (op, args, data)
        term = cls._interned.get(key)
        if term is None:
            _check_form(op, args, data)
            term = super().__new__(cls)
            term.op, term.args, term.data = op, args, data
            # The same in every process, so that sets of terms, and hence searches, run in a fixed order.
            label = hash(data) if op == "num" else zlib.crc32(f"{op}:{data}".encode())
            term._digest = hash((label, op == "num" and data < 0, *args))
            term.size = 1 + sum(arg.size for arg in args)
            term.depth = 1 + max((arg.depth for arg in args), default=0)
            scopes = [arg.free for arg in args]
            if op in BINDERS:
                scopes[:2] = [args[0].free - {args[1]}]
            term.free = frozenset([term] if op in SYMBOLS else []).union(*scopes)
            cls._interned[key] = term
        return term

    def __hash__(self) -> int:
        return self._digest

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        from symgeo.syntax.text import text

        return text(self)

    def _sympy_(self) -> Any:
        from symgeo.syntax.sympy_bridge import to_sympy

        return to_sympy(self, evaluate=True)

    def __add__(self, other: Operand) -> Term:
        return add(self, other)

    def __radd__(self, other: Operand) -> Term:
        return add(other, self)

    def __neg__(self) -> Term:
        return build("neg", (self,))

    def __sub__(self, other: Operand) -> Term:
        return add(self, -lift(other))

    def __rsub__(self, other: Operand) -> Term:
        return add(other, -self)

    def __mul__(self, other: Operand) -> Term:
        return mul(self, other)

    def __rmul__(self, other: Operand) -> Term:
        return mul(other, self)

    def __truediv__(self, other: Operand) -> Term:
        return call("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return call("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return call("pow", self, other)

    def __rpow__(self, other: Operand) -> Term:
        return call("pow", other, self)


def _check_form(op: str, args: tuple[Term, ...], data: Any) -> None:
    """Refuse a node with no meaning, which two rules could otherwise read in two ways."""
    if op in BINDERS and args[1].op not in ("var", "bound"):
        raise InputError(f"the variable of a sum, an integral, a limit or a derivative is a symbol, unlike {args[1]}")
    if op == "diff" and data < 1:
        raise InputError("the order of a derivative is at least 1")
    if op == "polygamma" and not (args[0].op == "num" and args[0].data.denominator == 1 and args[0].data >= 0):
        raise InputError(f"the order of polygamma is a whole number that is not negative, unlike {args[0]}")


def num(value: int | Fraction) -> Term:
    return Term("num", (), value if type(value) is Fraction else Fraction(value))


def var(name: str) -> Term:
    return Term("var", (), name)


def lift(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)


ZERO, ONE, HALF = num(0), num(1), num(Fraction(1, 2))
PI, E, INFINITY = Term("pi"), Term("E"), Term("oo")
MINUS_INFINITY = Term("neg", (INFINITY,))


def build(op: str, args: tuple[Term, ...], data: Any = None) -> Term:
    """Make a term, tidied only in ways that change neither its value nor where it is defined."""
    if op in ("add", "mul"):
        flat = [part for arg in args for part in (arg.args if arg.op == op else (arg,))]
        numbers = [part for part in flat if part.op == "num"]
        rest = [part for part in flat if part.op != "num"] if numbers else flat
        neutral = ZERO if op == "add" else ONE
        if len(numbers) > 1:
            numbers = [num((sum if op == "add" else prod)(part.data for part in numbers))]
        constant = numbers[0] if numbers else neutral
        if constant is not neutral or not rest:
            rest.insert(len(rest) if op == "add" else 0, constant)
        return rest[0] if len(rest) == 1 else Term(op, tuple(rest))
    if op == "neg" and args[0].op in ("num", "neg"):
        return num(-args[0].data) if args[0].op == "num" else args[0].args[0]
    if op in ("div", "pow") and args[1] is ONE:
        return args[0]
    if op in ("div", "pow") and args[0].op == args[1].op == "num":
        a, b = args[0].data, args[1].data
        if op == "div" and b:
            return num(a / b)
        bits = max(a.numerator.bit_length(), a.denominator.bit_length()) * abs(b)
        if op == "pow" and b.denominator == 1 and (a or b >= 0) and bits <= _MOST_FOLDED_BITS:
            return num(a ** int(b))
    return Term(op, args, data)


def call(op: str, *args: Operand, data: Any = None) -> Term:
    """`call("log", x)`, `call("<=", x, 1)`, `call("integrate", body, x, 0, 1)`."""
    return build(op, tuple([arg if type(arg) is Term else lift(arg) for arg in args]), data)


def add(*terms: Operand) -> Term:
    return call("add", *terms)


def mul(*terms: Operand) -> Term:
    return call("mul", *terms)


def conjunction(propositions: Iterable[Term]) -> Term:
    parts = tuple(part for proposition in propositions for part in conjuncts(proposition))
    return parts[0] if len(parts) == 1 else Term("and", parts)


def conjuncts(proposition: Term) -> tuple[Term, ...]:
    return proposition.args if proposition.op == "and" else (proposition,)


def is_infinite(term: Term) -> bool:
    return term is INFINITY or term is MINUS_INFINITY


def order(term: Term) -> tuple[int, str, str, int]:
    """A sort key: simple terms first, symbols by name."""
    return term.size, term.op, term.data if term.op in SYMBOLS else "", hash(term)


def variables(*terms: Term) -> list[Term]:
    """The free scalar variables, by name."""
    return sorted({symbol for term in terms for symbol in term.free if symbol.op == "var"}, key=order)


def outer_args(term: Term) -> tuple[Term, ...]:
    return term.args[2:] if term.op in BINDERS else term.args


def subterms(term: Term, *, bound: bool = False) -> Iterator[Term]:
    """Each distinct subterm, parts before wholes. Bodies of binders are entered only if `bound`."""
    seen: set[Term] = set()

    def visit(node: Term) -> Iterator[Term]:
        seen.add(node)
        for arg in node.args if bound else outer_args(node):
            if arg not in seen:
                yield from visit(arg)
        yield node

    return visit(term)


def fresh(name: str, *terms: Term) -> Term:
    """A variable that is free in none of the terms."""
    taken = {symbol.data for term in terms for symbol in term.free}
    candidate, count = name, 0
    while candidate in taken:
        count += 1
        candidate = f"{name}{count}"
    return var(candidate)


def transform(term: Term, step: Callable[[Term], Term]) -> Term:
    """Rebuild the whole term from its leaves, passing each node through `step`."""
    done: dict[Term, Term] = {}
    for node in subterms(term, bound=True):
        done[node] = step(build(node.op, tuple(done[arg] for arg in node.args), node.data))
    return done[term]


def _is_polynomial(term: Term) -> bool:
    return all(node.op in ("num", "var", "add", "mul", "neg") for node in subterms(term))


def _always_evaluates(body: Term, x: Term) -> bool:
    """Whether the variable occurs outside every binder, once any further arguments are given."""
    if body.op == "lambda":
        return body.args[1] is not x and _always_evaluates(body.args[0], x)
    return x in subterms(body)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace symbols, or whole subterms, all at once. Bound variables are renamed rather than captured.

    The value of a function symbol is a `lambda` term, nested once for each argument.
    """
    done = dict(values)

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = under_binder(node) if node.op in BINDERS else plain(node)
        return done[node]

    def plain(node: Term) -> Term:
        args = tuple(visit(arg) for arg in node.args)
        if node.op != "apply" or args[0].op != "lambda":
            return build(node.op, args, node.data)
        result, ignored = args[0], list[Term]()
        for argument in args[1:]:
            if result.op != "lambda":
                raise ValueError(f"{node} has more arguments than its value takes")
            body, bound = result.args
            if not (_is_polynomial(argument) or _always_evaluates(body, bound)):
                ignored.append(mul(0, argument))
            result = substitute(body, {bound: argument})
        # A call is undefined where an argument is, even one that the function ignores.
        return add(result, *ignored) if ignored else result

    def under_binder(node: Term) -> Term:
        body, bound = node.args[:2]
        inner = {old: new for old, new in values.items() if bound not in old.free and old.free <= body.free}
        renamed = bound
        if any(bound in new.free for new in inner.values()):
            renamed = inner[bound] = fresh(bound.data, body, *inner.values())
        return Term(node.op, (substitute(body, inner), renamed, *map(visit, node.args[2:])), node.data)

    return visit(term)


@lru_cache(maxsize=10_000)
def up_to_renaming(term: Term) -> Term:
    def step(node: Term) -> Term:
        if node.op not in BINDERS:
            return node
        name = Term("bound", (), node.args[0].depth)
        return Term(node.op, (substitute(node.args[0], {node.args[1]: name}), name, *node.args[2:]), node.data)

    return transform(term, step)


@lru_cache(maxsize=10_000)
def unfold(term: Term) -> Term:
    """The term that the kernel works on: definitions written out, and arithmetic on literals done."""

    def step(node: Term) -> Term:
        if node.op == "decimal":
            return num(Fraction(node.data))
        if node.op == "named":
            return substitute(unfold(node.data.body), dict(zip(node.data.symbols, node.args, strict=True)))
        if node.op == "sqrt":
            return node.args[0] ** HALF
        return call("exp", 1) if node is E else node

    return transform(term, step)
