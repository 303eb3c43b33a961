"""Looks for wrong verdicts: runs the random trials of tests/fuzzing for some minutes, and counts them by subject."""

import argparse
import signal
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from time import process_time

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from fuzzing.judging import UNCHECKED, WRONG
from fuzzing.trials import REFUSED, SUBJECTS, Result, Trial, result_of

SEARCH_SECONDS, TRIAL_SECONDS = 0.1, 1.5
COLUMNS = ("inputs", "proved", "refuted", "neither", "not judged", "seen false", "wrong", "crashed")


class Overrun(BaseException):
    """Not an `Exception`, which the code under test might swallow."""


def overrun(*_: object) -> None:
    raise Overrun


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def attempted(trial: Trial) -> Result:
    try:
        with limited(TRIAL_SECONDS):
            return result_of(trial, SEARCH_SECONDS)
    except Overrun:
        return Result("overran")
    except Exception:
        return Result("crashed", detail=traceback.format_exc(limit=-4))


def run(subject: str, seed: int, seconds: float) -> Counter[str]:
    """Counts each distinct input once, and none that was refused or that overran."""
    random, end, seen, counts = Random(f"{subject} {seed}"), process_time() + seconds, set(), Counter[str]()
    while process_time() < end:
        for trial in SUBJECTS[subject](random, SEARCH_SECONDS * 5):
            if hash(trial.text) in seen:
                continue
            seen.add(hash(trial.text))
            outcome, finding, detail, is_seen = attempted(trial)
            if finding == WRONG or outcome == "crashed":
                counts["wrong"] += finding == WRONG
                print(f"{subject}: {outcome}: {trial.text}\n    {detail}", file=sys.stderr, flush=True)
            if outcome not in (REFUSED, "overran"):
                counts.update(["inputs", outcome if outcome in COLUMNS else "neither"])
                counts["seen false"] += is_seen
                counts["not judged"] += finding == UNCHECKED and outcome in ("proved", "refuted", "read")
    return counts


def main(subjects: list[str], seed: int, minutes: float) -> int:
    signal.signal(signal.SIGPROF, overrun)
    # The timer may go off inside a finaliser. It then goes off again.
    sys.unraisablehook = lambda lost: None if lost.exc_type is Overrun else sys.__unraisablehook__(lost)
    print(f"| subject | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
    faults = 0
    for subject in subjects:
        counts = run(subject, seed, 60 * minutes / len(subjects))
        print(f"| {subject} | {' | '.join(f'{counts[column]:,}' for column in COLUMNS)} |", flush=True)
        faults += counts["wrong"] + counts["crashed"]
    return int(faults > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="CPU time, shared evenly among the subjects")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--subject", action="append", choices=SUBJECTS, help="Repeatable. By default, all.")
    options = parser.parse_args()
    sys.exit(main(options.subject or list(SUBJECTS), options.seed, options.minutes))
