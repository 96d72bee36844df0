"""Puts stored JSON into a reply without parsing it.

A task is mostly its axes. Parsing them and writing them again would cost a seventh of the items
that a busy server takes in a second. No other reply needs this.
"""

from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json


def splice_json(schema: type[BaseModel], fields: dict[str, Any], /, **ready: bytes) -> bytes:
    """The JSON of `schema`, from `fields` and from further fields that are JSON already.

    It checks that the names are the schema's, but it does not validate the values.
    """
    names, defaults = _fields_of(schema)
    given = defaults | fields
    if wrong := names ^ {*given, *ready}:
        raise TypeError(f"These fields do not match those of {schema.__name__}: {sorted(wrong)}.")
    rest = []
    for name, value in ready.items():
        given.pop(name, None)
        rest += [b',"%b":' % name.encode(), value]
    return b"".join([to_json(given).removesuffix(b"}"), *rest, b"}"])


@cache
def _fields_of(schema: type[BaseModel]) -> tuple[set[str], dict[str, Any]]:
    """The names of all its fields, and the defaults of those that have one."""
    return set(schema.model_fields), vars(schema.model_construct())
