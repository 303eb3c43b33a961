"""Builds a report in a scratch folder, and only then puts it in place."""

import io
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout, suppress
from pathlib import Path

from symgeo.claims.claim import Claim
from symgeo.claims.document import Document, Figure
from symgeo.claims.verdict import Verdict
from symgeo.errors import InputError
from symgeo.report.contents import compose
from symgeo.report.html import html_page
from symgeo.report.tex import tex_files

# The list of a report's files. Only these are ever replaced or removed.
MANIFEST = "symgeo-files.txt"
_TOP_FILES = ("report.html", "report.tex", "summary.tex", "symgeo-preamble.tex", "verdicts.tex")
# The PDF is known by a closing comment instead, so that the list is the same with and without TeX.
_PDF, _PDF_MARK = "report.pdf", b"%written by symgeo report\n"
_FRAGMENT = re.compile(r"(citations|claims|definitions|figures|remarks|tables)/[\w.\-]+\.(tex|pdf)")
_TEX_SECONDS = 600


def check_destination(out: Path, *, pdf: bool, names: Iterable[str] = _TOP_FILES) -> None:
    """Refuse a folder in which the report would replace somebody else's file. Call it before long work."""
    ours = _listed_in(out) | _marked_in(out)
    for name in [*names, _PDF] if pdf else names:
        path = out / name
        folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"cannot write the report: {folder} is not a folder that can be written to")
        if os.path.lexists(path) and (name not in ours or path.is_dir()):
            raise InputError(f"{path} is not part of an earlier report; move it, or choose another --out")


def write_report(document: Document, verdicts: Mapping[Claim, Verdict], out: Path, *, pdf: bool) -> None:
    report = compose(document, verdicts)
    files = {name: text.encode() for name, text in tex_files(report).items()}
    figures = [item for item in document.items if isinstance(item, Figure)]
    paths = [fragment.path for fragment in report.fragments if fragment.kind == "figure"]
    pictures = {}
    for figure, path in zip(figures, paths, strict=True):
        files[f"{path}.pdf"], pictures[path] = _drawn(figure, document)
    files["report.html"] = html_page(report, pictures).encode(errors="replace")
    names = sorted(files)
    check_destination(out, pdf=pdf, names=names)
    try:
        if pdf:
            files[_PDF] = _compiled(files) + _PDF_MARK
        _install({MANIFEST: "".join(f"{name}\n" for name in names).encode(), **files}, out)
    except OSError as error:
        raise InputError(f"cannot write the report to {out}: {error.strerror or error}") from error


def _listed_in(out: Path) -> set[str]:
    try:
        names = (out / MANIFEST).read_text(encoding="utf-8-sig", errors="replace").split()
    except OSError:
        return set()
    return {name for name in names if name in (*_TOP_FILES, _PDF) or _FRAGMENT.fullmatch(name)}


def _marked_in(out: Path) -> set[str]:
    with suppress(OSError):
        if (out / _PDF).is_file() and (out / _PDF).read_bytes().endswith(_PDF_MARK):
            return {_PDF}
    return set()


def _drawn(figure: Figure, document: Document) -> tuple[bytes, bytes]:
    """The figure as PDF and as PNG."""
    from symgeo.plots import style

    pdf, png = io.BytesIO(), io.BytesIO()
    try:
        with redirect_stdout(sys.stderr):
            drawing = figure.draw()
        if not hasattr(drawing, "savefig"):
            raise TypeError(f"draw returned {drawing!r:.40}, not a Matplotlib figure")
        style.write(drawing, pdf, ".pdf")
        style.write(drawing, png, ".png")
    except Exception as error:
        raise document.error(figure, f"figure {figure.id!r}: {type(error).__name__}: {error}") from error
    return pdf.getvalue(), png.getvalue()


def _spread(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def _compiled(files: Mapping[str, bytes]) -> bytes:
    command = [shutil.which("latexmk") or "latexmk", "-norc", "-pdf", "-interaction=nonstopmode", "-halt-on-error"]
    with tempfile.TemporaryDirectory() as scratch:
        _spread(files, Path(scratch))
        try:
            run = subprocess.run(
                [*command, "-no-shell-escape", "report.tex"],
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TEX_SECONDS,
            )
        except subprocess.TimeoutExpired:
            cause = f"no result after {_TEX_SECONDS} s"
        else:
            if run.returncode == 0 and Path(scratch, "report.pdf").is_file():
                return Path(scratch, "report.pdf").read_bytes()
            output = run.stdout.decode(errors="replace")
            before, mark, after = output.partition("\n! ")
            where = "".join(f"in {name}: " for name in re.findall(r"\(\./(\S+\.tex)", before)[-1:])
            cause = where + after.partition("\n")[0] if mark else f"exit status {run.returncode}"
    raise InputError(f"latexmk failed ({cause}), so nothing was written; --no-pdf writes the LaTeX and HTML alone")


def _install(files: Mapping[str, bytes], out: Path) -> None:
    """Everything that can fail, such as filling the disk, happens before the first file is replaced."""
    # An older list names the PDF whether or not one was built, which is too little reason to remove one.
    stale = ((_listed_in(out) - {_PDF}) | _marked_in(out)) - set(files)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".symgeo-") as scratch:
        _spread(files, Path(scratch))
        for name in files:
            (out / name).parent.mkdir(exist_ok=True)
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for name in files:
                Path(scratch, name).replace(out / name)
            for name in stale:
                with suppress(OSError):
                    (out / name).unlink()
                    if "/" in name:
                        (out / name).parent.rmdir()
        finally:
            signal.signal(signal.SIGINT, handler)
