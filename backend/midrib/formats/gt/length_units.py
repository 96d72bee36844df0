"""Units of length, in the spellings that people and programs use."""

import unicodedata
from typing import NamedTuple


class LengthUnit(NamedTuple):
    symbol: str
    micrometres: float


MICROMETRE = LengthUnit("um", 1)
INCH = LengthUnit("inch", 25_400)
CENTIMETRE = LengthUnit("cm", 1e4)


def _metric(symbol: str, prefix: str) -> tuple[str, ...]:
    return symbol, *(prefix + word for word in ("meter", "meters", "metre", "metres"))


_SPELLINGS = {
    LengthUnit("pm", 1e-6): _metric("pm", "pico"),
    LengthUnit("Å", 1e-4): ("Å", "angstrom", "angstroms", "ångström", "ångströms"),
    LengthUnit("nm", 1e-3): _metric("nm", "nano"),
    MICROMETRE: (*_metric("um", "micro"), "µm", "micron", "microns"),
    LengthUnit("mm", 1e3): _metric("mm", "milli"),
    CENTIMETRE: _metric("cm", "centi"),
    LengthUnit("dm", 1e5): _metric("dm", "deci"),
    LengthUnit("m", 1e6): _metric("m", ""),
    LengthUnit("km", 1e9): _metric("km", "kilo"),
    INCH: ("inch", "inches", "in"),
    LengthUnit("ft", 304_800): ("ft", "foot", "feet"),
}


def _key(word: str) -> str:
    """The micro sign and the Greek mu have one key, and so have the two forms of Å."""
    return unicodedata.normalize("NFKC", word).strip().casefold()


_UNITS = {_key(word): unit for unit, words in _SPELLINGS.items() for word in words}


def length_unit(word: str) -> LengthUnit | None:
    """Return the unit that a word names. `px` and unknown words name none."""
    return _UNITS.get(_key(word))


def micrometres_per(word: str) -> float | None:
    unit = length_unit(word)
    return unit.micrometres if unit else None
