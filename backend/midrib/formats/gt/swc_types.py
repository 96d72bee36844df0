"""The types of SWC's points, and the strand labels that they stand for."""

from collections.abc import Iterable

UNDEFINED, SOMA, CUSTOM = 0, 1, 5
STANDARD_LABELS = {
    SOMA: "soma",
    2: "axon",
    3: "basal dendrite",
    4: "apical dendrite",
    6: "unspecified neurite",
    7: "glia process",
}
_FREE_TYPES = (CUSTOM, *range(8, 20))  # MorphIO refuses a file with a higher type
# A strand never gets the soma's type, whatever its label.
_TYPES = {label: kind for kind, label in STANDARD_LABELS.items() if kind != SOMA}
_TYPES |= {"": UNDEFINED, "dendrite": 3, "basal": 3, "apical": 4, "neurite": 6, "glia": 7}
_TYPES |= {f"type {kind}": kind for kind in _FREE_TYPES}


def types_of(labels: Iterable[str]) -> dict[str, int]:
    """Labels that SWC does not know get the free types in turn, and then share `CUSTOM`."""
    known = {label: _known_type(label) for label in sorted(labels)}
    free = iter([kind for kind in _FREE_TYPES if kind not in known.values()])
    return {label: next(free, CUSTOM) if kind is None else kind for label, kind in known.items()}


def _known_type(label: str) -> int | None:
    name = label.casefold().replace("_", " ")
    return _TYPES.get(name, _TYPES.get(name.removesuffix("s") or name))
