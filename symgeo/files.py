"""Writing a file so that a failure or Ctrl-C leaves the earlier one whole."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from symgeo.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, and move it onto `path` if the block ends normally."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".symgeo-") as folder:
            scratch = Path(folder, path.name)
            yield scratch
            scratch.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
