"""Deciding claims: the runner, its workers, the store of certificates and the audit."""
