"""The training loop, which all architectures share."""

import math
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from midrib.errors import ModelError
from midrib.formats.stored.model_card import MODELS, LossPoint, TrainingRun
from midrib.models.detectors.architectures.backbone import MAX_STRIDE
from midrib.models.detectors.architectures.base import Architecture
from midrib.models.detectors.augmentation import random_view
from midrib.models.detectors.dataset import ExampleCache
from midrib.models.detectors.training_example import TrainingExample

BATCH = 4
_DECAY = 1e-4
_WARM_UP = 0.03  # of the budget
_MAX_GRADIENT_NORM = 2.0
_LOSS_POINTS = 100


class Trainer:
    """Each step depends only on the seed and its number, so resuming changes nothing."""

    def __init__(
        self,
        architecture: Architecture,
        run: TrainingRun,
        examples: ExampleCache,
        device: torch.device,
    ) -> None:
        self.architecture, self.run = (
            architecture.to(device).to(memory_format=torch.channels_last),
            run,
        )
        self._examples, self._device = examples, device
        in_backbone = set(architecture.backbone.parameters())
        head_parameters = [
            values for values in architecture.parameters() if values not in in_backbone
        ]
        groups = [{"params": head_parameters}, {"params": list(architecture.backbone.parameters())}]
        self.optimizer = torch.optim.AdamW(groups, weight_decay=_DECAY, fused=True)

    def steps(self) -> Iterator[None]:
        """Yields after each step until the budget is spent. Time between steps is not counted."""
        progress, recent = self.run.progress, []
        self.architecture.train()
        with ThreadPoolExecutor(1) as loader:
            next_views = loader.submit(self._views, progress.steps)
            while self._share() < 1:
                start, views = time.monotonic(), next_views.result()
                next_views = loader.submit(self._views, progress.steps + 1)
                recent.append(self._step(views))
                progress.steps += 1
                progress.seconds += time.monotonic() - start
                progress.share = self._share()
                last = progress.losses[-1].share if progress.losses else -1
                if int(progress.share * _LOSS_POINTS) > int(last * _LOSS_POINTS):
                    progress.losses.append(LossPoint(share=progress.share, loss=fmean(recent)))
                    recent = []
                yield

    def _share(self) -> float:
        settings, progress = self.run.settings, self.run.progress
        if settings.epochs:
            return min(progress.steps * BATCH / (settings.epochs * self.run.data.pictures), 1)
        assert settings.minutes
        return min(progress.seconds / 60 / settings.minutes, 1)

    def _views(self, step: int) -> list[TrainingExample]:
        settings = self.run.settings
        cells = round(self.architecture.VIEW * settings.size / MAX_STRIDE)
        side = max(cells * MAX_STRIDE, self.architecture.backbone.least_side)
        random = np.random.default_rng([settings.seed, step, 1])
        recolour = MODELS[settings.model].reads == "image"
        views = []
        for seen in range(step * BATCH, (step + 1) * BATCH):
            epoch, position = divmod(seen, self.run.data.pictures)
            example = self._examples[_order(settings.seed, epoch, self.run.data.pictures)[position]]
            views.append(random_view(example, side, settings.turn, random, recolour=recolour))
        return views

    def _step(self, views: list[TrainingExample]) -> float:
        share = self._share()
        rate = self.architecture.RATE * min(0.1 + share / _WARM_UP, 1, 1.5 * (1 - share))
        parts = 1, self.architecture.backbone.rate_share
        for group, part in zip(self.optimizer.param_groups, parts, strict=True):
            group["lr"] = rate * part
        pictures = as_batch([view.picture for view in views], self._device)
        with torch.autocast(self._device.type, torch.bfloat16, has_bfloat16(self._device)):
            outputs = self.architecture(pictures)
        loss = self.architecture.loss([output.float() for output in outputs], views)
        if not math.isfinite(value := loss.item()):
            raise ModelError("The loss is no longer a number. Try another seed or backbone.")
        self.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(
            self.architecture.parameters(), _MAX_GRADIENT_NORM, foreach=True
        )
        self.optimizer.step()
        return value


def as_batch(pictures: list[np.typing.NDArray[np.uint8]], device: torch.device) -> Tensor:
    return torch.from_numpy(np.stack(pictures)).to(device).permute(0, 3, 1, 2).float()


def has_bfloat16(device: torch.device) -> bool:
    """Tells whether the hardware has it. Emulated bfloat16 is slower than single precision."""
    if device.type == "cuda":
        return bool(torch.cuda.get_device_capability(device) >= (8, 0))
    return bool(torch.cpu._is_avx512_bf16_supported())


@lru_cache(2)
def _order(seed: int, epoch: int, count: int) -> list[int]:
    return np.random.default_rng([seed, epoch]).permutation(count).tolist()
