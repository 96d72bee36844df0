"""Turns pydantic's validation errors into sentences, since forms show them to people unchanged."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

# The keys are pydantic's error types. The names in braces come from the error's context.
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
_WORDS = {"orcid": "ORCID", "url": "address", "id": "ID", "ms": "milliseconds"}


def as_sentence(error: Mapping[str, Any]) -> str:
    subject = _subject(error["loc"][1:] or error["loc"])
    if (predicate := _PREDICATES.get(error["type"])) is None:
        return f"{subject} is not valid. {error['msg']}."
    predicate = predicate.format_map(error.get("ctx", {})).rstrip(".")
    if predicate[:1].isupper():  # a validator's whole sentence
        return f"{subject}: {predicate}." if error["loc"][1:] else f"{predicate}."
    return f"{subject} {predicate}."


def field_of(error: Mapping[str, Any]) -> str:
    """Returns the invalid field's path for a program to read, such as `authors.0.orcid`."""
    return ".".join(map(str, error["loc"][1:] or error["loc"]))


def _subject(path: Sequence[str | int]) -> str:
    """Names the field in words, such as "ORCID of author 1"."""
    names: list[str] = []
    for step in path:
        if isinstance(step, int):
            is_named = names and not names[-1][-1:].isdigit()
            names.append(f"{names.pop().removesuffix('s') if is_named else 'entry'} {step + 1}")
        elif not re.search(r"\[|^(int|float|str|bool)$", step):  # else one type of a union
            name = " ".join(_WORDS.get(word, word) for word in step.split("_"))
            names += [name] if [name] != names[-1:] else []
    subject = " of ".join(reversed(names)) or "it"
    return subject[0].upper() + subject[1:]
