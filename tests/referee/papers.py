"""Small documents for the referee's tests."""

import pytest

from symgeo.refereeing.review import judge_links, new_prover, read_document

PREAMBLE = r"\documentclass{article}\newtheorem{lemma}{Lemma}\newtheorem{definition}{Definition}"


def write(folder, body, preamble=""):
    """The body starts on line 2."""
    path = folder / "paper.tex"
    path.write_text(f"{PREAMBLE}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n", encoding="utf-8")
    return path


def entries(path, **options):
    """The links as read, without any proving."""
    return read_document(path, **options)[0].links


def review(path, **options):
    return judge_links(read_document(path, **options)[0], new_prover(jobs=1, timeout=60))


def mostly_slow(cases, every=3):
    """A few are run each time, and all of them in CI."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [pytest.param(*row, marks=[pytest.mark.slow] if k % every else []) for k, row in enumerate(rows)]


def statuses(links):
    return " ".join(link.status for link in links)
