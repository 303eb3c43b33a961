"""Blocks, diagonal matrices and columns of sequences as letters.

A block matrix is the sum of its blocks, each between two selectors, which are runs of columns of an identity matrix.
"""

from collections.abc import Iterator, Sequence

from symgeo.kernel.context import Context
from symgeo.kernel.goals import integer
from symgeo.kernel.linear import collected, linear
from symgeo.kernel.matrices.words import Sum, Words, plain
from symgeo.kernel.regularity import definedness
from symgeo.terms import ONE, ZERO, Term, add, call, fresh, mul, substitute
from symgeo.terms.matrices import SEQUENCES


class Structure(Words):
    def __init__(self, context: Context, about: Term) -> None:
        super().__init__(context)
        self.index = fresh("i", about, *context.facts)
        self.partitions: dict[Term, list[Sum]] = {}
        self._selectors: dict[tuple[Term, ...], list[Sum]] = {}

    def selectors(self, parts: Sequence[Term]) -> list[Sum]:
        """One selector for each of these consecutive sizes, none of which is negative."""
        if len(parts) == 1:
            return [Sum.unit(parts[0])]
        if tuple(parts) not in self._selectors:
            total = collected(add(*parts))
            made = [self.selector(total, collected(add(*parts[:k])), size) for k, size in enumerate(parts)]
            self._selectors[tuple(parts)] = made
            self.partitions.setdefault(total, made)
            apart = [self.concatenated(self.flipped(a), b) for k, a in enumerate(made) for b in made[:k]]
            whole = self.plus(*(self.concatenated(each, self.flipped(each)) for each in made))
            self.relate(*apart, self.minus(whole, Sum.unit(total)))
        return self._selectors[tuple(parts)]

    def selector(self, total: Term, offset: Term, size: Term) -> Sum:
        if size is total:
            return Sum.unit(total)
        return Sum(total, size, {}) if size is ZERO else Sum.of(Term("matrix_selector", (total, offset, size)))

    def placed(self, blocks: dict[tuple[int, int], Sum], rows: Sequence[Sum], cols: Sequence[Sum]) -> Sum:
        return self.plus(*(self.times(rows[i], block, self.flipped(cols[j])) for (i, j), block in blocks.items()))

    def blocks(self, value: Sum) -> list[list[Sum]]:
        """The blocks of a square matrix that was made of some; otherwise none."""
        made = self.partitions.get(value.rows, [])
        is_made_of_blocks = any(plain(letter).op == "matrix_selector" for word in value.parts for letter in word)
        if not is_made_of_blocks or any(each.cols is value.rows for each in made):
            return []
        return [[self.times(self.flipped(a), value, b) for b in made] for a in made]

    def within(self, first: Term, last: Term) -> Context:
        """What is known of the index between two ends."""
        known = self.context.known
        covering = [
            substitute(fact.args[0], {fact.args[1]: self.index})
            for fact in self.context.facts
            if fact.op == "forall"
            and known.shows(call("<=", fact.args[2], first))
            and known.shows(call(">=", fact.args[3], last))
        ]
        inside = integer(self.index), call(">=", self.index, first), call("<=", self.index, last)
        return self.context.given(*inside, *covering)

    def _monomials(self, entry: Term, first: Term, last: Term) -> Iterator[tuple[Term, Term]]:
        """The entry as pairs of a factor without the index and the rest. A factor is defined on an empty range too."""
        known, is_inhabited = self.context.known, self.context.known.shows(call(">=", last, first))

        def parted(term: Term) -> tuple[Term, Term]:
            factors = term.args if term.op == "mul" else (term,)
            fixed = [f for f in factors if self.index not in f.free]
            fixed = [f for f in fixed if is_inhabited or all(map(known.shows, definedness(f)))]
            return mul(*fixed), mul(*(f for f in factors if f not in fixed))

        entry = self.within(first, last).expanded(entry)
        above, below = entry.args if entry.op == "div" else (entry, ONE)
        fixed_below, below = parted(below)
        if not (is_inhabited or self.is_nonzero(fixed_below)):
            fixed_below, below = ONE, fixed_below * below
        for part, weight in linear(above).items():
            fixed, rest = parted(part)
            yield weight * fixed / fixed_below, rest / below

    def sequence(self, op: str, entry: Term, first: Term, last: Term) -> Sum:
        """The diagonal matrix or column with this entry, a term in `index`."""
        first, last, size = collected(first), collected(last), collected(last - first + 1)
        if size is ONE:
            return self.plus(Sum.unit(ONE, substitute(entry, {self.index: first})))
        pairs = [
            (
                ()
                if rest is ONE and op == "matrix_diagonal"
                else (call(op, call("lambda", rest, self.index), first, last),),
                c,
            )
            for c, rest in self._monomials(entry, first, last)
        ]
        return self.collect(size, size if op == "matrix_diagonal" else ONE, pairs)

    def total(self, entry: Term, first: Term, last: Term) -> Term:
        return add(
            *(
                c * (last - first + 1 if rest is ONE else call("summation", rest, self.index, first, last))
                for c, rest in self._monomials(entry, first, last)
            )
        )

    def entry_of(self, letter: Term, first: Term) -> Term:
        """The entry of a sequence, when its index starts at `first`."""
        entry, index = letter.args[0].args
        return substitute(entry, {index: collected(self.index - first + letter.args[1])})

    def as_diagonal(self, value: Sum) -> tuple[Term, Term, Term] | None:
        """The entry and the ends, for a sum of diagonal matrices of sequences and the identity."""
        words = [word for word in value.parts if word]
        if not words or any(len(word) > 1 or word[0].op != "matrix_diagonal" for word in words):
            return None
        first, last = words[0][0].args[1:]
        return add(*(c * self.entry_of(word[0], first) if word else c for word, c in value.parts.items())), first, last

    def joined(self, left: Term, right: Term) -> Sum | None:
        if plain(right).op in ("matrix_selector", *SEQUENCES) and plain(left).op in ("matrix_selector", *SEQUENCES):
            mirror = self._joined(left, right) is None and self._joined(*self.mirrored((left, right)))
            return self.flipped(mirror) if mirror else self._joined(left, right)
        return None

    def _joined(self, left: Term, right: Term) -> Sum | None:
        if left.op == "matrix_transpose" and plain(left).op == "matrix_selector":
            _, offset, size = plain(left).args
            if right is plain(left):
                return Sum.unit(size)
            if right.op == "matrix_selector" and self.context.known.shows(call("<=", offset + size, right.args[1])):
                return Sum(size, right.args[2], {})
            if right.op in SEQUENCES:
                first = right.args[1]
                part = self.sequence(right.op, self.entry_of(right, first), first + offset, first + offset + size - 1)
                return part if right.op == "matrix_column" else self.concatenated(part, Sum.of(left))
        is_row = left.op == "matrix_transpose" and plain(left).op == "matrix_column"
        if (left.op == "matrix_diagonal" and right.op in SEQUENCES) or (is_row and right.op == "matrix_column"):
            first, last = right.args[1:]
            entry = self.entry_of(plain(left), first) * self.entry_of(right, first)
            if is_row:
                return self.plus(Sum.unit(ONE, self.total(entry, first, last)))
            return self.sequence(right.op, entry, first, last)
        return None

    def split(self, value: Sum) -> Sum:
        """A diagonal matrix or column, cut into the blocks that other matrices of its size have."""
        made = self.partitions.get(value.rows)
        if not made:
            return value
        return self.plus(*(self.times(each, self.times(self.flipped(each), value)) for each in made))
