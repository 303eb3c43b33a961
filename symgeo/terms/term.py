"""Formulas as immutable, well-sorted trees that never evaluate themselves.

SymPy turns `x/x` into 1 and so forgets where a formula is undefined. A `Term` keeps what was written. Equal terms
are the same object, so compare them with `is`.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import chain, repeat
from math import prod
from typing import Any, ClassVar, TypeAlias
from weakref import WeakValueDictionary

from symgeo.errors import InputError
from symgeo.terms.operators.core import RELATIONS as RELATIONS
from symgeo.terms.table import OPERATORS, Operator, Sort, a_count

_MOST_FOLDED_BITS = 20_000

Operand: TypeAlias = "Term | int | Fraction"


class IllFormed(InputError):
    """An operator was given arguments of the wrong number or sort."""


class Term:
    """An operator, its arguments, and for some operators data, such as a name or a number."""

    __slots__ = ("__weakref__", "_digest", "args", "data", "depth", "free", "op", "operator", "size", "sort")
    _interned: ClassVar[WeakValueDictionary[tuple[Any, ...], Term]] = WeakValueDictionary()
    # `symgeo.syntax`, which lies above this package, supplies the written forms.
    as_text: ClassVar[Callable[[Term], str]] = lambda term: f"Term{term.op, term.args, term.data}"
    as_sympy: ClassVar[Callable[[Term], Any]]

    op: str
    operator: Operator
    args: tuple[Term, ...]
    data: Any
    sort: Sort
    free: frozenset[Term]
    size: int
    depth: int
    _digest: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        # Hashing a Fraction is slow, and True equals 1.
        key = data.as_integer_ratio() if op == "num" else (op, args, data, type(data))
        term = cls._interned.get(key)
        if term is None:
            operator = _checked(op, args, data)
            term = super().__new__(cls)
            term.op, term.operator, term.args, term.data = op, operator, args, data
            term.sort = operator.gives if isinstance(operator.gives, Sort) else operator.gives(args, data)
            # The same in every process, so that sets of terms, and hence searches, run in a fixed order.
            label = hash(data) if op == "num" else zlib.crc32(f"{op}:{data}".encode())
            term._digest = hash((label, op == "num" and data < 0, *args))
            term.size = 1 + sum(arg.size for arg in args)
            term.depth = 1 + max((arg.depth for arg in args), default=0)
            scopes = [arg.free for arg in args]
            if operator.binds:
                scopes[:2] = [(args[0].free | args[1].free) - {args[1]}]
            term.free = frozenset([term] if operator.symbol else []).union(*scopes)
            cls._interned[key] = term
        return term

    def __hash__(self) -> int:
        return self._digest

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        return Term.as_text(self)

    def _sympy_(self) -> Any:
        return Term.as_sympy(self)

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


def _checked(op: str, args: tuple[Term, ...], data: Any) -> Operator:
    """Refuse a node with no meaning, which two rules could otherwise read in two ways."""
    operator = OPERATORS.get(op)
    if operator is None:
        raise IllFormed(f"there is no operator {op!r}")
    name, least = next(iter(operator.spellings), op), len(operator.takes)
    if len(args) < least or (len(args) > least and operator.more is None):
        count = f"at least {least}" if operator.more else least
        raise IllFormed(f"{name} takes {count} argument(s), not {len(args)}")
    for arg, sort in zip(args, chain(operator.takes, repeat(operator.more)), strict=False):
        if arg.sort is not sort and not (sort and arg.sort in sort):
            raise IllFormed(f"{name} takes {sort}, and {arg} is {arg.sort}")
    if operator.binds and args[1].op not in ("var", "matrix", "bound"):
        raise IllFormed(f"the variable of a sum, an integral, a limit or a derivative is a symbol, unlike {args[1]}")
    if not operator.data(data):
        advice = ", which must be a whole number, at least 1" if operator.data is a_count else ""
        raise IllFormed(f"{name} cannot be made with {data!r}{advice}")
    if operator.objection and (objection := operator.objection(args, data)):
        raise IllFormed(objection)
    return operator


def num(value: int | Fraction) -> Term:
    return Term("num", (), value if type(value) is Fraction else Fraction(value))


def var(name: str) -> Term:
    return Term("var", (), name)


def lift(value: Operand) -> Term:
    return value if isinstance(value, Term) else _lifted(value)


_lifted = lru_cache(maxsize=256)(num)


ZERO, ONE, HALF = num(0), num(1), num(Fraction(1, 2))
PI, INFINITY = Term("pi"), Term("oo")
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
    return term.size, term.op, term.data if term.operator.symbol else "", hash(term)


def variables(*terms: Term) -> list[Term]:
    """The free scalar variables, by name."""
    return sorted({symbol for term in terms for symbol in term.free if symbol.op == "var"}, key=order)
