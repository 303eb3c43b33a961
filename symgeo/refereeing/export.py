"""The checked links as a TOML claim file, for the author's CI."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from symgeo.refereeing.links import Link

# An error is expected to hold, so that CI fails until it is mended.
_EXPECTED = {"proved": "proved", "supported": "holds", "error": "holds"}


def claim_file(links: Sequence[Link]) -> str | None:
    """None if no link has a claim to export."""
    exported = [link for link in links if link.claim and link.status in _EXPECTED]
    return "\n".join(["format = 1", *_tables(exported), ""]) if exported else None


def _tables(links: Sequence[Link]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for link in links:
        assert link.claim is not None
        name = f"{re.sub(r'[^A-Za-z0-9_]+', '_', Path(link.file).stem)[:80]}-{link.line}"
        seen[name] += 1
        fields = {
            "id": name if seen[name] == 1 else f"{name}-{seen[name]}",
            "statement": link.claim.statement,
            "where": link.claim.where,
            "integer": link.claim.integer,
            "source": re.sub(r"[^\w.-]", " ", Path(link.file).name) + f", line {link.line}",
            "expect": _EXPECTED[link.status],
        }
        yield "\n[[claim]]"
        yield from (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value)
