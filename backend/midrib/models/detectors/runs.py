"""From a GT folder to a model's folder: start or resume, train, score and save."""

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
from midrib.models.detectors.scoring import ProgressCallback, score_pairs
from midrib.models.detectors.training import Trainer, has_bfloat16

HELD_OUT: tuple[Split, ...] = ("val", "test")
# A kill costs a tenth of the time trained, within these seconds.
_SAVING_SHARE, _SAVING_SECONDS = 0.1, (5, 120)
_PICTURES_FOR_A_THRESHOLD = 40


class TrainingCallbacks:
    """Is told how a run goes. Any of its methods may end the run by raising."""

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
    lessons: PicturesBySplit,
    settings: RunSettings,
    folder: Path,
    device: torch.device,
    watcher: TrainingCallbacks,
) -> ModelCard:
    """If the folder has this very model already, it is only scored again where that is due."""
    check_training_size(lessons)
    check_backbone(settings.backbone)
    with ExampleCache() as shelf:
        data = shelf.stock(lessons["train"], settings.size, watcher.on_reading)
        run = TrainingRun(format_version=1, settings=settings, data=data, progress=RunProgress())
        if (folder / CARD).exists():
            card = read_model_card((folder / CARD).read_bytes())
            _check_same(card, run, folder, apart_from=set())
            if card.scored_on == _held_out_digest(lessons):
                return card
            detector = load_detector(folder, device)[0]
            return _save_card(card.model_copy(update=_scoring(detector, lessons, watcher)), folder)
        for split in HELD_OUT:  # so that a damaged file does not show only after hours
            for lesson in lessons.get(split, []):
                lesson.read()
        trainer = _trainer(run, shelf, folder, device)
        watcher.on_start(run)
        _train(trainer, folder / CHECKPOINT, watcher)
    card = ModelCard(
        **dict(run),
        device=_described(device),
        versions={name: version(name) for name in ("midrib", "timm", "torch")},
        **_scoring(Detector(trainer.network, settings, device), lessons, watcher),
    )
    checkpoints.save_tensors(trainer.network.state_dict(), folder / WEIGHTS)
    _save_card(card, folder)
    (folder / CHECKPOINT).unlink(missing_ok=True)
    return card


def _scoring(
    detector: Detector, lessons: PicturesBySplit, watcher: TrainingCallbacks
) -> dict[str, Any]:
    """The fields of a card that follow from the splits val and test."""
    scores = {}
    for split in HELD_OUT:
        if split in lessons:
            scores[split] = score_pictures(detector, lessons[split], watcher.on_scoring)
            watcher.on_scored(split, scores[split])
    sample = lessons["train"][:: -(-len(lessons["train"]) // _PICTURES_FOR_A_THRESHOLD)]
    tuned = scores.get("val") or score_pictures(detector, sample, watcher.on_scoring)
    return {
        "threshold": tuned.threshold or 0.5,
        "scores": {split: SplitScore(**dict(scored)) for split, scored in scores.items()},
        "scored_on": _held_out_digest(lessons),
    }


def _held_out_digest(lessons: PicturesBySplit) -> str:
    digest = hashlib.sha256()
    for split in HELD_OUT:
        for lesson in lessons.get(split, []):
            for part in (split.encode(), lesson.picture.read(), lesson.skeleton.read()):
                digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()


def _save_card(card: ModelCard, folder: Path) -> ModelCard:
    (partial := folder / f"{CARD}.partial").write_text(card.model_dump_json(indent=1), "utf-8")
    partial.replace(folder / CARD)
    return card


def score_pictures(
    detector: Detector, lessons: list[LabelledPicture], report: ProgressCallback
) -> Scores:
    pairs = (own.pair.with_prediction(detector.find(own.read_picture()).png) for own in lessons)
    return score_pairs(pairs, len(lessons), torch.get_num_threads(), report)


def _trainer(run: TrainingRun, shelf: ExampleCache, folder: Path, device: torch.device) -> Trainer:
    if is_resumed := (folder / CHECKPOINT).exists():
        earlier = checkpoints.read_run(folder / CHECKPOINT)
        _check_same(earlier, run, folder, apart_from={"minutes", "epochs"})
        run.progress = earlier.progress
    torch.manual_seed(run.settings.seed)
    trainer = Trainer(
        build_architecture(run.settings, pretrained=not is_resumed), run, shelf, device
    )
    if is_resumed:
        checkpoints.restore(trainer, folder / CHECKPOINT)
    folder.mkdir(parents=True, exist_ok=True)
    return trainer


def _train(trainer: Trainer, checkpoint: Path, watcher: TrainingCallbacks) -> None:
    progress = trainer.run.progress
    saved_at = progress.seconds
    for _ in trainer.steps():
        watcher.on_step(progress)
        wait = np.clip(_SAVING_SHARE * progress.seconds, *_SAVING_SECONDS)
        if progress.seconds > saved_at + wait:
            checkpoints.save_checkpoint(trainer, checkpoint)
            watcher.on_checkpoint(checkpoint)
            saved_at = progress.seconds


def _check_same(earlier: TrainingRun, run: TrainingRun, folder: Path, apart_from: set[str]) -> None:
    had = earlier.settings.model_dump(exclude=apart_from, exclude_none=True)
    others = [f"--{key} {own}" for key, own in had.items() if own != getattr(run.settings, key)]
    if others or earlier.data != run.data:
        how = f"with {' '.join(others)}" if others else "on other data"
        raise InputError(f"{folder} holds a model trained {how}. Choose another, or delete it.")


def _described(device: torch.device) -> str:
    threads = torch.get_num_threads()
    name = f"CPU, {threads} thread{'' if threads == 1 else 's'}"
    if device.type == "cuda":
        name = torch.cuda.get_device_name(device)
    return f"{name}, {'mixed' if has_bfloat16(device) else 'single'} precision"
