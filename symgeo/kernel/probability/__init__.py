"""What the rules of probability share: laws, independence, integrability, outcomes and explicit tables."""
