"""A standard: the level of detail that a dataset's people want, as a rule for choosing tips.

The web process applies it, so this is plain Python.
"""

import math
from collections.abc import Mapping
from itertools import accumulate
from operator import mul
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from midrib.formats.files.documents import parse_json, validated

_Factor = Annotated[float, Field(ge=-1000, le=1000)]


class TargetProfile(BaseModel):
    """All that a standard needs to know about a target."""

    fixed: list[int]  # the tips of AutoSke's simplest rung, which every suggestion has
    tips: list[int]  # the others, in the order that its ladder adds them
    best: int  # how many of those its best rung has
    # For each of `tips`, on the rung that adds it.
    areas: list[int]
    lengths: list[int]
    depths: list[int]  # the squared radius at its fork
    area: int
    diagonal: float
    pixels: int  # of the simplest rung
    weight_scale: float

    def rung(self, added: int) -> list[int]:
        return sorted(self.fixed + self.tips[:added])

    def terms(self) -> tuple[list[float], list[float]]:
        """Return two lists by rung.

        AutoSke's cost J is `first - weight * second`, plus a constant.
        """
        scale = self.weight_scale / self.area
        sizes = accumulate(self.lengths, initial=self.pixels)
        return [*map(math.log, sizes)], [scale * area for area in accumulate(self.areas, initial=0)]

    def added_at(self, weight: float) -> int:
        """Return how many added tips give the lowest cost J. In a tie, the simpler rung wins."""
        costs = [log_size - weight * share for log_size, share in zip(*self.terms(), strict=True)]
        return costs.index(min(costs))

    def features(self) -> list[tuple[float, ...]]:
        """A row for each of `tips`, in the order of `TipModel`'s fields."""
        size, log = math.sqrt(self.area), math.log
        return [
            (
                1,
                log((area + 1) / self.area),
                log((length + 1) / size),
                log(math.sqrt(depth + 1) / size),
                log((rank + 1) / (self.best + 1)),
                log(len(self.fixed) + rank + 1),
                log(self.diagonal / size),
                log(size),
            )
            for rank, (area, length, depth) in enumerate(
                zip(self.areas, self.lengths, self.depths, strict=True)
            )
        ]


class TipModel(BaseModel):
    """A linear model. A tip is kept if its features, weighted by these factors, sum to over 0."""

    bias: _Factor
    area: _Factor
    length: _Factor
    radius: _Factor
    place_past_best: _Factor
    place: _Factor
    elongation: _Factor
    size: _Factor

    def scores(self, profile: TargetProfile) -> list[float]:
        """For each of the profile's `tips`, the log-odds that people keep it."""
        factors = list(self.model_dump().values())
        return [sum(map(mul, factors, row)) for row in profile.features()]


class Standard(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format_version: Literal[1]
    weight: float = Field(
        gt=0, le=10**6, description="AutoSke's weight, in place of its default of 9."
    )
    tip_model: TipModel | None = Field(
        default=None, description="If given, it chooses the tips in place of `weight`."
    )

    def choose(self, profile: TargetProfile) -> list[int]:
        if self.tip_model is None:
            return profile.rung(profile.added_at(self.weight))
        scores = self.tip_model.scores(profile)
        kept = [tip for tip, score in zip(profile.tips, scores, strict=True) if score > 0]
        return sorted(profile.fixed + kept)


def read_standard(stored: bytes | Mapping[str, Any]) -> Standard:
    """Read a standard that any version has stored, from a file or from the database."""
    document = parse_json(stored) if isinstance(stored, bytes) else stored
    return validated(Standard, document, "as a standard")
