"""Scores the prover on a file or folder of labelled claims: by default, those from the field."""

import argparse
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from symgeo import verify
from symgeo.claims.loading import load

FIELD_CLAIMS = Path(__file__).resolve().parent.parent / "tests" / "data" / "field-claims.toml"
OUTCOMES = ("proved", "refuted", "supported", "undecided")


def main(source: Path, timeout: float, wanted: list[str]) -> int:
    claims = [claim for claim in load([source]).claims if not wanted or any(part in claim.id for part in wanted)]
    with TemporaryDirectory() as store:
        verdicts = verify(claims, timeout=timeout, jobs=1, store=store, solver=False)
    counts = Counter((verdict.claim.expect == "refuted", verdict.outcome) for verdict in verdicts)
    for verdict in verdicts:
        if wanted or verdict.outcome != ("refuted" if verdict.claim.expect == "refuted" else "proved"):
            print(f"{verdict.claim.id} ({verdict.seconds:.2f} s): {verdict}", file=sys.stderr)
    print(f"| claims | {' | '.join(OUTCOMES)} |\n|---|---|---|---|---|")
    for false, label in ((False, "true"), (True, "false")):
        row = [counts[false, outcome] for outcome in OUTCOMES]
        print(f"| {sum(row)} {label} | {' | '.join(map(str, row))} |")
    wrong = counts[False, "refuted"] + counts[True, "proved"]
    print(f"\nWrong answers: {wrong}. Median time: {median(verdict.seconds for verdict in verdicts):.2f} s.")
    return int(wrong > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", nargs="?", type=Path, default=FIELD_CLAIMS)
    parser.add_argument("--timeout", type=float, default=20)
    parser.add_argument("--only", action="append", default=[], help="A part of an id. Repeatable.")
    options = parser.parse_args()
    sys.exit(main(options.claims, options.timeout, options.only))
