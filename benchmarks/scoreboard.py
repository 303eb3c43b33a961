"""Scores the prover on the labelled field claims: `python benchmarks/scoreboard.py [ID-SUBSTRING...]`."""

import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from symgeo import verify
from symgeo.claims.loading import load

FIELD_CLAIMS = Path(__file__).resolve().parent.parent / "tests" / "data" / "field-claims.toml"
OUTCOMES = ("proved", "refuted", "supported", "undecided")


def main(wanted: list[str]) -> int:
    claims = [claim for claim in load([FIELD_CLAIMS]).claims if not wanted or any(part in claim.id for part in wanted)]
    with TemporaryDirectory() as store:
        verdicts = verify(claims, timeout=20, jobs=1, store=store, solver=False)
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
    sys.exit(main(sys.argv[1:]))
