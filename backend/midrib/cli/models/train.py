"""`midrib train`, which trains one detector."""

from pathlib import Path
from typing import Annotated

import typer

from midrib.choices import ModelName
from midrib.cli.console import console, format_score, print_table
from midrib.cli.models import options


def train(
    gt: options.Gt,
    out: Annotated[Path, typer.Option(file_okay=False, help="The model's folder.")],
    model: Annotated[
        ModelName,
        typer.Option(case_sensitive=False, help="unet reads shapes, and the rest pictures."),
    ] = "midrib",
    backbone: options.BackboneOption = None,
    minutes: options.Minutes = None,
    epochs: options.Epochs = None,
    size: options.SizeOption = None,
    turn: options.Turn = None,
    seed: options.Seed = 0,
) -> None:
    """Train a detector on a GT's train split, and score it on the others. Run again, it resumes."""
    options.check_budget(minutes, epochs)
    with options.using_device() as device:
        from midrib.cli.gt_targets import open_gt_with_warnings
        from midrib.cli.models.training_progress import ConsoleProgress
        from midrib.formats.stored.model_card import RunSettings
        from midrib.models.detectors.dataset import labelled_pictures
        from midrib.models.detectors.runs import train_model

        settings = RunSettings.of(
            model,
            backbone=backbone,
            minutes=minutes,
            epochs=epochs,
            size=size,
            turn=turn,
            seed=seed,
        )
        with open_gt_with_warnings(gt, out, by_split=True) as folder, ConsoleProgress() as progress:
            card = train_model(labelled_pictures(folder, model), settings, out, device, progress)
    if card.scores:
        rows = (
            [split, str(score.images), *map(format_score, (score.f1, score.aep, score.aep_reverse))]
            for split, score in card.scores.items()
        )
        print_table(["Split", "Images", "F1", "AEP", "Reverse AEP"], rows)
    else:
        console.print("No item is in the split val or test, so it has no score.")
    typer.echo(f"The model is in {out}")
