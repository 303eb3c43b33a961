"""The two papers, claim by claim, written with the public API alone."""

CHAPTERS = (
    "papers",
    "exponential_families",
    "decomposition",
    "hidden_variables",
    "cost",
    "gaussian",
    "diamond_family",
    "marchenko_pastur",
    "cutoff",
    "other_losses",
    "phases",
    "numerical_forms",
    "threshold",
    "experiments",
    "spikes",
    "interpolation",
    "interpolation_examples",
    "random_designs",
)
