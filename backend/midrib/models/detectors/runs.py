"""Makes a model's folder from a GT folder: starts or resumes, trains, scores and saves."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch

from midrib.choices import Split
from midrib.errors import InputError
from midrib.evaluation.detection.results import Scores
from midrib.formats.stored.model_card import (
    CARD,
    CHECKPOINT,
    WEIGHTS,
    ModelCard,
    RunProgress,
    RunSettings,
    SplitScore,
    TrainingRun,
    read_model_card,
)
from midrib.models.detectors import checkpoints
from midrib.models.detectors.architectures.backbone import check_backbone
from midrib.models.detectors.dataset import (
    ExampleCache,
    LabelledPicture,
    PicturesBySplit,
    check_training_size,
)
from midrib.models.detectors.detector import Detector, build_architecture, load_detector
from midrib.models.detectors.scoring import ReportProgress, score_pairs
from midrib.models.detectors.training import Trainer, has_bfloat16

HELD_OUT: tuple[Split, ...] = ("val", "test")
# A checkpoint is saved after each further tenth of the time trained, within these limits in
# seconds.
_SAVING_SHARE, _SAVING_SECONDS = 0.1, (5, 120)
_PICTURES_FOR_A_THRESHOLD = 40


class TrainingCallbacks:
    """Receives the progress of a run. Any of its methods may end the run by raising."""

    def on_reading(self, done: int, total: int) -> None:
        pass

    def on_start(self, run: TrainingRun) -> None:
        pass

    def on_step(self, progress: RunProgress) -> None:
        pass

    def on_checkpoint(self, checkpoint: Path) -> None:
        pass

    def on_scoring(self, done: int, total: int) -> None:
        pass

    def on_scored(self, split: Split, scores: Scores) -> None:
        pass


def train_model(
    samples: PicturesBySplit,
    settings: RunSettings,
    folder: Path,
    device: torch.device,
    callbacks: TrainingCallbacks,
) -> ModelCard:
    """Trains a model. One that the folder has already is only rescored, if val or test changed."""
    check_training_size(samples)
    check_backbone(settings.backbone)
    with ExampleCache() as examples:
        data = examples.fill(samples["train"], settings.size, callbacks.on_reading)
        run = TrainingRun(format_version=1, settings=settings, data=data, progress=RunProgress())
        if (folder / CARD).exists():
            card = read_model_card((folder / CARD).read_bytes())
            _check_same(card, run, folder, ignored=set())
            if card.scored_on == _held_out_digest(samples):
                return card
            detector = load_detector(folder, device)[0]
            return _save_card(
                card.model_copy(update=_score_fields(detector, samples, callbacks)), folder
            )
        for split in HELD_OUT:  # Find a damaged file now, and not after hours of training.
            for sample in samples.get(split, []):
                sample.read()
        trainer = _trainer(run, examples, folder, device)
        callbacks.on_start(run)
        _train(trainer, folder / CHECKPOINT, callbacks)
    card = ModelCard(
        **dict(run),
        device=_describe_device(device),
        versions={name: version(name) for name in ("midrib", "timm", "torch")},
        **_score_fields(Detector(trainer.architecture, settings, device), samples, callbacks),
    )
    checkpoints.save_tensors(trainer.architecture.state_dict(), folder / WEIGHTS)
    _save_card(card, folder)
    (folder / CHECKPOINT).unlink(missing_ok=True)
    return card


def _score_fields(
    detector: Detector, samples: PicturesBySplit, callbacks: TrainingCallbacks
) -> dict[str, Any]:
    """Returns the fields of a card that depend on the splits val and test."""
    scores = {}
    for split in HELD_OUT:
        if split in samples:
            scores[split] = score_pictures(detector, samples[split], callbacks.on_scoring)
            callbacks.on_scored(split, scores[split])
    sample = samples["train"][:: -(-len(samples["train"]) // _PICTURES_FOR_A_THRESHOLD)]
    tuned = scores.get("val") or score_pictures(detector, sample, callbacks.on_scoring)
    return {
        "threshold": tuned.threshold or 0.5,
        "scores": {split: SplitScore(**dict(scored)) for split, scored in scores.items()},
        "scored_on": _held_out_digest(samples),
    }


def _held_out_digest(samples: PicturesBySplit) -> str:
    digest = hashlib.sha256()
    for split in HELD_OUT:
        for sample in samples.get(split, []):
            for part in (split.encode(), sample.picture.read(), sample.skeleton.read()):
                digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()


def _save_card(card: ModelCard, folder: Path) -> ModelCard:
    (partial := folder / f"{CARD}.partial").write_text(card.model_dump_json(indent=1), "utf-8")
    partial.replace(folder / CARD)
    return card


def score_pictures(
    detector: Detector, samples: list[LabelledPicture], report: ReportProgress
) -> Scores:
    pairs = (
        sample.pair.with_prediction(detector.detect(sample.read_picture()).png)
        for sample in samples
    )
    return score_pairs(pairs, len(samples), torch.get_num_threads(), report)


def _trainer(
    run: TrainingRun, examples: ExampleCache, folder: Path, device: torch.device
) -> Trainer:
    if is_resumed := (folder / CHECKPOINT).exists():
        earlier = checkpoints.read_run(folder / CHECKPOINT)
        _check_same(earlier, run, folder, ignored={"minutes", "epochs"})
        run.progress = earlier.progress
    torch.manual_seed(run.settings.seed)
    trainer = Trainer(
        build_architecture(run.settings, pretrained=not is_resumed), run, examples, device
    )
    if is_resumed:
        checkpoints.restore(trainer, folder / CHECKPOINT)
    folder.mkdir(parents=True, exist_ok=True)
    return trainer


def _train(trainer: Trainer, checkpoint: Path, callbacks: TrainingCallbacks) -> None:
    progress = trainer.run.progress
    saved_at = progress.seconds
    for _ in trainer.steps():
        callbacks.on_step(progress)
        wait = np.clip(_SAVING_SHARE * progress.seconds, *_SAVING_SECONDS)
        if progress.seconds > saved_at + wait:
            checkpoints.save_checkpoint(trainer, checkpoint)
            callbacks.on_checkpoint(checkpoint)
            saved_at = progress.seconds


def _check_same(earlier: TrainingRun, run: TrainingRun, folder: Path, ignored: set[str]) -> None:
    earlier_settings = earlier.settings.model_dump(exclude=ignored, exclude_none=True)
    others = [
        f"--{key} {value}"
        for key, value in earlier_settings.items()
        if value != getattr(run.settings, key)
    ]
    if others or earlier.data != run.data:
        how = f"with {' '.join(others)}" if others else "on other data"
        raise InputError(f"{folder} holds a model trained {how}. Choose another, or delete it.")


def _describe_device(device: torch.device) -> str:
    threads = torch.get_num_threads()
    name = f"CPU, {threads} thread{'' if threads == 1 else 's'}"
    if device.type == "cuda":
        name = torch.cuda.get_device_name(device)
    return f"{name}, {'mixed' if has_bfloat16(device) else 'single'} precision"
