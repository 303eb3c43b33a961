"""Reads a TOML claim file. Nothing in it is executed."""

import difflib
import tomllib
from collections.abc import Collection, Mapping
from typing import Any

from symgeo.claims.claim import Claim, Use, theorem
from symgeo.claims.definitions import read_definitions
from symgeo.claims.derivation import Step, derive
from symgeo.errors import InputError
from symgeo.syntax.reading import several

FORMAT = 1
_TEXTS = ("id", "expect", "source", "about")
_LISTS = ("statement", "where", "integer", "define", "assumes")
_TABLES = ("hints", "example", "witness")


class _Decimal(str):
    """A TOML float as it was written, since a claim's decimals are exact."""


def read_toml(text: str) -> list[Claim]:
    try:
        file = tomllib.loads(text, parse_float=_Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    version = file.get("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        raise InputError(f"format = {version!r} is unknown to this version of symgeo, which reads format = {FORMAT}")
    _refuse_unknown(file, ("format", "define", "claim"), "each claim starts with a line [[claim]]")
    tables = several(file.get("claim", []))
    if not tables:
        raise InputError("no claims found; each claim starts with a line [[claim]]")
    if not all(type(part) is str for part in several(file.get("define", []))):
        raise InputError("define must be text in quotes, or a list of texts")
    shared = read_definitions(file.get("define", []))
    claims: dict[str, Claim] = {}
    for number, table in enumerate(tables, 1):
        try:
            options = _options(table, claims)
        except InputError as error:
            has_id = isinstance(table, dict) and "id" in table
            raise InputError(f"claim {repr(table['id']) if has_id else f'number {number}'}: {error}") from None
        if options["id"] in claims:
            raise InputError(f"duplicate id {options['id']!r}")
        options["define"] = [*shared, *several(options.get("define", []))]
        claims[options["id"]] = _chain(**options) if "steps" in options else Claim(**options)
    return list(claims.values())


def _refuse_unknown(table: Mapping[str, Any], keys: Collection[str], advice: str = "") -> None:
    for key in table:
        if key not in keys:
            close = difflib.get_close_matches(key.lower(), keys, n=1)
            advice = f"did you mean {close[0]!r}?" if close else advice or f"the keys are {', '.join(keys)}"
            raise InputError(f"unknown key {key!r}; {advice}")


def _options(table: Any, earlier: Mapping[str, Claim]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError("each claim is a table that starts with a line [[claim]]")
    _refuse_unknown(table, (*_TEXTS, *_LISTS, "uses", "steps", *_TABLES))
    for key in ("id", "statement"):
        if key not in table:
            raise InputError(f"the key {key!r} is missing")
    for key, value in table.items():
        if key in _TEXTS and type(value) is not str:
            raise InputError(f"{key} must be text in quotes")
        if key in _LISTS and not all(type(part) is str for part in several(value)):
            raise InputError(f"{key} must be text in quotes, or a list of texts")
        if key in _TABLES:
            _check_formulas(key, value)
    options = {**table, "uses": [_use(use, earlier) for use in several(table.get("uses", []))]}
    if "steps" in table:
        options["steps"] = [_step(step, earlier) for step in several(table["steps"])]
    return options


def _step(table: Any, earlier: Mapping[str, Claim]) -> Step:
    form = 'a step is a table such as { relation = "<=", to = "2*x", why = "..." }'
    if not isinstance(table, dict):
        raise InputError(form)
    _refuse_unknown(table, ("relation", "to", "why", "uses", "hints"))
    texts = table.get("relation"), table.get("to"), table.get("why", "")
    if not all(type(text) is str for text in texts):
        raise InputError(form)
    _check_formulas("hints", table.get("hints", {}))
    uses = [_use(use, earlier) for use in several(table.get("uses", []))]
    return Step(table["relation"], *texts[1:], uses=uses, hints=table.get("hints"))


def _chain(id: str, statement: Any, steps: list[Step], **options: Any) -> Claim:
    if not isinstance(statement, str):
        raise InputError(f"claim {id!r}: with steps, the statement is the one formula at which the chain starts")
    return derive(id, statement, steps, **options)


def _check_formulas(key: str, table: Any) -> None:
    if not isinstance(table, dict):
        raise InputError(f'{key} must be a table, such as {{ x = "1/2" }}')
    for name, value in table.items():
        for part in several(value) if key == "hints" else [value]:
            is_infinite = type(part) is _Decimal and part.lstrip("+-") in ("inf", "nan")
            if type(part) not in (str, int, _Decimal) or is_infinite:
                raise InputError(f"{key}.{name} must be a finite number, or a formula in quotes")


def _use(use: Any, earlier: Mapping[str, Claim]) -> Use:
    table = use if isinstance(use, dict) else {"id": use}
    _refuse_unknown(table, ("id", "values"))
    if type(table.get("id")) is not str:
        raise InputError('uses lists ids, or tables such as { id = "lemma", values = { x = "1/2" } }')
    _check_formulas("values", table.get("values", {}))
    return (earlier.get(table["id"]) or theorem(table["id"])).at(table.get("values", {}))
