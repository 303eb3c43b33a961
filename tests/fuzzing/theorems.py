"""The labelled claims of the other tests and the library's theorems, and small changes that tend to make them false."""

import re
import tomllib
from functools import cache
from pathlib import Path
from runpy import run_path

from symgeo import library

TESTS = Path(__file__).parent.parent
# The first pattern that a claim matches gives its subject.
SUBJECTS = {
    "information": r"entropy\(|information\(|KL\(",
    "probability": r"\b(E|Var|Cov)\[|\bP\(|~ [A-Z]",
    "unknown functions": r"convex\(|concave\(|creasing\(|smooth\(|lipschitz\(|function\(",
    "matrices": r"R\^",
    "sequences": r"\w\[",
    "optima": r"\b(sup|inf|argmax|argmin)\(",
    "limits": r"limit\(|->",
    "integrals": r"integrate\(",
    "sums": r"sum\(|summation\(|product\(",
    "derivatives": r"diff\(",
    "scalars": "",
}


def _lines(name):
    return [line for line in (TESTS / "data" / name).read_text().splitlines() if line and not line.startswith("#")]


def _joined(statement, where="", whole=""):
    conditions = [where] if isinstance(where, str) else where
    names = whole.replace(",", " ").split() if isinstance(whole, str) else whole
    return "; ".join(filter(None, [statement, *conditions, *(f"{name} in Integers" for name in names)]))


def _listed():
    yield from (line.split(maxsplit=2)[2] for line in _lines("probability-claims.txt"))
    yield from (_joined(*map(str.strip, line.split("|")[2:])) for line in _lines("sequence-claims.txt"))
    yield from (_joined(*map(str.strip, line.split("|")[1:])) for line in _lines("common-claims.txt"))
    files = [tomllib.loads((TESTS / "data" / f"{name}-claims.toml").read_text()) for name in ("field", "notation")]
    for table in (*library.entries().values(), *(table for file in files for table in file["claim"])):
        yield _joined(table["statement"], table.get("where", []), table.get("integer", []))
    names = ("integrals", "sums", "limits", "vectors", "scalar_notation")
    integrals, sums, limits, vectors, scalars = (run_path(TESTS / "strategies" / f"test_{name}.py") for name in names)
    yield from (_joined(*row) for row in integrals["TRUE"] + integrals["FALSE"])
    yield from (_joined(*row[1:]) for row in sums["CLAIMS"] + limits["CLAIMS"])
    yield from (_joined(row[0].format(row[1]), row[3]) for row in (vectors["QUICK"] | vectors["SLOW"]).values())
    yield from (line for line in (scalars["TRUE"] + scalars["FALSE"]).splitlines() if line)


@cache
def by_subject():
    """Each is a statement and its conditions, with "; " between them."""
    found = {subject: [] for subject in SUBJECTS}
    for text in dict.fromkeys(_listed()):
        subject = next(subject for subject, pattern in SUBJECTS.items() if re.search(pattern, text))
        found[subject].append(text.replace("**", "^"))
    return found


_SWAPS = """< <= >; <= < >= ==; > >= <; >= > <= ==; == <= < >= > !=; != ==; + -; - +; * / +; / *; min max; max min;
sum product; product sum; sup inf argmax; inf sup argmin; argmax argmin; sin cos tan; cos sin cosh; exp cosh; log sqrt;
sqrt abs log; abs sqrt; floor ceiling; ceiling floor; and or; or and; oo 1 2; pi 3 E; O o; o O; psd symmetric pd;
pd psd invertible; convex concave function; concave convex; increasing decreasing; smooth lipschitz;
strongly_convex smooth; iid independent; independent random discrete; eigmin eigmax; eigmax eigmin; trace det; Var E;
Normal Laplace; Exponential Poisson; Poisson Geometric; Bernoulli Geometric; erf erfc; gamma factorial"""
SWAPS = {old: new for old, *new in map(str.split, _SWAPS.split(";"))}
TOKEN = re.compile(r'->|[<>=!]=|"[^"]*"|[A-Za-z_]\w*[(\[]?|\d+\.?\d*|[-+*/<>]')


def _in_place_of(random, token, letters):
    word, bracket = (token[:-1], token[-1]) if token[-1] in "([" else (token, "")
    if word in SWAPS:
        return random.choice(SWAPS[word]) + bracket
    if word[0].isdigit():
        return random.choice([f"({word} + 1)", f"({word} - 1)", f"({word}/2)", f"(-{word})", f"({word} + 1/1000)", "0"])
    if word in letters and not bracket:
        return random.choice([f"({word} + 1)", f"({word} - 1)", f"(-{word})", f"(2*{word})", random.choice(letters)])
    return token


def changed(random, text):
    """With one constant, sign, relation, function, variable or end of a range changed, or a condition dropped."""
    statement, *conditions = text.split("; ")
    if conditions and random.random() < 0.2:
        conditions.pop(random.randrange(len(conditions)))
        return "; ".join([statement, *conditions])
    tokens = list(TOKEN.finditer(text))
    letters = sorted({token[0] for token in tokens if len(token[0]) == 1 and token[0].isalpha()})
    bound = {place.start(1) for place in re.finditer(r", \(?(\w+)[,)]", text) if place[1] in letters}
    # The conditions are where a theorem is most often nearly true.
    spots = [token for token in tokens if token.start() not in bound]
    spot = random.choice(spots + [token for token in spots if token[0][0] in "<>="] * 2)
    return text[: spot.start()] + _in_place_of(random, spot[0], letters) + text[spot.end() :]


def a_changed_theorem(random, subject):
    text = random.choice(by_subject()[subject])
    for _ in range(random.choice((1, 1, 2, 2, 3))):
        text = changed(random, text)
    return text
