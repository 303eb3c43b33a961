"""The two papers, claim by claim, written with the public API alone."""
