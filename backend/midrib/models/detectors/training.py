"""The training loop, which all architectures share."""

import math
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from midrib.errors import ModelError
from midrib.formats.stored.model_card import LossPoint, TrainingRun
from midrib.models.detectors.architectures.base import Trainable
from midrib.skeleton.arrays import Bytes

_WARM_UP = 0.03  # of the budget
_MAX_GRADIENT_NORM = 2.0
_LOSS_POINTS = 100


class View(Protocol):
    """A part of a picture. Only the model's loss knows what else it has."""

    @property
    def picture(self) -> Bytes: ...


class ViewSource(Protocol):
    steps_per_epoch: float

    def views(self, step: int) -> Sequence[View]: ...


class Trainer:
    """Each step depends only on the seed and its number, so resuming changes nothing."""

    def __init__(
        self, architecture: Trainable, run: TrainingRun, source: ViewSource, device: torch.device
    ) -> None:
        self.architecture = architecture.to(device).to(memory_format=torch.channels_last)
        self.run, self._source, self._device = run, source, device
        groups, self._rate_shares = zip(*architecture.parameter_groups(), strict=True)
        self.optimizer = torch.optim.AdamW(
            [{"params": group} for group in groups], weight_decay=architecture.DECAY, fused=True
        )

    def steps(self) -> Iterator[None]:
        """Yields after each step until the budget is spent. Time between steps is not counted."""
        progress, recent = self.run.progress, []
        self.architecture.train()
        with ThreadPoolExecutor(1) as loader:
            next_views = loader.submit(self._source.views, progress.steps)
            while self._share() < 1:
                start, views = time.monotonic(), next_views.result()
                next_views = loader.submit(self._source.views, progress.steps + 1)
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
            return min(progress.steps / (settings.epochs * self._source.steps_per_epoch), 1)
        assert settings.minutes
        return min(progress.seconds / 60 / settings.minutes, 1)

    def _step(self, views: Sequence[View]) -> float:
        share = self._share()
        rate = self.architecture.RATE * min(0.1 + share / _WARM_UP, 1, 1.5 * (1 - share))
        for group, part in zip(self.optimizer.param_groups, self._rate_shares, strict=True):
            group["lr"] = rate * part
        pictures = as_batch([view.picture for view in views], self._device)
        with mixed_precision(self._device):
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


def as_batch(pictures: list[Bytes], device: torch.device) -> Tensor:
    return torch.from_numpy(np.stack(pictures)).to(device).permute(0, 3, 1, 2).float()


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, has_bfloat16(device))


def has_bfloat16(device: torch.device) -> bool:
    """Tells whether the hardware has it. Emulated bfloat16 is slower than single precision."""
    if device.type == "cuda":
        return bool(torch.cuda.get_device_capability(device) >= (8, 0))
    return bool(torch.cpu._is_avx512_bf16_supported())
