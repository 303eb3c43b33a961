"""Measures `symgeo referee` on a folder of documents. docs/referee.md describes the folder and gives the figures.

python benchmarks/referee.py FOLDER [errata] [readings] [documents] [slips] [scaling]
"""

import argparse
import csv
import os
import random
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import sympy

from symgeo.errors import InputError
from symgeo.refereeing.links import FINDINGS, STATUSES, Link
from symgeo.refereeing.review import TIMEOUT, Prover, judge_links, new_prover, read_document
from symgeo.syntax.latex_reading.formula import from_latex

SLIPS = [
    (r"(?<=[\w})\]] )\+(?= )", "-"),
    (r"(?<=[\w})\]] )-(?= )", "+"),
    (r"(?<=\^)2|(?<=\^\{)2(?=\})", "3"),
    (r"(?<![\w^_.])(?<![\^_]\{)2(?![\d.])", "4"),
    (r"\\le(q|qslant)?\b", r"\ge"),
    (r"\\ge(q|qslant)?\b", r"\le"),
]
SECTION = r"""
\section{Step @}
Let $0 < \eta < 1/@$, and define $x_{t+1} = x_t - @\eta g_t$. Then
\begin{align}
  \|x_{t+1} - u\|^2 &= \|x_t - u\|^2 - 2 \cdot @\eta \langle g_t, x_t - u \rangle + (@\eta)^2 \|g_t\|^2 \\
                    &\le \|x_t - u\|^2 - @\eta (f(x_t) - f(u)) .
\end{align}
Summing, \[ @\eta \sum_{t=1}^T (f(x_t) - f(u)) \le \|x_1 - u\|^2 . \]
Also \[ \log(1 - @\eta) \le -@\eta , \qquad (1 - @\eta)^2 = 1 - @\eta (2 - @\eta) . \]
"""
LINES_BETWEEN_SLIPS = 25
_SEVERITY = (*FINDINGS, "undecided", "unread", "supported", "proved", "given")


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def cpu_seconds() -> float:
    return sum(os.times()[:4])


@cache
def review(main: Path, root: Path, prover: Prover) -> list[Link]:
    return judge_links(read_document(main, allow=[root])[0], prover)


def errata(folder: Path, prover: Prover) -> None:
    table = rows(folder / "errata" / "errata.tsv")
    missed, accused = [], []
    for row in table:
        wrong, right = (
            review(folder / "errata" / f"{row['id']}-{kind}.tex", folder, prover) for kind in ("wrong", "right")
        )
        here = [link for link in wrong if link.line <= int(row["line"]) <= link.end_line]
        if not any(link.status == "error" for link in here):
            missed.append(f"{row['id']} ({', '.join(link.status for link in here)})")
        accused += [row["id"] for link in right if link.status == "error"]
    print(f"errata: {len(table) - len(missed)} of {len(table)} found; missed {missed}; false errors {accused}")


def _sides(text: str, names: dict[str, sympy.Symbol]) -> tuple[list[str], list[sympy.Expr]]:
    """By SymPy, which the reader never uses. An unknown function is given one arbitrary meaning."""
    text = re.sub(r"\b[A-Za-z_]\w*\b(?!\()", lambda match: str(names.get(match[0], match[0])), text)
    unknown = sympy.Lambda(sympy.Symbol("t"), sympy.Symbol("t") ** 3 + 7)
    known = {"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min, "summation": sympy.Sum}
    called = {name: unknown for name in re.findall(r"(\w+)\(", text) if len(name) == 1}
    parts = re.split("(==|<=|>=|<|>)", text)
    return parts[1::2], [sympy.sympify(part, locals=called | known) for part in parts[::2]]


def same_value(reading: str, expected: str) -> bool:
    """Names that the two share stand for the same thing, and the others pair off in order."""
    found = [
        list(dict.fromkeys(re.findall(r"\b(?!pi\b|oo\b)[A-Za-z_]\w*\b(?!\()", text))) for text in (reading, expected)
    ]
    ordered = [
        sorted(set(found[0]) & set(found[1])) + [x for x in own if x not in other]
        for own, other in (found, found[::-1])
    ]
    variables = sympy.symbols(f"v:{len(ordered[0]) + len(ordered[1])}")
    (signs, sides), (expected_signs, expected_sides) = (
        _sides(text, dict(zip(names, variables, strict=False)))
        for text, names in zip((reading, expected), ordered, strict=True)
    )
    source = random.Random(0)
    points = [{variable: source.uniform(1.1, 3) for variable in variables} for _ in range(3)]
    return signs == expected_signs and all(
        abs(complex((side - other).doit().subs(point).evalf())) < 1e-8
        for side, other in zip(sides, expected_sides, strict=True)
        for point in points
    )


def readings(folder: Path, _: Prover) -> None:
    counts: Counter[str] = Counter()
    for row in rows(folder / "readings.tsv"):
        try:
            reading = from_latex(row["latex"])
        except InputError:
            reading = None
        if row["reading"] == "ambiguous":
            outcome = "ambiguous, refused" if reading is None else "ambiguous, read"
        else:
            outcome = (
                "clear, refused"
                if reading is None
                else "clear, right"
                if same_value(reading, row["reading"])
                else "misread"
            )
        counts[outcome] += 1
        if outcome not in ("clear, right", "ambiguous, refused"):
            print(f"  {outcome}: {row['latex']} as {reading}")
    print(f"readings: {dict(counts)}")


def documents(folder: Path, prover: Prover) -> None:
    total: Counter[str] = Counter()
    print(f"| document | links | read | {' | '.join(STATUSES)} | CPU s |")
    for row in rows(folder / "SOURCES.tsv"):
        start = cpu_seconds()
        links = review(folder / row["name"] / row["main"], folder / row["name"], prover)
        counts = Counter(link.status for link in links)
        counts.update(
            links=len(links), read=sum(link.reading is not None for link in links), cpu=round(cpu_seconds() - start)
        )
        total += counts
        print(
            f"| {row['name']} | {' | '.join(str(counts[key]) for key in ('links', 'read', *STATUSES, 'cpu'))} |",
            flush=True,
        )
        for link in links:
            if link.status == "error":
                print(f"  {link.file}:{link.line}: {link.latex}")
    print(f"| all | {' | '.join(str(total[key]) for key in ('links', 'read', *STATUSES, 'cpu'))} |")
    print(f"read {total['read'] / total['links']:.0%}, queried {total['query'] / total['links']:.1%}", end=", ")
    print(f"proved {total['proved'] / (total['links'] - total['given']):.0%} of those not given")


def plant(links: list[Link], source: random.Random) -> list[tuple[str, int]]:
    """Changes one sign, number or relation on a line of some proved links, far enough apart not to meet."""
    planted = []
    last: dict[str, int] = {}
    for link in links:
        if link.status != "proved" or link.line < last.get(link.file, 0):
            continue
        lines = Path(link.file).read_text(encoding="utf-8").split("\n")
        line = lines[link.end_line - 1]
        sites = [(match, new) for pattern, new in SLIPS for match in re.finditer(pattern, line)]
        if sites:
            match, new = source.choice(sites)
            lines[link.end_line - 1] = line[: match.start()] + new + line[match.end() :]
            Path(link.file).write_text("\n".join(lines), encoding="utf-8")
            last[link.file] = link.end_line + LINES_BETWEEN_SLIPS
            planted.append((link.file, link.end_line))
    return planted


def slips(folder: Path, prover: Prover) -> None:
    """A slip counts if it changes a proved link. It is caught if a link that it changes is an error or a query."""
    counts: Counter[str] = Counter()
    for row in rows(folder / "SOURCES.tsv"):
        original = folder / row["name"]
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(shutil.copytree(original, Path(scratch, "copy"), copy_function=shutil.copyfile))
            links = review(original / row["main"], original, prover)
            before = [replace(link, file=str(root / Path(link.file).relative_to(original))) for link in links]
            planted = plant(before, random.Random(0))
            context = read_document(root / row["main"], allow=[root])[0]
            kept = {(entry.file, entry.line, entry.latex) for entry in context.links}
            spoilt = [x for x in before if x.status == "proved" and (x.file, x.line, x.latex) not in kept]
            old = {(link.file, link.line, link.latex) for link in before}
            changed = [entry for entry in context.links if (entry.file, entry.line, entry.latex) not in old]
            after = judge_links(context, prover, changed)
        for file, line in planted:
            if not any(link.file == file and link.line <= line <= link.end_line for link in spoilt):
                continue
            here = [link for link in after if link.file == file and line <= link.end_line and link.line <= line + 1]
            status = min((link.status for link in here), key=_SEVERITY.index, default="unread")
            counts[status] += 1
            for link in here if status not in FINDINGS else ():
                print(f"  {link.status}: {Path(file).name}:{line}: {link.reading}: {link.reason}", flush=True)
    print(f"slips: {dict(counts)}; caught {sum(counts[status] for status in FINDINGS) / counts.total():.0%}")


def scaling(*_: object) -> None:
    """A generated paper, then one ten times as long. No two of its sections have a claim in common."""
    for sections in (4, 40):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "paper.tex")
            path.write_text("".join(SECTION.replace("@", str(k + 3)) for k in range(sections)), encoding="utf-8")
            start = cpu_seconds()
            links = review(path, path.parent, new_prover(jobs=1))
            print(f"scaling: {len(links)} links, {cpu_seconds() - start:.1f} s of CPU")


def main() -> None:
    parts = {part.__name__: part for part in (errata, readings, documents, slips, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all of them by default")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--timeout", type=float, default=TIMEOUT)
    arguments = parser.parse_args()
    prover = new_prover(jobs=arguments.jobs, timeout=arguments.timeout)
    for name in arguments.parts or parts:
        parts[name](arguments.folder, prover)


if __name__ == "__main__":
    main()
