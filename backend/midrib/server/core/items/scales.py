"""Applies the rule for an item's scale to stored rows."""

from typing import Any, Protocol

from midrib.formats.gt.scale import ChosenScale, Scale, choose_scale, parse_scale
from midrib.formats.stored.calibration import Calibration


class HasScale(Protocol):
    """An item or a dataset, with the size that a person set for it."""

    @property
    def pixel_size(self) -> float | None: ...
    @property
    def pixel_height(self) -> float | None: ...
    @property
    def unit(self) -> str: ...


class HasScales(HasScale, Protocol):
    @property
    def stated_scale(self) -> dict[str, Any] | None: ...


def given_scale(row: HasScale) -> Scale | None:
    return parse_scale(row.pixel_size, row.unit, row.pixel_height) if row.pixel_size else None


def stated_calibration(item: HasScales) -> Calibration | None:
    return Calibration.model_validate(item.stated_scale) if item.stated_scale else None


def scale_of(item: HasScales, dataset: HasScale) -> ChosenScale:
    stated = stated_calibration(item)
    return choose_scale(given_scale(item), given_scale(dataset), stated.scale if stated else None)
