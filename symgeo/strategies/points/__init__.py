"""Points of a domain: counterexamples, examples and numerical evidence."""
