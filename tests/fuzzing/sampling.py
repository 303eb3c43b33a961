"""Random points of a claim's domain. A condition that fails is mended by changing one of the unknowns that it read."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
from formulas import VALUES
from oracle import COMPARISONS, Undefined, Unsure, surely

from fuzzing.meaning import Point, truth, value
from fuzzing.meaning.chance import Undrawn
from fuzzing.meaning.core import FIRST_MEMBERS, members
from fuzzing.meaning.matrices import Curve
from symgeo.terms import Term, call, conjuncts, num, subterms, unfold, var

SMALL = [Fraction(n, 4) for n in (0, 0, 1, 2, 2, 3, 4, 4, 6, 8, 12, -2, -4, -8)]
PLAINEST = [Fraction(0), Fraction(0), Fraction(1), Fraction(-1)]
POOLS = [PLAINEST, SMALL, [x for x in SMALL if x > 0], [x for x in SMALL if 0 <= x <= 1]]
oo = np.inf
CURVES = [
    Curve(lambda x: 0 * x, (0, 0), (0, 0)),
    Curve(lambda x: x + 1, (1, 1), (0, 0)),
    Curve(lambda x: -x, (-1, -1), (0, 0)),
    Curve(lambda x: x**2 / 2, (-oo, oo), (1, 1)),
    Curve(lambda x: x**2 - x, (-oo, oo), (2, 2)),
    Curve(lambda x: 1 - x**2 / 2, (-oo, oo), (-1, -1)),
    Curve(lambda x: x**2 + np.sin(x), (-oo, oo), (1, 3)),
    Curve(lambda x: np.hypot(1, x), (-1, 1), (0, 1)),
    Curve(lambda x: np.logaddexp(0, x), (0, 1), (0, 0.25)),
    Curve(np.abs, (-1, 1), (0, oo)),
    Curve(lambda x: np.minimum(x, 1), (0, 1), (-oo, 0)),
    Curve(np.sin, (-1, 1), (-1, 1)),
]


class Table(dict):
    """A sequence whose entries are drawn when they are first read."""

    def __init__(self, draw):
        self.draw = draw

    def __missing__(self, indices):
        surely(all(isinstance(index, Fraction) and abs(index) <= FIRST_MEMBERS + 3 for index in indices))
        self[indices] = self.draw(indices)
        return self[indices]


def a_matrix(random, rows, columns):
    entries = np.array([random.choice([-2, -1, 0, 0, 0.5, 1, 1, 3]) for _ in range(rows * columns)], dtype=float)
    plain = entries.reshape(rows, columns)
    if rows != columns:
        return plain
    gram = plain @ plain.T
    return random.choice([plain, plain + plain.T, gram, gram / 8 + np.eye(rows) / 2, np.linalg.qr(plain)[0]])


class Sampler:
    """One way to draw the values of a point, so that the entries of a sequence are alike."""

    def __init__(self, random, *, is_mild=False):
        """Mild values suit a limit or an integral, which an extreme parameter makes too slow to settle."""
        self.random, self.wide = random, SMALL if is_mild else VALUES
        self.pool = random.choice([self.wide, *POOLS])
        self.seeks_edges = random.random() < 0.2
        weights = [random.choice((1, 1, 2, 5, 20)) for _ in range(random.choice((2, 2, 3)))]
        self.masses = [Fraction(weight, sum(weights)) for weight in weights]

    def number(self, *_):
        return self.random.choice(self.pool)

    def entries(self):
        drawn = [self.number() for _ in self.masses]
        centre = sum(mass * entry for mass, entry in zip(self.masses, drawn, strict=True))
        return [entry - centre for entry in drawn] if self.random.random() < 0.3 else drawn

    def table(self, source, index, entries):
        parts = [num(part) for pair in zip(self.masses, entries, strict=True) for part in pair]
        return Term("outcomes", (num(index), *parts), source)

    def matrix(self, symbol, values):
        rows, columns = (int(value(size, Point(values))) for size in symbol.args[:2])
        surely(rows >= 1 and columns >= 1)
        if len(symbol.args) == 2:
            return a_matrix(self.random, rows, columns)
        source = self.random.choice(["shared", symbol.data])
        return call(
            "matrix_explicit", *(self.table(source, 0, self.entries()) for _ in range(rows * columns)), data=columns
        )

    def entry(self, symbol, values, is_indexed):
        kind, name = self.random.randrange(3), symbol.data
        match symbol.op:
            case "function" | "field" if not is_indexed:
                return self.random.choice(CURVES)
            case "function":
                return Table(self.number)
            case "random_variable":
                return self.table(name if kind else "shared", 0, self.entries())
            case "random_function":
                alike = self.entries()
                return Table(lambda at: self.table(name, at[0] if kind else 0, alike if kind == 1 else self.entries()))
            case "matrix":
                return self.matrix(symbol, values)
            case "sequence_of_matrices":
                return Table(lambda _: self.matrix(symbol, values))
        raise Unsure

    def point(self, claim):
        whole = {condition.args[0] for condition in claim.conditions if condition.op == "integer"}
        nodes = [node for term in (claim.statement, *claim.conditions) for node in subterms(unfold(term), bound=True)]
        indexed = {node.args[0] for node in nodes if node.op == "apply" and node.data}
        sizes = {size for symbol in claim.symbols for size in symbol.args}
        values = {}
        for symbol in sorted(claim.symbols, key=lambda symbol: symbol.op != "var"):
            if symbol in whole:
                values[symbol.data] = Fraction(
                    self.random.choice((1, 2, 2, 3) + (0, 1, -1, 4, 5) * (symbol not in sizes))
                )
            elif symbol.op == "var":
                values[symbol.data] = self.random.choice(self.random.choice([self.pool, self.pool, self.wide]))
            else:
                values[symbol.data] = self.entry(symbol, values, symbol in indexed)
        for condition in claim.conditions:
            self.give_law(condition, values)
        at, fixed = Point(values), {symbol.data for symbol in whole}
        for condition in [*claim.conditions] * 2:
            with suppress(Undefined, Undrawn):
                self.mend(condition, at, at.values, fixed)
        return Point(values, averages={})

    def give_law(self, condition, values):
        if condition.op == "forall":
            condition = condition.args[0]
        if condition.op == "is_distributed":
            body, law = condition.args
            if body.op == "random_variable":
                values[body.data] = Term("draw", (law, num(0)), body.data)
            elif body.op == "apply":
                index, name = var("index"), body.args[0].data
                values[name] = Term("lambda", (Term("draw", (law, index), name), index))

    def mend(self, condition, at, values, fixed):
        if condition.op in ("and", "forall"):
            inner = members(condition, at, fewest=None) if condition.op == "forall" else [at]
            for there in inner:
                for part in conjuncts(condition.args[0] if condition.op == "forall" else condition):
                    self.mend(part, there, values, fixed)
        elif condition.op in COMPARISONS and (self.seeks_edges or not truth(condition, at)):
            self.mend_relation(condition, at, values, fixed)
        elif condition.op in ("is_equal", "matrix_order", "is_positive_definite", "is_positive_semidefinite"):
            self.mend_matrix(condition, at)

    def mend_relation(self, relation, at, values, fixed):
        """Solves for one unknown as if the relation were linear in it."""

        def gap():
            left, right = (value(side, at) for side in relation.args)
            return left - right if type(left) is type(right) else float(left) - float(right)

        at.reads.clear()
        before = gap()
        places = [
            (table, key)
            for table, key in at.reads
            if isinstance(table, Table) or (table is values and key not in fixed)
        ]
        places = [(table, key) for table, key in places if isinstance(table[key], Fraction | float)]
        if not places:
            return
        table, key = self.random.choice(
            [places[0], places[0], self.random.choice(places)] if at.values is values else places[:1]
        )
        slack = self.random.choice([0, 0, Fraction(1, 4), 1] if "=" in relation.op else [Fraction(1, 8), 1])
        wanted = {"<": -slack, ">": slack, "=": 0, "!": 1}[relation.op[0]]
        old = table[key]
        table[key] = old + 1
        slope = gap() - before
        new = old + (wanted - before) / slope if slope else old
        table[key] = new if isinstance(new, Fraction) else float(new)

    def mend_matrix(self, condition, at):
        target = condition.args[-1 if condition.op == "matrix_order" else 0]
        if truth(condition, at) or target.op not in ("matrix", "matrix_item"):
            return
        old = value(target, at)
        table, key = at.reads[-1]
        root = a_matrix(self.random, *old.shape)
        if condition.op == "is_equal":
            table[key] = value(condition.args[1], at)
        elif condition.op == "matrix_order":
            table[key] = value(condition.args[0], at) + (1 if "<" in condition.data else -1) * root @ root.T
        else:
            table[key] = root @ root.T + np.eye(len(old)) / 4 * ("semi" not in condition.op)
