"""The arguments of rules as JSON values. Each that is read is checked against the rule's annotations, here alone.

A rule may take Term, Use, Fraction, int, bool, str and None, and any Literal, union, tuple or NamedTuple of those.
"""

import inspect
import re
import sys
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cache
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, ForwardRef, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from flint import fmpz

from symgeo.claims.claim import Claim, Proposition, Theorem, Use, theorem
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.goals import Rule
from symgeo.terms import Term, unfold
from symgeo.terms.json_form import TermWriter

_ANY_WHOLE = range(-(2**63), 2**63)
_COUNT = range(2**31)
# What a whole number may be, by the name of its parameter. Python would read a negative index from the end.
_RANGES = {
    "bits": range(2, 2**16 + 1),
    **dict.fromkeys(["index", "position", "strict", "strict_part", "count", "order", "degree", "effort"], _COUNT),
}
_FRACTION = re.compile(r"(-?[0-9]{1,100000})/([1-9][0-9]{0,99999})")


class Slot(NamedTuple):
    """A parameter of a rule or a field of a NamedTuple. `module` is where names in its annotation are looked up."""

    name: str
    annotation: Any
    module: str


@cache
def slots(owner: Callable[..., Any]) -> tuple[Slot, ...]:
    hints = get_type_hints(owner)
    names = getattr(owner, "_fields", None) or list(inspect.signature(owner).parameters)[1:]
    return tuple(Slot(name, hints[name], owner.__module__) for name in names)


@cache
def _resolved(reference: ForwardRef | str, module: str) -> Any:
    """The next level of an alias that mentions itself."""
    return get_type_hints(SimpleNamespace(__annotations__={"it": reference}), vars(sys.modules[module]))["it"]


def _listed(claim: Claim) -> list[Proposition]:
    return [*(use.lemma for use in claim.uses), *claim.steps]


def item(rows: Sequence[Any], index: Any) -> Any:
    require(type(index) is int and 0 <= index < len(rows), "an index is out of range")
    return rows[index]


class ArgumentWriter:
    def __init__(self, claim: Claim, terms: TermWriter) -> None:
        self._terms = terms
        self._places = {lemma: place for place, lemma in enumerate(_listed(claim))}

    def written(self, value: Hashable) -> Any:
        if value is None or type(value) in (bool, int, str):
            return value
        if isinstance(value, tuple):
            return [self.written(part) for part in value]
        if isinstance(value, Term):
            return {"term": self._terms.index(value)}
        if isinstance(value, Fraction):
            # Through FLINT, since Python limits the digits that it converts.
            return {"fraction": f"{fmpz(value.numerator)}/{fmpz(value.denominator)}"}
        if isinstance(value, Use):
            values = tuple((unfold(symbol), unfold(given)) for symbol, given in value.values)
            if isinstance(value.lemma, Theorem):
                return {"theorem": value.lemma.id, "values": self.written(values)}
            require(value.lemma in self._places, "the claim does not use that lemma or cite that theorem")
            return {"listed": self._places[value.lemma], "values": self.written(values)}
        raise Rejected(f"a rule cannot take a {type(value).__name__}")


class ArgumentReader:
    def __init__(self, claim: Claim, terms: Sequence[Term]) -> None:
        self._terms, self._listed, self._theorem_ids = terms, _listed(claim), claim.theorem_ids

    def arguments(self, rule: Rule, data: Any) -> tuple[Hashable, ...]:
        """Those with a default may be left out at the end."""
        wanted = slots(rule.reduce)
        fewest = len(wanted) - len(rule.reduce.__defaults__ or ())
        require(type(data) is list and fewest <= len(data) <= len(wanted), f"not the arguments of {rule.id}")
        try:
            return tuple(map(self._value, wanted, data))
        except Rejected as error:
            raise Rejected(f"{rule.id}: {error}") from None

    def _value(self, slot: Slot, data: Any) -> Hashable:
        kind = slot.annotation
        if isinstance(kind, ForwardRef | str):
            return self._value(slot._replace(annotation=_resolved(kind, slot.module)), data)
        if get_origin(kind) in (Union, UnionType):
            return self._either(slot, data)
        if get_origin(kind) is tuple or hasattr(kind, "_fields"):
            return self._tuple(slot, data)
        if _is_plain(slot, data):
            return data
        match data:
            case {"term": index} if kind is Term:
                return item(self._terms, index)
            case {"fraction": str(text)} if kind is Fraction and (parts := _FRACTION.fullmatch(text)):
                return Fraction(int(fmpz(parts[1])), int(fmpz(parts[2])))
            case {"listed": place, "values": values} if kind is Use:
                return self._use(slot, item(self._listed, place), values)
            case {"theorem": str(id), "values": values} if kind is Use and id in self._theorem_ids:
                return self._use(slot, theorem(id), values)
        raise Rejected(f"{slot.name} is not a permitted {getattr(kind, '__name__', kind)}")

    def _use(self, slot: Slot, lemma: Proposition, values: Any) -> Use:
        pairs: Any = self._value(slot._replace(annotation=tuple[tuple[Term, Term], ...]), values)
        return Use(lemma, pairs)

    def _either(self, slot: Slot, data: Any) -> Hashable:
        *others, last = sorted(get_args(slot.annotation), key=lambda option: option is not NoneType)
        for option in others:
            try:
                return self._value(slot._replace(annotation=option), data)
            except Rejected:
                continue
        return self._value(slot._replace(annotation=last), data)

    def _tuple(self, slot: Slot, data: Any) -> Hashable:
        require(type(data) is list, f"{slot.name} is not a tuple")
        kind, parts = slot.annotation, get_args(slot.annotation)
        if parts[1:] == (...,):
            parts = parts[:1] * len(data)
        is_named = hasattr(kind, "_fields")
        wanted = slots(kind) if is_named else [slot._replace(annotation=part) for part in parts]
        require(len(data) == len(wanted), f"{slot.name} has the wrong length")
        values = tuple(map(self._value, wanted, data))
        return kind(*values) if is_named else values


def _is_plain(slot: Slot, data: Any) -> bool:
    """Whether the JSON value is, as it stands, of the slot's type. Types are exact, since True == 1 == 1.0."""
    kind = slot.annotation
    if get_origin(kind) is Literal:
        return any(type(data) is type(option) and data == option for option in get_args(kind))
    if kind is int:
        return type(data) is int and data in _RANGES.get(slot.name, _ANY_WHOLE)
    return kind in (bool, str, NoneType) and type(data) is kind
