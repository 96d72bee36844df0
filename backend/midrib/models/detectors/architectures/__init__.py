"""One file for each network."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from midrib.choices import ModelName

if TYPE_CHECKING:
    from midrib.models.detectors.architectures.base import Architecture


def network_class(model: ModelName) -> "type[Architecture]":
    found: type[Architecture] = resolve_name(f"{__name__}.{model}:ARCHITECTURE")
    return found
