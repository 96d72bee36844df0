"""The content of a tracing file, whatever its format."""

import re
from collections.abc import Iterable
from math import nan
from typing import NamedTuple

from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from midrib.skeleton.traced.traced_graph import TracedGraph

LARGEST_NUMBER = 1e15  # whole numbers are exact up to here, and no sum or square overflows
_PIXELS = ("", "px", "pixel", "pixels", "voxel", "voxels")
_MISSING = ("", "-", "na", "n/a", "nan", "none", "null")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+")


class TracedTarget(NamedTuple):
    label: str
    graph: TracedGraph


class Tracing(NamedTuple):
    targets: list[TracedTarget]
    scale: Scale | None  # if the file states it


def has_decimal_commas(numbers: Iterable[str]) -> bool:
    """True if none has a point, and one has a comma that cannot be a mark of thousands."""
    marked = [text for text in numbers if "." in text or "," in text]
    return not any("." in text for text in marked) and not all(map(_THOUSANDS.fullmatch, marked))


def parse_number(text: str, what: str) -> float:
    try:
        number = float(text)
    except ValueError:
        hint = " Write decimals with a point." if "," in text else ""
        raise InputError(f"{what} is {text[:40]!r}, which is no number.{hint}") from None
    if not abs(number) < LARGEST_NUMBER:
        raise InputError(f"{what} is {text[:40]!r}, which is out of range.")
    return number


def parse_optional(text: str, what: str) -> float:
    """Returns NaN for the words with which programs mark a missing value."""
    return nan if text.strip().casefold() in _MISSING else parse_number(text, what)


def parse_positive(text: str, what: str) -> float:
    if (number := parse_number(text, what)) < 1 / LARGEST_NUMBER:
        raise InputError(f"{what} is {text[:40]!r}, and must be above 0.")
    return number


def is_unit(text: str) -> bool:
    return text.casefold() not in _PIXELS
