"""What a claim is: formulas, domains, derivations and verdicts."""
