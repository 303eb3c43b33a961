"""Claims in which some variables are measured by a seeded program."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from symgeo.errors import InputError
from symgeo.syntax.reading import name_of, read_expression, several


class Experiment:
    """How to measure the variables named in `measured`. The claim's other variables are its parameters.

    `measure(rng, **parameters)` gets a seeded NumPy generator and the parameters as floats and ints. It returns a
    dictionary from each measured name to its measurement, or just the measurement if there is one name. A measurement
    is a number, or a one-dimensional array of independent samples whose mean is meant.

    The claim's domain fixes the parameters, by equations such as `N == 64` and by bounded ranges of integers, which are
    run through. `at` lists points that give the remaining ones. The statement must hold at every point in each of
    `trials` calls, within the sampling error of the means. `allowance`, a formula in the parameters, widens the
    comparison for a known bias such as that of a finite size. A true claim fails with probability about `false_alarm`
    at most, if the means are close to normal.
    """

    def __init__(
        self,
        measured: Any,
        measure: Callable[..., Any],
        *,
        at: Sequence[Mapping[Any, Any]] = ({},),
        trials: int = 1,
        allowance: Any = 0,
        false_alarm: float = 1e-6,
    ) -> None:
        self.measured = tuple(map(name_of, several(measured)))
        if not self.measured or not callable(measure):
            raise InputError("an experiment takes the names of the measured variables, and the function that measures")
        if not (isinstance(trials, int) and trials >= 1):
            raise InputError(f"trials must be a positive whole number, not {trials!r}")
        if not 0 < false_alarm < 1:
            raise InputError(f"false_alarm must lie strictly between 0 and 1, unlike {false_alarm!r}")
        if not at or not all(isinstance(point, Mapping) for point in several(at)):
            raise InputError('at lists one or more points, such as [{"alpha": "1/4"}]')
        self.measure, self.trials, self.false_alarm = measure, trials, false_alarm
        self.at = [{name_of(name): read_expression(value) for name, value in point.items()} for point in several(at)]
        self.allowance = read_expression(allowance)
