"""What the figures share: colours, size and saving."""

from pathlib import Path
from typing import BinaryIO

from matplotlib import rc_context
from matplotlib.figure import Figure

from symgeo.errors import InputError
from symgeo.files import replacing

WIDTH = 6.3  # inches: the text width of the report

# The Okabe-Ito colours, which stay distinct under colour blindness.
BLUE = "#0072b2"
GREEN = "#009e73"
RED = "#d55e00"
ORANGE = "#e69f00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
GREY = "#777777"
BLACK = "#000000"

# Without a date, the same figure gives the same file.
_METADATA: dict[str, dict[str, None]] = {".pdf": {"CreationDate": None}, ".png": {}, ".svg": {"Date": None}}


def new_figure(height: float = 3.8) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def check_destination(path: Path) -> None:
    """Refuse a file name that `save` cannot write. Call it before long work."""
    if path.suffix.lower() not in _METADATA:
        raise InputError(f"cannot write {path}: the name of a plot must end in .pdf, .png or .svg")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")


def save(figure: Figure, path: Path) -> None:
    """Write the figure whole or not at all, in the format of the file's suffix."""
    check_destination(path)
    with replacing(path) as scratch:
        write(figure, scratch, path.suffix.lower())


def write(figure: Figure, file: Path | BinaryIO, suffix: str) -> None:
    # Publishers refuse Matplotlib's default Type 3 fonts, and without a salt the ids in an SVG are random.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "symgeo"}):
        figure.savefig(file, format=suffix[1:], dpi=200, metadata=_METADATA[suffix])
