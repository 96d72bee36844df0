"""Makes a model's folder from a GT folder: starts or resumes, trains, scores and saves."""

import hashlib
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch

from midrib.choices import Split
from midrib.errors import InputError
from midrib.evaluation.detection.centre_lines import LineScore, pooled, score_lines
from midrib.evaluation.detection.results import Scores
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.files.pictures import encode_mask
from midrib.formats.predictions.skeleton_maps import MapPair
from midrib.formats.stored.model_card import (
    CARD,
    CHECKPOINT,
    WEIGHTS,
    ModelCard,
    RunProgress,
    RunSettings,
    SplitScore,
    TrainingRun,
    TrainingSubject,
    read_model_card,
)
from midrib.models.detectors import checkpoints
from midrib.models.detectors.architectures.backbone import check_backbone
from midrib.models.detectors.architectures.base import Architecture
from midrib.models.detectors.architectures.thin import Thin
from midrib.models.detectors.dataset import (
    ExampleCache,
    LabelledPicture,
    PicturesBySplit,
    check_training_size,
)
from midrib.models.detectors.detector import (
    Detector,
    build_architecture,
    load_architecture,
    load_detector,
)
from midrib.models.detectors.scoring import ReportProgress, score_pairs
from midrib.models.detectors.thin.masked_picture import MaskedPicture
from midrib.models.detectors.thin.masks import THRESHOLD, shape_of
from midrib.models.detectors.thin.patches import PatchSource
from midrib.models.detectors.training import Trainer, has_bfloat16
from midrib.models.detectors.views import ScaledViews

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
    *,
    subject: TrainingSubject,
) -> ModelCard:
    """Trains a model. One that the folder has already is only rescored, if val or test changed."""
    check_training_size(samples, settings.model)
    if settings.model == "thin":
        readers = [sample.read_masked for sample in samples["train"]]
        held_out: PicturesBySplit = {
            split: samples[split] for split in HELD_OUT if split in samples
        }
        return train_thin(
            readers, settings, folder, device, callbacks, subject=subject, held_out=held_out
        )
    assert settings.backbone
    assert settings.size
    check_backbone(settings.backbone)
    with ExampleCache() as examples:
        data = examples.fill(samples["train"], settings.size, callbacks.on_reading)
        run = TrainingRun(format_version=2, settings=settings, data=data, progress=RunProgress())

        def new_trainer(*, is_resumed: bool) -> Trainer:
            architecture = build_architecture(settings, pretrained=not is_resumed)
            assert isinstance(architecture, Architecture)
            return Trainer(architecture, run, ScaledViews(examples, run, architecture), device)

        return _complete(run, new_trainer, samples, subject, folder, device, callbacks)


def train_thin(
    readers: Sequence[Callable[[], MaskedPicture]],
    settings: RunSettings,
    folder: Path,
    device: torch.device,
    callbacks: TrainingCallbacks,
    *,
    subject: TrainingSubject,
    start: Path | None = None,
    held_out: PicturesBySplit | None = None,
) -> ModelCard:
    """Trains `thin` on pictures from anywhere, from scratch or from the model at `start`."""
    with PatchSource(settings) as patches:
        data = patches.fill(readers, callbacks.on_reading)
        run = TrainingRun(format_version=2, settings=settings, data=data, progress=RunProgress())

        def new_trainer(*, is_resumed: bool) -> Trainer:
            architecture = load_architecture(start)[0] if start and not is_resumed else Thin()
            if not isinstance(architecture, Thin):
                raise InputError("The model thin can only start from another model thin.")
            return Trainer(architecture, run, patches, device)

        return _complete(run, new_trainer, held_out or {}, subject, folder, device, callbacks)


def _complete(
    run: TrainingRun,
    new_trainer: Callable[..., Trainer],
    samples: PicturesBySplit,
    subject: TrainingSubject,
    folder: Path,
    device: torch.device,
    callbacks: TrainingCallbacks,
) -> ModelCard:
    """Does whatever the folder lacks of training, scoring and saving."""
    if (folder / CARD).exists():
        card = read_model_card((folder / CARD).read_bytes())
        _check_same(card, run, folder, ignored=set())
        changes: dict[str, Any] = {}
        if card.subject != subject:
            changes |= {"format_version": run.format_version, "subject": subject}
        if card.scored_on != _held_out_digest(samples):
            changes |= _score_fields(load_detector(folder, device)[0], samples, callbacks)
        return _save_card(card.model_copy(update=changes), folder) if changes else card
    for split in HELD_OUT:  # Find a damaged file now, and not after hours of training.
        for sample in samples.get(split, []):
            sample.read_masked()
    trainer = _resumed(run, new_trainer, folder)
    callbacks.on_start(run)
    _train(trainer, folder / CHECKPOINT, callbacks)
    detector = Detector(trainer.architecture, run.settings, device)
    card = card_of(run, subject, device, **_score_fields(detector, samples, callbacks))
    checkpoints.save_tensors(trainer.architecture.state_dict(), folder / WEIGHTS)
    _save_card(card, folder)
    (folder / CHECKPOINT).unlink(missing_ok=True)
    return card


def card_of(
    run: TrainingRun, subject: TrainingSubject, device: torch.device, **scored: Any
) -> ModelCard:
    return ModelCard(
        **dict(run),
        subject=subject,
        device=_describe_device(device),
        versions={name: version(name) for name in ("midrib", "timm", "torch")},
        **scored,
    )


def _score_fields(
    detector: Detector, samples: PicturesBySplit, callbacks: TrainingCallbacks
) -> dict[str, Any]:
    """Returns the fields of a card that depend on the splits val and test."""
    scores, threshold = {}, None
    for split in (split for split in HELD_OUT if split in samples):
        scored, of_lines = score_pictures(detector, samples[split], callbacks.on_scoring)
        callbacks.on_scored(split, scored)
        scores[split] = SplitScore(
            **dict(scored),
            centre_line_f1=of_lines and of_lines.f1,
            length_error=of_lines and of_lines.length_error,
        )
        if split == "val":
            threshold = scored.threshold or 0.5
    if detector.finds_strands:
        threshold = THRESHOLD
    elif threshold is None:
        some = samples["train"][:: -(-len(samples["train"]) // _PICTURES_FOR_A_THRESHOLD)]
        threshold = score_pictures(detector, some, callbacks.on_scoring)[0].threshold or 0.5
    return {"threshold": threshold, "scores": scores, "scored_on": _held_out_digest(samples)}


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
) -> tuple[Scores, LineScore | None]:
    """A detector that finds shapes is scored by their centre lines, in both ways."""
    of_lines = list[LineScore]()

    def predicted(sample: LabelledPicture) -> MapPair:
        if not detector.finds_strands:
            return sample.pair.with_prediction(detector.detect(sample.read_picture()).png)
        _, picture, shape, ignored = sample.read_masked()
        lines = thin(shape_of(detector.detect(picture).soft, THRESHOLD))
        of_lines.append(score_lines(lines, thin(shape), ignored))
        return sample.pair.with_prediction(encode_mask(lines))

    scores = score_pairs(map(predicted, samples), len(samples), torch.get_num_threads(), report)
    return scores, pooled(of_lines) if of_lines else None


def _resumed(run: TrainingRun, new_trainer: Callable[..., Trainer], folder: Path) -> Trainer:
    """Returns a trainer that continues from the folder's checkpoint, if it has one."""
    if is_resumed := (folder / CHECKPOINT).exists():
        earlier = checkpoints.read_run(folder / CHECKPOINT)
        _check_same(earlier, run, folder, ignored={"minutes", "epochs"})
        run.progress = earlier.progress
    torch.manual_seed(run.settings.seed)
    trainer = new_trainer(is_resumed=is_resumed)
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
    if others or earlier.data.sha256 != run.data.sha256:
        how = f"with {' '.join(others)}" if others else "on other data"
        raise InputError(f"{folder} holds a model trained {how}. Choose another, or delete it.")


def _describe_device(device: torch.device) -> str:
    threads = torch.get_num_threads()
    name = f"CPU, {threads} thread{'' if threads == 1 else 's'}"
    if device.type == "cuda":
        name = torch.cuda.get_device_name(device)
    return f"{name}, {'mixed' if has_bfloat16(device) else 'single'} precision"
