"""Running means and standard errors, so that a simulation keeps no trial."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Tally:
    """The count, mean and summed squared deviation of some rows."""

    count: int
    mean: np.ndarray
    scatter: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> "Tally":
        # Measured from the first row, a column that never varies has a scatter of exactly zero.
        shifted = rows - rows[0]
        offset = shifted.mean(axis=0)
        shifted -= offset
        return cls(len(rows), rows[0] + offset, np.einsum("ij,ij->j", shifted, shifted))

    def __add__(self, other: "Tally") -> "Tally":
        count, step = self.count + other.count, other.mean - self.mean
        between = step**2 * (self.count * other.count / count)
        return Tally(count, self.mean + step * (other.count / count), self.scatter + other.scatter + between)

    @property
    def stderr(self) -> np.ndarray:
        """The standard error of the mean; nan for a single row."""
        if self.count == 1:
            return np.full_like(self.mean, np.nan)
        return np.sqrt(self.scatter / (self.count * (self.count - 1)))
