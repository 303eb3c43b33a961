"""The untrusted search for certificates and counterexamples."""
