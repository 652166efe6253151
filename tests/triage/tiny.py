"""A triage model small enough to make in any test."""

from grantline.model.file import pack
from grantline.triage.model import FEATURE_VERSION


def tiny_triage_model(**positive):
    """The bytes of a rules model: `tiny_triage_model(Tumor=["tumor", "sarcoma"], Allele=["knockout"])`."""
    categories = {name: {term: term for term in terms} for name, terms in positive.items()}
    return pack("triage", FEATURE_VERSION, {"categories": categories}, {}, {})
