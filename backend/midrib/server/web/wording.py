"""A validator's findings as sentences, since forms show them to people as they are."""

from collections.abc import Mapping
from typing import Any

# By pydantic's type of error. The names in braces are from the error's context.
_PREDICATES = {
    "missing": "is missing",
    "string_too_short": "cannot be blank",
    "string_too_long": "can have at most {max_length:,} characters",
    "string_pattern_mismatch": "has a character that is not allowed",
    "string_unicode": "has a character that is not allowed",
    "string_type": "must be text",
    "too_long": "can have at most {max_length:,} entries",
    "greater_than": "must be over {gt:,.10g}",
    "greater_than_equal": "must be at least {ge:,.10g}",
    "less_than": "must be under {lt:,.10g}",
    "less_than_equal": "must be at most {le:,.10g}",
    "literal_error": "must be {expected}",
    "value_error": "{error}",
    **dict.fromkeys(
        ["int_type", "int_parsing", "int_parsing_size", "int_from_float"], "must be a whole number"
    ),
    **dict.fromkeys(["float_type", "float_parsing", "finite_number"], "must be a number"),
}


def as_sentence(fault: Mapping[str, Any]) -> str:
    """A field within another keeps its path, which only a script's author ever reads."""
    path = [str(part) for part in fault["loc"][1:] or fault["loc"]]
    subject = path[0].replace("_", " ").capitalize() if len(path) == 1 else ".".join(path)
    if predicate := _PREDICATES.get(fault["type"]):
        return f"{subject} {predicate.format_map(fault.get('ctx', {})).rstrip('.')}."
    return f"{subject} is not valid. {fault['msg']}."
