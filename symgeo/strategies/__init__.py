"""The untrusted search for certificates and counterexamples, numerical evidence, and the runner."""
