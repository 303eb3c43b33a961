"""The value of a term as it was written, over the whole language. It shares no arithmetic with the kernel.

Numbers are fractions where they can be, then 150 digits, and floats in integrals, series and matrices.
"""

from fuzzing.meaning import analysis, chance, matrices  # noqa: F401
from fuzzing.meaning.core import Point, truth, value

__all__ = ["Point", "truth", "value"]
