"""A witness with random variables, as a person would write it: tables of outcomes, and named laws."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symgeo.syntax.latex import latex
from symgeo.syntax.text import text
from symgeo.terms import ZERO, Term, add, is_random, subterms, var
from symgeo.terms.matrices import has_matrices
from symgeo.terms.probability import put


class Style(NamedTuple):
    """Patterns for `str.format`."""

    write: Callable[[Term], str]
    together: str
    row: str
    table: str
    between_rows: str
    law: str
    for_each: str
    independent: str


TEXT = Style(
    text,
    "({})",
    "{} with probability {}",
    "{} = {{{}}}",
    ", ",
    "{} ~ {}",
    "{} independently for each {}",
    "independent",
)
LATEX = Style(
    latex,
    r"\left({}\right)",
    r"{} & \text{{with probability }} {}",
    r"{} = \begin{{cases}} {} \end{{cases}}",
    r" \\ ",
    r"{} \sim {}",
    r"{} \text{{ independently for each }} {}",
    r"\text{independent}",
)


def _opened(name: str, value: Term) -> tuple[Term, Term]:
    """A sequence is named by its member at a general index."""
    indices = []
    while value.op == "lambda":
        value, index = value.args
        indices.append(index)
    return (Term("apply", (Term("function", (), name), *indices), "index") if indices else var(name)), value


def _index(source: Term) -> Term:
    return source.args[1] if source.op == "draw" else source.args[0]


def _table(style: Style, columns: Sequence[tuple[Term, Term]]) -> str:
    def joined(parts: Sequence[Term]) -> str:
        return style.write(parts[0]) if len(parts) == 1 else style.together.format(", ".join(map(style.write, parts)))

    masses: dict[tuple[Term, ...], Term] = {}
    values = zip(*(table.args[2::2] for _, table in columns), strict=True)
    for mass, row in zip(columns[0][1].args[1::2], values, strict=True):
        masses[row] = add(masses.get(row, ZERO), mass)
    names = joined([name for name, _ in columns])
    if len(masses) == 1:
        return f"{names} = {joined(next(iter(masses)))}"
    rows = (style.row.format(joined(row), style.write(mass)) for row, mass in masses.items())
    return style.table.format(names, style.between_rows.join(rows))


def random_parts(witness: Mapping[str, Term], style: Style = TEXT) -> Iterator[str]:
    """One phrase for each source of randomness, then one for each variable that is a formula in those."""
    opened = [_opened(name, value) for name, value in witness.items() if is_random(value) and not has_matrices(value)]
    nodes = (node for _, value in opened for node in subterms(value, bound=True))
    sources = list(dict.fromkeys(node for node in nodes if node.op in ("draw", "outcomes")))
    names = {value: name for name, value in reversed(opened) if value in sources}
    for source in sources:
        names.setdefault(source, var(source.data + "'" * (source.data in witness)))
    groups: dict[tuple[str, Term], list[Term]] = {}
    for source in sources:
        groups.setdefault((source.data, _index(source)), []).append(source)
    for (_, index), group in groups.items():
        if group[0].op == "draw":
            phrase = ", ".join(style.law.format(style.write(names[draw]), style.write(draw.args[0])) for draw in group)
        else:
            phrase = _table(style, [(names[table], table) for table in group])
        yield style.for_each.format(phrase, style.write(index)) if index.free else phrase
    if len(groups) > 1:
        yield style.independent
    for name, value in opened:
        if names.get(value) is not name:
            yield f"{style.write(name)} = {style.write(put(value, names))}"
