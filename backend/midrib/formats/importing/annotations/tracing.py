"""The content of a tracing file, whatever its format. All lengths are in pixels."""

from typing import NamedTuple

from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.traced_strand import TracedStrand

_LARGEST = 1e15  # whole numbers are exact up to here, and no sum or square overflows
_NO_UNIT = ("", "px", "pixel", "pixels")


class Radii(NamedTuple):
    positions: Floats  # rising, along a strand from its base
    values: Floats


class TracedTree(NamedTuple):
    """One target. It may have several strands with no parent."""

    label: str
    strands: list[TracedStrand]
    radii: list[Radii]  # for each strand


class Tracing(NamedTuple):
    trees: list[TracedTree]
    scale: Scale | None


def parse_number(text: str, what: str) -> float:
    try:
        number = float(text)
    except ValueError:
        hint = " Write decimals with a point." if "," in text else ""
        raise InputError(f"{what} is {text[:40]!r}, which is no number.{hint}") from None
    if not abs(number) < _LARGEST:
        raise InputError(f"{what} is {text[:40]!r}, which is out of range.")
    return number


def parse_positive(text: str, what: str) -> float:
    if (number := parse_number(text, what)) < 1 / _LARGEST:
        raise InputError(f"{what} is {text[:40]!r}, and must be above 0.")
    return number


def is_unit(text: str) -> bool:
    return text.casefold() not in _NO_UNIT
