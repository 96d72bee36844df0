"""`midrib train`."""

from pathlib import Path
from typing import Annotated

import typer

from midrib.choices import Model
from midrib.cli import detectors
from midrib.cli.console import console, figure, print_table


def train(
    gt: detectors.Gt,
    out: Annotated[Path, typer.Option(file_okay=False, help="The model's folder.")],
    model: Annotated[
        Model, typer.Option(case_sensitive=False, help="unet reads shapes, and the rest pictures.")
    ] = "midrib",
    backbone: detectors.Backbone = None,
    minutes: detectors.Minutes = None,
    epochs: detectors.Epochs = None,
    size: detectors.Size = None,
    turn: detectors.Turn = None,
    seed: detectors.Seed = 0,
) -> None:
    """Train a detector on a GT's train split, and score it on the others. Run again, it resumes."""
    detectors.check_budget(minutes, epochs)
    with detectors.on_a_device() as device:
        from midrib.cli.targets import reading_gt
        from midrib.cli.watching import ConsoleWatcher
        from midrib.detectors.lessons import lessons_in
        from midrib.detectors.runs import train_model
        from midrib.formats.model_card import RunSettings

        settings = RunSettings.of(
            model,
            backbone=backbone,
            minutes=minutes,
            epochs=epochs,
            size=size,
            turn=turn,
            seed=seed,
        )
        with reading_gt(gt, out, by_split=True) as folder, ConsoleWatcher() as watcher:
            card = train_model(lessons_in(folder, model), settings, out, device, watcher)
    if card.scores:
        rows = (
            [split, str(own.images), *map(figure, (own.f1, own.aep, own.aep_reverse))]
            for split, own in card.scores.items()
        )
        print_table(["Split", "Images", "F1", "AEP", "Reverse AEP"], rows)
    else:
        console.print("No item is in the split val or test, so it has no score.")
    typer.echo(f"The model is in {out}")
