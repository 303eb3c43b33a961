"""Findings as lines that an editor can jump to, and a summary."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from symgeo.refereeing.links import FINDINGS, STATUSES, Link

_PLURALS = {"error": "errors", "query": "queries"}


def summary(links: Sequence[Link]) -> str:
    counts = Counter(link.status for link in links)
    listed = [
        f"{counts[s]} {_PLURALS.get(s, s) if counts[s] != 1 else s}" for s in STATUSES if counts[s] or s == "error"
    ]
    return f"{len(links)} link{'' if len(links) == 1 else 's'}: {', '.join(listed)}"


def lines(links: Sequence[Link], *, everything: bool = False) -> Iterator[str]:
    for link in links:
        if everything or link.status in FINDINGS:
            # A document's text must not be able to steer the terminal.
            yield from (re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in _described(link))
    yield summary(links)


def _described(link: Link) -> Iterator[str]:
    yield f"{link.file}:{link.line}: {link.status}: {link.reading or link.latex}"
    stated = [f"{condition.text} ({condition.origin(link.file)})" for condition in link.conditions]
    details = {
        "where": "; ".join(stated) if link.status in (*FINDINGS, "proved", "supported") else "",
        "witness": ", ".join(f"{name} = {value}" for name, value in (link.witness or {}).items()),
        "reason": link.reason,
        "assumes": "; ".join(link.assumes),
        "likely fix": link.change,
        "proved instead": link.suggestion,
    }
    yield from (f"  {label}: {text}" for label, text in details.items() if text)
