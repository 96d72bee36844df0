"""Puts stored JSON into a reply without parsing it.

A task is mostly its axes. Parsing them and writing them again would cost a seventh of the items
that a busy server takes in a second. No other reply needs this.
"""

from typing import Any

from pydantic import BaseModel


def splice_json(schema: type[BaseModel], fields: dict[str, Any], /, **ready: bytes) -> bytes:
    """The JSON of `schema`, from `fields` and from further fields that are JSON already.

    It checks that the names are the schema's, but it does not validate the values.
    """
    model = schema.model_construct(**fields)
    if wrong := schema.model_fields.keys() ^ {*vars(model), *fields, *ready}:
        raise TypeError(f"These fields do not match those of {schema.__name__}: {sorted(wrong)}.")
    start = model.model_dump_json(exclude=set(ready)).encode().removesuffix(b"}")
    rest = b"".join(b',"%b":%b' % (name.encode(), value) for name, value in ready.items())
    return b"%b%b}" % (start, rest)
