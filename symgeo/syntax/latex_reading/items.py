"""Cleaned tokens as a tree of what a reader sees: symbols, numbers, signs, scripts and bracketed groups."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from symgeo.errors import InputError
from symgeo.syntax.latex_reading.cleaning import ARITY, MOST_DEPTH
from symgeo.syntax.latex_reading.commands import BRACKETS, DECORATIONS, LETTERS, OPERATOR_WORDS, RELATIONS
from symgeo.syntax.latex_reading.tokens import Token, join

SEPARATORS = {",", ";", ":", r"\mid", "|", r"\|"}
_JOINING = {"and": r"\land", "or": r"\lor"}
_BLACKBOARD = {"IE": r"\mathbb{E}", "IP": r"\mathbb{P}", "IR": r"\mathbb{R}"}  # drawn as {\rm I\!E}
_CLOSERS = {*BRACKETS.values(), "}"}
_BARE_WORDS = re.compile(r"(log|ln|exp|max|min|sin|cos|tan|det|Var|Cov|KL|Pr|Tr)$")


class Item(NamedTuple):
    """`kind` is symbol, number, operator (a word such as log), sign, command (with arguments) or group."""

    kind: str
    text: str
    items: tuple["Item", ...] = ()
    close: str = ""

    def is_group(self, *openers: str) -> bool:
        return self.kind == "group" and self.text in openers

    @property
    def is_script(self) -> bool:
        return self.text in ("^", "_", "'")


Items = Sequence[Item]


def latex_of(items: Items) -> str:
    return join(_pieces(items))


def _pieces(items: Items) -> Iterator[str]:
    for item in items:
        yield rf"\operatorname{{{item.text}}}" if item.kind == "operator" else item.text
        yield from _pieces(item.items)
        if item.close:
            yield item.close


def walk(items: Items) -> Iterator[Item]:
    for item in items:
        yield item
        yield from walk(item.items)


def symbols_in(items: Items) -> set[str]:
    return {item.text for item in walk(items) if item.kind == "symbol"}


def split(items: Items, signs: Collection[str]) -> tuple[list[list[Item]], list[str]]:
    """The parts between these signs, and the signs."""
    parts: list[list[Item]] = [[]]
    found = []
    for item in items:
        if item.kind == "sign" and item.text in signs:
            parts.append([])
            found.append(item.text)
        else:
            parts[-1].append(item)
    return parts, found


def group(tokens: Sequence[Token]) -> list[Item]:
    """Raises InputError where the brackets do not match."""
    stack: list[tuple[str, list[Item]]] = [("", [])]
    for token in tokens:
        text = token.text
        if text in BRACKETS or text == "{" or text.startswith(r"\begin{"):
            stack.append((text, []))
            if len(stack) > MOST_DEPTH:
                raise InputError(f"the formula is nested more than {MOST_DEPTH} deep")
        elif text == r"\rvert" and stack[-1][0] != r"\lvert":
            stack[-1][1].append(Item("sign", "|"))
        elif text in _CLOSERS or text.startswith(r"\end{"):
            opener, contents = stack.pop()
            if not stack or (opener == "{") != (text == "}"):
                raise InputError(f"{text} closes no bracket")
            stack[-1][1].append(Item("group", opener, _level(contents, opener), text))
        else:
            stack[-1][1].append(Item("sign", text))
    if len(stack) > 1:
        raise InputError(f"{stack[-1][0]} is not closed")
    return list(_level(stack[0][1], ""))


def _level(raw: Items, opener: str) -> tuple[Item, ...]:
    items: list[Item] = []
    position = 0
    while position < len(raw):
        found, position = _next_item(raw, position)
        items += found
    if not opener.startswith(r"\begin") and opener != "{":
        items = [item for item in items if item.text not in ("&", "\\\\", r"\quad")]
    return tuple(_pair_bars(items))


def _run(raw: Items, position: int, pattern: str) -> str:
    end = position
    while end < len(raw) and raw[end].kind == "sign" and re.fullmatch(pattern, raw[end].text):
        end += 1
    return "".join(item.text for item in raw[position:end])


def _next_item(raw: Items, position: int) -> tuple[list[Item], int]:
    item = raw[position]
    text = item.text
    if item.kind != "sign":
        return [item], position + 1
    if text in ARITY:
        has_degree = text == r"\sqrt" and any(part.is_group("[") for part in raw[position + 1 : position + 2])
        end = position + 1 + ARITY[text] + has_degree
        arguments = tuple(raw[position + 1 : end])
        if len(arguments) < ARITY[text] or not all(part.kind == "group" for part in arguments):
            raise InputError(f"{text} lacks an argument")
        return _command(text, arguments), end
    if number := re.match(r"\d+(\.\d+)?|\.\d+", _run(raw, position, r"[0-9.]")):
        end = position + number.end()
        if [sign.text for sign in raw[end : end + 2] if sign.text != " "][:1] == [r"\%"]:
            return [Item("number", f"{Decimal(number.group()).scaleb(-2):f}")], end + 1 + (raw[end].text == " ")
        return [Item("number", number.group())], end
    if letters := _run(raw, position, "[A-Za-z]"):
        end = position + len(letters)
        return _letters(letters, end < len(raw) and raw[end].is_group("(", "[", r"\{")), end
    if word := re.fullmatch(r"\\text\{ ?([A-Za-z][\w-]*) ?\}", text):
        return [Item("sign", _JOINING[word[1]]) if word[1] in _JOINING else _word(word[1])], position + 1
    if text[1:] in OPERATOR_WORDS and text[0] == "\\":
        return [Item("operator", text[1:])], position + 1
    return ([] if text == " " else [Item("symbol", text) if text in LETTERS else item]), position + 1


def _letters(letters: str, before_bracket: bool) -> list[Item]:
    """Letters side by side are a product, unless they spell a word."""
    is_word = len(letters) > 3 and re.search("[aeiou]", letters[1:]) and list(letters) != sorted(letters)
    known = _BARE_WORDS.search(letters) if before_bracket else None
    if known and (not is_word or known.start() <= 1):
        return [*(Item("symbol", letter) for letter in letters[: known.start()]), _word(known.group())]
    return [_word(letters)] if is_word else [Item("symbol", letter) for letter in letters]


def _word(word: str) -> Item:
    return (
        Item("operator", word)
        if word in OPERATOR_WORDS
        else Item("symbol", _BLACKBOARD.get(word, rf"\mathrm{{{word}}}"))
    )


def _command(name: str, arguments: tuple[Item, ...]) -> list[Item]:
    contents = arguments[-1].items if arguments else ()
    written = re.sub(r"\\(mathrm|operatorname)|[{}]", "", latex_of(contents)).replace(" ", "")
    is_plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", written)
    if name in (r"\mathrm", r"\mathit"):
        upright_word = is_plain and (name == r"\mathrm" or len(written) > 1)
        return [_word(written)] if upright_word else list(contents)
    if name not in DECORATIONS:
        return [Item("command", name, arguments)]
    if name == r"\mathbf" and [item.kind for item in contents] in (["sign"], ["operator"]):
        return list(contents)
    if contents and contents[0].kind in ("symbol", "number") and all(item.is_script for item in contents[1:]):
        is_font = name.startswith(r"\math")
        if is_font or all(item.text == "_" for item in contents[1:]):
            base = contents[0].text
            return [Item("symbol", base if base.startswith(name + "{") else f"{name}{{{base}}}"), *contents[1:]]
    if is_plain and name.startswith(r"\math") and (name != r"\mathbf" or written in ("Pr", "Var", "Cov")):
        return [_word(written)]
    if name == r"\mathbf" and all(item.kind == "symbol" for item in contents):
        return [Item("symbol", f"{name}{{{item.text}}}") for item in contents]
    return [Item("command", name, arguments)]


def _pair_bars(items: list[Item]) -> list[Item]:
    """Bars become brackets, between one comma or relation and the next, if they all pair off there."""
    paired: list[Item] = []
    start = 0
    for end in range(len(items) + 1):
        if end == len(items) or (items[end].kind == "sign" and items[end].text in {",", ";", ":", r"\mid", *RELATIONS}):
            segment = _double_bars(items[start:end])
            paired += [*(_paired(segment) or segment), *items[end : end + 1]]
            start = end + 1
    return paired


def _double_bars(items: list[Item]) -> list[Item]:
    pattern = "".join("|" if item == Item("sign", "|") else "x" for item in items)
    if "|" not in pattern or "|" in pattern.replace("||", ""):
        return items
    merged: list[Item] = []
    for item in items:
        if item == Item("sign", "|") and merged and merged[-1] == item:
            merged[-1] = Item("sign", r"\|")
        else:
            merged.append(item)
    return merged


def _paired(items: list[Item]) -> list[Item] | None:
    stack: list[tuple[str, list[Item]]] = [("", [])]
    for item in items:
        opener, contents = stack[-1]
        if item.kind != "sign" or item.text not in ("|", r"\|"):
            contents.append(item)
        elif opener == item.text and contents and (contents[-1].kind != "sign" or contents[-1].text in ("'", "!")):
            stack.pop()
            side = "vert" if opener == "|" else "Vert"
            stack[-1][1].append(Item("group", rf"\l{side}", tuple(contents), rf"\r{side}"))
        elif len(stack) > MOST_DEPTH:
            return None
        else:
            stack.append((item.text, []))
    return stack[0][1] if len(stack) == 1 else None
