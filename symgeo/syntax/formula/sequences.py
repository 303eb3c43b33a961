"""Indices, and operators over a range of whole numbers."""

from collections.abc import Iterable, Iterator

from symgeo.syntax.formula.reader import Reader, has_range, keyword, reads
from symgeo.syntax.formula.trees import Node
from symgeo.syntax.latex import latex, latex_call, script, unsigned, writes_latex
from symgeo.syntax.latex_layout import WIDEST, width
from symgeo.syntax.text import ATOM, LOOSEST, PRODUCT, RELATION, Written, text, text_list, writes_text
from symgeo.terms import INFINITY, MINUS_INFINITY, TRUE, Sort, Term, parts_with, subterms, unfold, variables
from symgeo.terms import matrix_arithmetic as with_matrices

_SIGNS = {"summation": r"\sum", "matrix_sum": r"\sum", "product": r"\prod"}
_OVER_RANGES = (*_SIGNS, "range_max", "range_min", "forall", "is_independent_family", "is_iid")
_OF_INDICES = ("var", "add", "mul", "neg", "pow")


def _whole_variables(indices: Iterable[Term]) -> Iterator[Term]:
    """A variable that is an index, or is in a sum, a product or a power that is one, is an integer."""
    for index in map(unfold, indices):
        if all(p.op in _OF_INDICES or (p.op == "num" and p.data.denominator == 1) for p in subterms(index)):
            yield from variables(index)


def note_whole(reader: Reader, indices: Iterable[Term]) -> None:
    reader.scope.implied += [Term("integer", (x,)) for x in _whole_variables(indices) if x.data not in reader.bound]


def is_index(x: Term, formula: Term) -> bool:
    """Whether the formula uses the variable as an index, or as an end of a range over a sequence."""
    return any(x in _whole_variables(_indices(node)) for node in parts_with(unfold(formula), x))


def _indices(node: Term) -> tuple[Term, ...]:
    if node.op in ("entry", "matrix_item") or (node.op == "apply" and node.data):
        return node.args[1:]
    has_entries = node.op in _OVER_RANGES and any(
        part.operator.applies or part.op == "entry" for part in subterms(node.args[0], bound=True)
    )
    return node.args[2:] if has_entries else ()


@reads("index")
def _member(reader: Reader, node: Node) -> Term:
    base, *indices = reader.each(node.parts)
    note_whole(reader, indices)
    if base.sort is Sort.MATRIX:
        return with_matrices.element(base, indices)
    if base.op == "sequence_of_matrices":
        return Term("matrix_item", (base, *indices))
    if base.op not in ("function", "random_function"):
        node.fail(f"{base} is {base.sort}, and takes no index")
    return Term("apply", (base, *indices), "index")


@reads(
    *(
        f"{name}()"
        for name in ["summation", "sum", "Sum", "product", "prod", "Product", "max", "Max", "min", "Min", "all"]
    )
)
def _over_sequence(reader: Reader, node: Node) -> Term | None:
    """Notes that the ends of a range over a sequence are whole. The table makes the term, unless it says nothing."""
    if not has_range(node) or not any(_is_unknown(reader, part) for part in node.parts[0].walk()):
        return None
    body, *rest = reader.over_range(node)
    note_whole(reader, rest[1:])
    return TRUE if body is TRUE else reader.from_table(node, (body, *rest))


def _is_unknown(reader: Reader, node: Node) -> bool:
    return node.kind == "index" or (node.kind == "call" and reader.function(node.text) is not None)


@reads("brackets", first=True)
def _list(reader: Reader, node: Node) -> Term | None:
    """`[2, 6, 18, start=0]` is an explicit sequence, with the index of its first entry."""
    named = keyword(node.parts[-1]) if node.text == "[]" and len(node.parts) > 1 else None
    if named is None or named[0] != "start":
        return None
    start = unfold(reader.read(named[1]))
    if start.op != "num" or start.data.denominator != 1:
        node.fail(f"a list starts at a whole number, unlike {start}")
    return Term("listed", reader.each(node.parts[:-1]), int(start.data))


@writes_text("listed")
def _list_text(term: Term) -> Written:
    return f"[{text_list(term.args)}, start={term.data}]", ATOM


@writes_latex("listed")
def _list_latex(term: Term) -> Written:
    entries = r",\allowbreak ".join(map(latex, term.args))
    return f"({entries})_{{{term.data}}}^{{{term.data + len(term.args) - 1}}}", ATOM


@writes_text("matrix_item")
def member_text(term: Term) -> Written:
    return f"{text(term.args[0], ATOM)}[{text_list(term.args[1:])}]", ATOM


@writes_latex("matrix_item")
def member_latex(term: Term) -> Written:
    name = latex(term.args[0], ATOM)
    name = f"{{{name}}}" if "_" in name else name
    return f"{name}_{{{','.join(map(script, term.args[1:]))}}}", ATOM


@writes_latex(*_SIGNS, "range_max", "range_min")
def _ranged_latex(term: Term) -> Written:
    body, index, first, last = unsigned(term.args[0]), latex(term.args[1]), *map(script, term.args[2:])
    if max(width(first), width(last)) > WIDEST:
        return latex_call(term)  # Scripts cannot break.
    if term.op in _SIGNS:
        return f"{_SIGNS[term.op]}_{{{index}={first}}}^{{{last}}} {body}", PRODUCT
    return f"\\{term.op.removeprefix('range_')}_{{{range_latex(term)}}} {body}", PRODUCT


def range_latex(binder: Term) -> str:
    """It shows that the index is whole, as `0 <= k <= 1` would not."""
    index, first, last = binder.args[1:]
    if first is MINUS_INFINITY and last is INFINITY:
        return rf"{latex(index)} \in \mathbb{{Z}}"
    listed = [script(first), r"\dots", script(last)]
    if last is INFINITY:
        listed = [script(first), script(unfold(first) + 1) if first.op == "num" else "", r"\dots"]
    elif first is MINUS_INFINITY:
        listed = listed[1:]
    return f"{latex(index)} = {', '.join(filter(None, listed))}"


@writes_latex("forall")
def _all_latex(term: Term) -> Written:
    return rf"{latex(term.args[0], LOOSEST if term.args[0].op == 'forall' else RELATION)} " + (
        rf"\quad\text{{for }} {range_latex(term)}"
    ), LOOSEST
