"""A triage model small enough to make in any test."""

from grantline.training.triage.assembly import build_from_profile
from grantline.training.triage.profile import CategoryProfile
from grantline.training.triage.recipe import Recipe


def tiny_triage_model(**positive):
    """The bytes of a rules model: `tiny_triage_model(Tumor=["tumor", "sarcoma"], Allele=["knockout"])`."""
    profile = {name: CategoryProfile(utility=10, positive=tuple(terms)) for name, terms in positive.items()}
    return build_from_profile(Recipe(profile=profile))
