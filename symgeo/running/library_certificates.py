"""Finds the certificates of the library afresh: `python -m symgeo.running.library_certificates [ID ...]`."""

import sys

from symgeo import library
from symgeo.claims.claim import theorem
from symgeo.running.decide import decide

_SECONDS = 20


def renew(ids: list[str]) -> list[str]:
    """Returns the ids of those that should have a proof and got none."""
    missing = []
    for id in ids:
        if theorem(id).is_cited:
            continue
        verdict = decide(theorem(id).claim, {}, seconds=_SECONDS, seed=0)
        print(f"{id}: {verdict!r}")
        if verdict.outcome == "proved" and verdict.certificate:
            library.certificate_path(id).write_text(verdict.certificate, encoding="utf-8")
        else:
            missing.append(id)
    return missing


if __name__ == "__main__":
    sys.exit(bool(renew(sys.argv[1:] or list(library.entries()))))
