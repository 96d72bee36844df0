"""Draws each step's views for the models that see a whole picture, scaled down."""

from functools import lru_cache

import numpy as np

from midrib.formats.stored.model_card import MODELS, TrainingRun
from midrib.models.detectors.architectures.backbone import MAX_STRIDE
from midrib.models.detectors.architectures.base import Architecture
from midrib.models.detectors.augmentation import random_view
from midrib.models.detectors.dataset import ExampleCache
from midrib.models.detectors.training_example import TrainingExample

_BATCH = 4


class ScaledViews:
    def __init__(
        self, examples: ExampleCache, run: TrainingRun, architecture: Architecture
    ) -> None:
        assert run.settings.size
        self._examples, self._settings, self._count = examples, run.settings, run.data.pictures
        cells = round(architecture.VIEW * run.settings.size / MAX_STRIDE)
        self._side = max(cells * MAX_STRIDE, architecture.backbone.least_side)
        self.steps_per_epoch = self._count / _BATCH

    def views(self, step: int) -> list[TrainingExample]:
        settings = self._settings
        random = np.random.default_rng([settings.seed, step, 1])
        recolour = MODELS[settings.model].reads == "image"
        views = []
        for seen in range(step * _BATCH, (step + 1) * _BATCH):
            epoch, position = divmod(seen, self._count)
            example = self._examples[_order(settings.seed, epoch, self._count)[position]]
            views.append(random_view(example, self._side, settings.turn, random, recolour=recolour))
        return views


@lru_cache(2)
def _order(seed: int, epoch: int, count: int) -> list[int]:
    return np.random.default_rng([seed, epoch]).permutation(count).tolist()
