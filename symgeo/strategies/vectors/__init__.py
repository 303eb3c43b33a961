"""The search for certificates about norms, inner products, eigenvalues and unknown functions."""
