"""Certificates that are changed at random, or to fit a changed claim."""

import json

from symgeo.terms import unfold
from symgeo.terms.json_form import TermWriter

RELATIONS = ["<", "<=", ">", ">=", "==", "!="]


def _places(data):
    """Each list or mapping inside the data, with each of its keys."""
    for key, part in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(part, list | dict):
            yield from _places(part)


def _change_term(random, terms):
    place = random.randrange(len(terms))
    op, args, data = row = terms[place]
    if op == "num":
        top, bottom = (int(part, 16) for part in data["hex"].split("/"))
        row[2] = {"hex": f"{random.choice([top + bottom, top - bottom, -top, 2 * top, 0]):x}/{bottom:x}"}
    elif op in RELATIONS:
        row[0] = random.choice(RELATIONS)
    elif args:
        args[random.randrange(len(args))] = random.randrange(place)
    else:
        terms[place] = random.choice([other for other in terms if not other[1]])


def _change_argument(random, data):
    places = [place for step in data["steps"] for place in _places(step[1])]
    if not places:
        return
    holder, key = random.choice(places)
    old = holder[key]
    if key == "term":
        holder[key] = random.randrange(len(data["terms"]))
    elif key == "fraction":
        holder[key] = random.choice(["0/1", "1/1", "-1/1", old.removeprefix("-") if "-" in old else f"-{old}"])
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int):
        holder[key] = random.choice([old + 1, old - 1, 0, -old])
    elif isinstance(old, list):
        holder[key] = random.choice([old[1:], old[:-1], old[::-1], old + old[:1], []])


def _change_step(random, steps):
    """Another step's rule and arguments, or other steps below it."""
    place = random.randrange(len(steps))
    if steps[place][2] and random.random() < 0.5:
        steps[place][2][random.randrange(len(steps[place][2]))] = random.randrange(place)
    else:
        steps[place] = list(random.choice(steps[: place + 1]))


def forged(random, certificate, claim, twin):
    """The claim's certificate with the twin's numbers and relations in place of its own, and up to two changes."""
    data = json.loads(certificate)
    if random.random() < 0.7:
        old, new = _labels(claim), _labels(twin)
        swaps = {json.dumps(a): b for a, b in zip(old, new, strict=False) if a != b} if len(old) == len(new) else {}
        for row in data["terms"]:
            if (label := json.dumps([row[0], row[2]])) in swaps and random.random() < 0.8:
                row[0], row[2] = swaps[label]
    for _ in range(random.choice((0, 0, 1, 1, 2))):
        kind = random.randrange(3)
        if kind == 0 and data["terms"]:
            _change_term(random, data["terms"])
        elif kind == 1:
            _change_argument(random, data)
        else:
            _change_step(random, data["steps"])
    return json.dumps(data)


def _labels(claim):
    """The operator and data of each node, in the order of writing, as a certificate stores them."""
    writer, pending, labels = TermWriter(), [unfold(term) for term in (claim.statement, *claim.conditions)], []
    while pending:
        term = pending.pop()
        op, _, data = writer.rows[writer.index(term)]
        labels.append([op, data])
        pending += term.args
    return labels
