"""Brings the parts of an older model file to today's layout, so that one set of feature code serves every file."""

from typing import Any

# Version 1 knew confidence's features by their place.
_FEATURES_OF_VERSION_1 = (
    *("number_and_link", "number", "link", "format_implies_funder", "implied_funder_is_named"),
    *("implied_funder_is_unnamed", "format_agrees", "has_id", "no_funder", "unknown_name_is_compound"),
    *("unknown_name_is_one_word", "rival_link", "number_has_space", "number_is_long", "in_funding_zone"),
    *("only_in_tags", "tag_has_space", "tags_agree", "tags_disagree"),
)
# It gave an id only where there was little doubt, so its confidence has no weight for such doubt.
_ID_DOUBT_WEIGHT = -5.0
_STATEMENT_PARTS = ("credits", "recipients")


def from_version_1(parts: dict[str, Any], packaged: dict[str, Any]) -> dict[str, Any]:
    """Its rankers of numbers and links stay as they are. The stages that it lacks are those of the packaged model."""
    calibrations = {}
    for method, calibration in parts["calibration"].items():
        weights = dict(zip(_FEATURES_OF_VERSION_1, calibration["weights"], strict=False))
        calibrations[method] = calibration | {"weights": weights | {"id_doubt": _ID_DOUBT_WEIGHT}}
    borrowed = {name: part for name, part in packaged.items() if name.startswith(_STATEMENT_PARTS)}
    funders = parts["funders"] | {"usage": {"names": {}, "shapes": {}}}
    return parts | borrowed | {"calibration": calibrations, "funders": funders}
