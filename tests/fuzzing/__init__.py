"""Random claims, whose verdicts are judged by an evaluator. `benchmarks/soundness.py` runs them at length."""
