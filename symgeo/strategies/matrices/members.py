"""A claim at given sizes, with its short ranges written out and a symbol for each member of a sequence."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import chain

from symgeo.kernel.context import Context
from symgeo.kernel.errors import Rejected, require
from symgeo.kernel.matrices.entries import Entries
from symgeo.kernel.rules.ranges import FOLDS, folded
from symgeo.terms import INFINITY, Sort, Term, build, call, conjunction, substitute, subterms, transform, var
from symgeo.terms.matrices import SEQUENCES, sizes

RANGED = frozenset({*FOLDS, "forall", "matrix_sum"})
_LONGEST_RANGE = 50


def written_out(term: Term, horizon: int = 0) -> Term:
    """A condition without an end is kept up to the `horizon`."""
    if term.op not in RANGED or term.args[2].op != "num":
        return build(term.op, tuple(written_out(arg, horizon) for arg in term.args), term.data)
    body, index, first, last = term.args
    is_endless = last is INFINITY and term.op == "forall" and horizon > 0
    if last.op != "num" and not is_endless:
        return term
    count = max(horizon - first.data, 0) + 1 if is_endless else last.data - first.data + 1
    require(count < _LONGEST_RANGE and (count >= 0 or term.op == "forall"), "not a short range")
    parts = [written_out(substitute(body, {index: first + k}), horizon) for k in range(int(count))]
    if term.op == "matrix_sum":
        return Term("matrix_add", tuple(parts)) if parts else Term("matrix_zero", sizes(term))
    return conjunction(parts) if term.op == "forall" else folded(term.op, parts)


def _is_member(node: Term) -> bool:
    return len(node.args) == 2 and (node.op == "matrix_item" or (node.op == "apply" and node.data == "index"))


def listable(formulas: Iterable[Term]) -> set[Term]:
    """The sequences that are only ever read one member at a time. The others are given by a formula."""
    nodes = [node for formula in formulas for node in subterms(formula, bound=True)]
    whole = {symbol for node in nodes if node.op in SEQUENCES for symbol in node.free}
    return {node.args[0] for node in nodes if _is_member(node)} - whole


class Members:
    def __init__(self, sequences: set[Term]) -> None:
        self.names = {sequence.data for sequence in sequences}
        self.places: dict[Term, tuple[str, int]] = {}

    def named(self, formula: Term) -> Term:
        def step(node: Term) -> Term:
            if not (_is_member(node) and node.args[0].data in self.names and node.args[1].op == "num"):
                return node
            sequence, index = node.args[0], int(node.args[1].data)
            name = f"{sequence.data}[{index}]"
            symbol = Term("matrix", sequence.args, name) if node.sort is Sort.MATRIX else var(name)
            self.places[symbol] = sequence.data, index
            return symbol

        return transform(formula, step)

    def joined(self, sequence: Term, values: Mapping[Term, Term], filler: Term, is_endless: bool) -> Term:
        """A list; or, where a condition has no end, a geometric sequence if the members begin one."""
        members = {index: values[x] for x, (name, index) in self.places.items() if name == sequence.data} or {0: filler}
        listed = [members.get(index, filler) for index in range(min(members), max(members) + 1)]
        formula = _geometric(listed, min(members)) if is_endless else None
        return formula or Term("listed", tuple(listed), min(members))


def _geometric(members: list[Term], first: int) -> Term | None:
    t, start = var("t"), members[0]
    if len(set(members)) == 1:
        return call("lambda", start, t)
    with suppress(Rejected):
        rows = [[x] if x.sort is Sort.NUMBER else chain(*Entries(Context(), x).matrix(x)) for x in members[:2]]
        ratios = {after / before for before, after in zip(*rows, strict=True) if before.op == "num" and before.data}
        for ratio in (ratio for ratio in ratios if len(ratios) == 1 and ratio.op == "num" and ratio.data):
            return call(
                "lambda", call("mul" if start.sort is Sort.NUMBER else "matrix_scale", ratio ** (t - first), start), t
            )
    return None
