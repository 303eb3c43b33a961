"""The message for an installation without the `data` extra."""

from collections.abc import Iterator
from contextlib import contextmanager

_PACKAGES = {"sklearn": "scikit-learn", "pandas": "pandas", "openpyxl": "openpyxl", "pyarrow": "pyarrow"}


class MissingExtraError(ModuleNotFoundError):
    """A package of the `data` extra is not installed."""


@contextmanager
def needs_data_extra(purpose: str) -> Iterator[None]:
    """Wrap imports from the extra, so that a missing package is reported with its remedy."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = _PACKAGES.get((error.name or "").partition(".")[0])
        if package is None:
            raise
        message = f"{purpose} needs {package}, which comes with the data extra: pip install 'symgeo[data]'"
        raise MissingExtraError(message, name=error.name) from None
