"""Runs symgeo on folders of claims from public suites, and two specialist provers beside it on their own suites.

    python benchmarks/peers.py FOLDER [--triples PYTHON] [--coqc COQC] [--only SUITE]...

FOLDER holds TOML claim files. triples runs on `olympiad.toml`, under a Python that has it installed. CoqInterval runs
on `coqinterval.toml`. Each attempt gets 10 s of CPU time; a peer gets 3 s more, to start.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from symgeo import Claim, verify
from symgeo.claims.loading import load
from symgeo.kernel.linear import difference
from symgeo.syntax.text import text
from symgeo.terms import INFINITY, ZERO, Term, conjuncts, subterms, unfold, variables

SECONDS, START_SECONDS = 10, 3
TRIPLES = """
import json, sys, sympy, triples
names, goal, signs, equations = json.loads(sys.argv[1])
symbols = {name: sympy.Symbol(name) for name in names}
read = lambda formula: sympy.sympify(formula, locals=symbols)
sys.exit(triples.sum_of_squares(read(goal), [*map(read, signs)], [*map(read, equations)]) is None)
"""
COQ = """From Coq Require Import Reals.
From Coquelicot Require Import Coquelicot.
From Interval Require Import Tactic.
Open Scope R_scope.
Goal {}.
Proof. intros. {}. Qed.
"""
COQ_INFIX = {"add": "+", "mul": "*", "div": "/", "==": "=", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
COQ_NAMES = {"neg": "-", "abs": "Rabs", "log": "ln", "pi": "PI"}


def succeeds(command: list[str], folder: str | None = None) -> bool:
    limit = partial(resource.setrlimit, resource.RLIMIT_CPU, (SECONDS + START_SECONDS,) * 2)
    return subprocess.run(command, cwd=folder, capture_output=True, preexec_fn=limit, check=False).returncode == 0


def facts_of(claim: Claim) -> list[Term]:
    return [part for condition in claim.conditions for part in conjuncts(unfold(condition))]


def by_triples(python: str, claim: Claim) -> bool:
    """It has only weak inequalities, so a strict one is read as weak."""
    gaps = [difference(fact) for fact in facts_of(claim)]
    problem = [
        [symbol.data for symbol in claim.symbols],
        text(difference(unfold(claim.statement))[0]),
        [text(gap) for gap, relation in gaps if relation[0] == ">"],
        [text(gap) for gap, relation in gaps if relation == "=="],
    ]
    return succeeds([python, "-c", TRIPLES, json.dumps(problem)])


def coq_power(base: Term, exponent: Term) -> str:
    if exponent.op == "num" and exponent.data.denominator == 1:
        power = f"({coq(base)} ^ {abs(exponent.data)})"
        return power if exponent.data >= 0 else f"(/ {power})"
    if exponent.op == "num" and 2 * exponent.data == 1:
        return f"(sqrt {coq(base)})"
    return f"(exp ({coq(exponent)} * ln {coq(base)}))"


def coq_integral(body: Term, x: Term, lo: Term, hi: Term) -> str:
    function = f"(fun {x.data} => {coq(body)})"
    if hi is INFINITY:
        return f"(RInt_gen {function} (at_point {coq(lo)}) (Rbar_locally p_infty))"
    if lo is ZERO and any(node.op == "log" and node.args[0] is x for node in subterms(body)):
        return f"(RInt_gen {function} (at_right 0) (at_point {coq(hi)}))"
    return f"(RInt {function} {coq(lo)} {coq(hi)})"


def coq(term: Term) -> str:
    if term.op in ("num", "var"):
        return f"({term.data})"
    if term.op in ("pow", "integrate"):
        return (coq_power if term.op == "pow" else coq_integral)(*term.args)
    if term.op in COQ_INFIX:
        return f"({f' {COQ_INFIX[term.op]} '.join(map(coq, term.args))})"
    return f"({' '.join([COQ_NAMES.get(term.op, term.op), *map(coq, term.args)])})"


def coq_tactics(statement: Term) -> Iterator[str]:
    """Its users choose options for each goal. These are general ones, each with its own time."""
    names = [x.data for x in variables(statement)]
    if any(node.op == "integrate" for node in subterms(statement)):
        yield from ("integral", "integral with (i_prec 53, i_degree 10, i_fuel 2000)")
        return
    yield "interval"
    if names:
        bisection = ", ".join(f"i_bisect {name}" for name in names)
        yield f"interval with ({bisection}, i_taylor {names[0]}, i_degree 10, i_prec 60, i_depth 25)"
        yield f"interval with ({bisection}, i_autodiff {names[0]}, i_depth 25)"


def by_coq(coqc: str, claim: Claim) -> bool:
    statement = unfold(claim.statement)
    binders = "".join(f"forall {symbol.data} : R, " for symbol in claim.symbols)
    goal = binders + " -> ".join(map(coq, [*facts_of(claim), statement]))
    with tempfile.TemporaryDirectory() as folder:
        for tactic in coq_tactics(statement):
            Path(folder, "claim.v").write_text(COQ.format(goal, tactic))
            if succeeds([coqc, "claim.v"], folder):
                return True
    return False


def peer_cell(name: str, proves: Callable[[Claim], bool] | None, claims: list[Claim]) -> str:
    if proves is None:
        return ""
    missed = [claim.id for claim in claims if not proves(claim)]
    print(f"{name} does not prove: {', '.join(missed)}", file=sys.stderr)
    return str(len(claims) - len(missed))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--triples", metavar="PYTHON")
    parser.add_argument("--coqc")
    parser.add_argument("--only", metavar="SUITE", action="append")
    options = parser.parse_args()
    print("| suite | true | symgeo | triples | CoqInterval | false | symgeo refutes |\n|---|--:|--:|--:|--:|--:|--:|")
    wrong = 0
    for path in sorted(options.folder.glob("*.toml")):
        if options.only and path.stem not in options.only:
            continue
        with tempfile.TemporaryDirectory() as store:
            verdicts = verify(load([path]).claims, timeout=SECONDS, jobs=1, store=store, solver=False)
        true = [verdict for verdict in verdicts if verdict.claim.expect != "refuted"]
        false = [verdict for verdict in verdicts if verdict.claim.expect == "refuted"]
        wrong += sum(v.outcome == "refuted" for v in true) + sum(v.outcome == "proved" for v in false)
        for verdict in (verdict for verdict in verdicts if not verdict.ok):
            print(f"{verdict.claim.id}: {verdict}", file=sys.stderr)
        triples = partial(by_triples, options.triples) if options.triples and path.stem == "olympiad" else None
        interval = partial(by_coq, options.coqc) if options.coqc and path.stem == "coqinterval" else None
        claims = [verdict.claim for verdict in true]
        cells = [path.stem, len(true), sum(verdict.outcome == "proved" for verdict in true)]
        cells += [peer_cell("triples", triples, claims), peer_cell("CoqInterval", interval, claims)]
        cells += [len(false), sum(verdict.outcome == "refuted" for verdict in false)]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print(f"\nWrong verdicts of symgeo: {wrong}.")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
