"""The conventions that every family must keep, as a check that users can run on their own."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from symgeo.decomposition.interface import Family, Law
from symgeo.decomposition.split import FLATNESS_NATS, decompose
from symgeo.errors import InputError


def check_family(truth: Law, family: Family[Law], models: Iterable[Law]) -> None:
    """Raise AssertionError, naming the broken rule, unless the family and its distributions behave on these inputs.

    `models` are two or more different members. A truth outside the family tests the most.
    """
    members = list(models)
    if len(members) < 2:
        raise InputError("check_family needs at least two models")

    def require(holds: bool, rule: str) -> None:
        if not holds:
            raise AssertionError(f"{type(family).__name__}: {rule}")

    errors = [truth.kl(model) for model in members]
    slack = FLATNESS_NATS * max(1.0, *errors)
    require(min(errors) >= -slack, "a divergence must not be negative")
    require(all(abs(law.kl(law)) <= slack for law in (truth, *members)), "a law must have divergence 0 from itself")
    first, second = (truth.sample(5, np.random.default_rng(0)) for _ in range(2))
    require(len(first) == 5, "sample must put the observations along the first axis")
    require(np.array_equal(first, second), "sample must draw only from the generator that it is given")

    require(all(family.contains(model) for model in members), "contains must accept every member")
    require(all(law.kl(family.project(law).model) <= slack for law in members), "a member must project to itself")
    projection, local = family.project(truth)
    model_error = truth.kl(projection)
    require(family.contains(projection), "the projection must be a member")
    require(abs(truth.kl(family.project(truth).model) - model_error) <= slack, "project must be repeatable")
    if not local:
        require(model_error <= min(errors) + slack, "no member may be closer than a projection that is not local")
        require(model_error <= slack or not family.contains(truth), "contains must reject a law with a model error")

    for weights in (np.ones(len(members)), np.arange(1, len(members) + 1)):
        split = decompose(truth, family, members, weights=weights)
        total = split.model_error + split.data_bias + split.variance
        require(abs(split.ge - total) <= slack, "e_mixture must be the weighted geometric mean, or the sum fails")
        if family.flat:
            mixture: Any = split.mixture
            require(family.contains(mixture), "a flat family must contain the e-mixture of its members")
            require(not split.curved, "a flat family's projection must satisfy the Pythagorean theorem")
