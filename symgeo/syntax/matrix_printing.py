"""Matrix terms as text and as LaTeX. A 1 by 1 matrix is printed as the number that it holds."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from symgeo.syntax.latex_layout import bracketed
from symgeo.syntax.text import ATOM, POWER, PRODUCT, RELATION, SUM
from symgeo.terms import ONE, ZERO, Term, num, substitute, unfold
from symgeo.terms.matrices import SEQUENCES, grid, sizes

Show: TypeAlias = Callable[[Term, int], str]
_NAMES = {"matrix_identity": "Identity", "matrix_zero": "ZeroMatrix", "matrix_block_diagonal": "BlockDiagMatrix"}
_NAMES |= {"matrix_outcomes": "Outcomes", "matrix_diagonal": "Diagonal", "matrix_column": "Column"}
_NAMES |= {"determinant": "det"}
_WIDEST_PLAIN_MATRIX = 10


def _plain(term: Term) -> Term | None:
    """What stands for the term, if it only converts between a number and a 1 by 1 matrix."""
    if term.op == "trace" and sizes(unfold(term.args[0])) == (ONE, ONE):
        return term.args[0]
    return term.args[0] if term.op == "matrix_explicit" and len(term.args) == 1 else None


def _bare(term: Term, show: Show) -> tuple[str, int]:
    """The term without brackets, and the tightest level at which it needs none."""
    written = show(term, RELATION)
    return written, max(level for level in range(ATOM + 1) if show(term, level) == written)


def _is_diagonal(term: Term) -> bool:
    return len(term.args) == term.data**2 and all(x is ZERO for k, x in enumerate(term.args) if k % (term.data + 1))


def _sum(term: Term, show: Show) -> tuple[str, int]:
    rest = [show(part, PRODUCT) for part in term.args[1:]]
    return show(term.args[0], SUM) + "".join(f" - {p[1:]}" if p[0] == "-" else f" + {p}" for p in rest), SUM


def _scaled(term: Term, show: Show, times: str) -> tuple[str, int]:
    scalar, matrix = term.args
    factor = "-" if scalar is num(-1) else show(scalar, PRODUCT) + times
    return factor + show(matrix, PRODUCT if matrix.op == "matrix_mul" else POWER), PRODUCT


def text(term: Term, show: Show) -> tuple[str, int]:
    def listed(terms: Iterable[Term]) -> str:
        return ", ".join(show(part, RELATION) for part in terms)

    op, args = term.op, term.args
    if plain := _plain(term):
        return _bare(plain, show)
    if op in SEQUENCES:
        entry, index = args[0].args
        return f"{_NAMES[op]}({listed([entry])}, ({listed([index, *args[1:]])}))", ATOM
    match op:
        case "is_equal":
            return f"{show(args[0], SUM)} == {show(args[1], SUM)}", RELATION
        case "matrix_add":
            return _sum(term, show)
        case "matrix_scale":
            return _scaled(term, show, "*")
        case "matrix_mul":
            return "*".join(show(factor, POWER) for factor in args), PRODUCT
        case "matrix_transpose":
            return f"{show(args[0], ATOM)}.T", ATOM
        case "matrix_inverse" | "matrix_power":
            return f"{show(args[0], ATOM)}**{listed(args[1:]) or -1}", POWER
        case "matrix_explicit" | "matrix_blocks":
            return f"[{', '.join(f'[{listed(row)}]' for row in grid(term))}]", ATOM
        case "matrix_expectation":
            return f"E[{' | '.join(filter(None, [listed(args[:1]), listed(args[1:])]))}]", ATOM
        case "entry":
            return f"{show(args[0], ATOM)}[{listed(args[1:])}]", ATOM
    return f"{_NAMES.get(op, op.removeprefix('is_'))}({listed(args)})", ATOM


def latex(term: Term, show: Show) -> tuple[str, int]:
    def listed(terms: Iterable[Term]) -> str:
        return ", ".join(show(part, RELATION) for part in terms)

    def applied(name: str, inside: str) -> tuple[str, int]:
        return name + bracketed(inside), ATOM

    def scripted(base: Term, script: str) -> tuple[str, int]:
        return show(base, ATOM) + script, POWER

    op, args = term.op, term.args
    if plain := _plain(term):
        return _bare(plain, show)
    if op in SEQUENCES:
        entry, index = args[0].args
        entries = r", \dots, ".join(show(substitute(entry, {index: end}), SUM) for end in args[1:])
        if index not in entry.free:
            entries = rf"{show(entry, SUM)} : {show(args[1], SUM)} \le {show(index, SUM)} \le {show(args[2], SUM)}"
        if op == "matrix_diagonal":
            return applied(r"\operatorname{diag}", entries)
        return bracketed(entries) + r"^{\top}", POWER
    match op:
        case "is_equal":
            return f"{show(args[0], SUM)} = {show(args[1], SUM)}", RELATION
        case "is_positive_definite" | "is_positive_semidefinite":
            return show(args[0], SUM) + (r" \succ 0" if op == "is_positive_definite" else r" \succeq 0"), RELATION
        case "matrix_add":
            return _sum(term, show)
        case "matrix_scale":
            return _scaled(term, show, r"\,")
        case "matrix_mul":
            return r"\,".join(show(factor, POWER) for factor in args), PRODUCT
        case "matrix_transpose":
            return scripted(args[0], r"^{\top}")
        case "matrix_inverse" | "matrix_power":
            return scripted(args[0], f"^{{{listed(args[1:]) or -1}}}")
        case "matrix_identity":
            return f"I_{{{listed(args)}}}", ATOM
        case "matrix_zero":
            return "0", ATOM
        case "matrix_explicit" if _is_diagonal(term):
            return applied(r"\operatorname{diag}", listed(args[:: term.data + 1]))
        case "matrix_explicit" if term.data == 1 or term.data > _WIDEST_PLAIN_MATRIX:
            rows = ("; " if term.data > 1 else ", ").join(map(listed, grid(term)))
            return (bracketed(rows) + r"^{\top}", POWER) if term.data == 1 else applied("", rows)
        case "matrix_explicit" | "matrix_blocks":
            rows = r" \\ ".join(" & ".join(show(part, SUM) for part in row) for row in grid(term))
            return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", ATOM
        case "matrix_block_diagonal":
            return applied(r"\operatorname{diag}", listed(args))
        case "matrix_outcomes":
            return applied(r"\operatorname{outcomes}", listed(args))
        case "matrix_expectation":
            inside = r" \mid ".join(filter(None, [listed(args[:1]), listed(args[1:])]))
            return r"\mathbb{E}" + bracketed(inside, "[", "]"), ATOM
        case "trace":
            return applied(r"\operatorname{tr}", listed(args))
        case "determinant":
            return applied(r"\det", listed(args))
        case "entry":
            return show(args[0], ATOM) + bracketed(listed(args[1:]), "[", "]"), ATOM
        case "is_full_rank":
            return rf"{show(args[0], SUM)} \text{{ of full rank}}", RELATION
    if op.startswith("is_"):
        return rf"{show(args[0], SUM)} \text{{ {op.removeprefix('is_')}}}", RELATION
    return applied(rf"\operatorname{{{op.removeprefix('matrix_')}}}", listed(args))
