"""The split of KL generalization error into model error, data bias and variance."""
