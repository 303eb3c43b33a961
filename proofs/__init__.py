"""The two papers, claim by claim, written with the public API alone."""

# The outline holds the main text. What is left of each later chapter is an appendix.
CHAPTERS = (
    "outline",
    "random_designs",
    "covariance",
    "exponential_families",
    "projections",
    "boundary",
    "decomposition",
    "boltzmann",
    "hidden_variables",
    "cost",
    "gaussian",
    "curved_class",
    "diamond_family",
    "marchenko_pastur",
    "cutoff",
    "other_losses",
    "phases",
    "threshold",
    "experiments",
    "spikes",
    "interpolation",
    "interpolation_examples",
    "numerical_forms",
)
