"""Lays out what rests on what: each claim stands to the right of those that it uses."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from symgeo.claims.claim import Claim
from symgeo.claims.document import with_lemmas

MOST_CLAIMS = 150  # in one picture
_COLUMN, _BOX, _ROW, _PASSAGE = 226, 166, 26, 8  # pixels; an edge that passes a column takes a thin row of it
_SWEEPS = 6


class Box(NamedTuple):
    id: str
    anchor: str
    outcome: str
    x: int
    y: int


class Graph(NamedTuple):
    """A connected part. An edge is an SVG path."""

    boxes: Sequence[Box]
    edges: Sequence[str]
    width: int
    height: int
    box_width: int = _BOX


def dependencies(shown: Sequence[Claim]) -> dict[Claim, list[Claim]]:
    """The shown claims that each rests on directly, or through its steps. Implied edges are left out."""
    bits = {claim: 1 << index for index, claim in enumerate(shown)}
    nearest: dict[Claim, dict[Claim, None]] = {}
    beneath: dict[Claim, int] = {}
    for claim in with_lemmas(shown):
        nearest[claim] = {
            each: None for lemma in claim.lemmas for each in ([lemma] if lemma in bits else nearest[lemma])
        }
        implied = 0
        for lemma in nearest[claim]:
            implied |= beneath[lemma]
        nearest[claim] = {lemma: None for lemma in nearest[claim] if not implied & bits[lemma]}
        beneath[claim] = implied | sum(bits[lemma] for lemma in nearest[claim])
    return {claim: list(lemmas) for claim, lemmas in nearest.items() if claim in bits}


def graphs(shown: Mapping[Claim, tuple[str, str]]) -> list[Graph]:
    """`shown` has the anchor and the outcome of each claim to be drawn."""
    needs = dependencies(list(shown))
    return [_laid_out(part, needs, shown) for part in _connected(needs) if 1 < len(part) <= MOST_CLAIMS]


def _connected(needs: Mapping[Claim, list[Claim]]) -> Iterator[list[Claim]]:
    neighbours = {claim: list(lemmas) for claim, lemmas in needs.items()}
    for claim, lemmas in needs.items():
        for lemma in lemmas:
            neighbours[lemma].append(claim)
    order, seen = {claim: index for index, claim in enumerate(needs)}, set()
    for start in (claim for claim in needs if claim not in seen):
        part = [start]
        seen.add(start)
        for claim in part:
            part += [other for other in neighbours[claim] if other not in seen]
            seen.update(neighbours[claim])
        yield sorted(part, key=order.__getitem__)


def _laid_out(claims: list[Claim], needs: Mapping[Claim, list[Claim]], shown: Mapping[Claim, tuple[str, str]]) -> Graph:
    """`claims` lists each after its lemmas."""
    column: dict[Hashable, int] = {}
    for claim in claims:
        column[claim] = max((column[lemma] + 1 for lemma in needs[claim]), default=0)
    for claim in reversed(claims):
        # A lemma moves up to its first user, which keeps edges short.
        column[claim] = min((column[user] - 1 for user in claims if claim in needs[user]), default=column[claim])
    routes: list[list[Hashable]] = []
    for claim in claims:
        for lemma in needs[claim]:
            passages = {(lemma, index): index for index in range(column[lemma] + 1, column[claim])}
            column |= passages.items()
            routes.append([lemma, *passages, claim])
    y = _heights(column, [pair for route in routes for pair in pairwise(route)])
    edges = [_path([(column[node] * _COLUMN + 1, y[node]) for node in route]) for route in routes]
    boxes = [Box(claim.id, *shown[claim], column[claim] * _COLUMN + 1, y[claim]) for claim in claims]
    return Graph(boxes, edges, max(column.values()) * _COLUMN + _BOX + 2, max(y.values()) + _ROW // 2)


def _heights(column: Mapping[Hashable, int], links: list[tuple[Hashable, Hashable]]) -> dict[Hashable, int]:
    """Each node goes near the mean height of its neighbours, column by column, which removes most crossings."""
    neighbours: dict[Hashable, list[Hashable]] = {node: [] for node in column}
    for first, second in links:
        neighbours[first].append(second)
        neighbours[second].append(first)
    y = {node: float(index) for index, node in enumerate(column)}
    columns = [[node for node in column if column[node] == index] for index in range(max(column.values()) + 1)]
    for nodes in (*columns, *reversed(columns)) * _SWEEPS:
        wanted = {node: fmean(y[other] for other in neighbours[node]) for node in nodes}
        top = 0
        for node in sorted(nodes, key=wanted.__getitem__):
            size = _ROW if isinstance(node, Claim) else _PASSAGE
            y[node], top = top + size / 2, top + size
        for node in nodes:
            y[node] -= top / 2
    highest = min(y.values())
    return {node: round(height - highest) + _ROW // 2 for node, height in y.items()}


def _path(points: list[tuple[int, int]]) -> str:
    """From the right of the first box to the left of the last."""
    path = f"M{points[0][0]},{points[0][1]}"
    for (x, y), (next_x, next_y) in pairwise(points):
        middle = (x + _BOX + next_x) // 2
        path += f" H{x + _BOX} C{middle},{y} {middle},{next_y} {next_x},{next_y}"
    return path
