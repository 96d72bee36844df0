"""`midrib train`, which trains one detector."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.choices import ModelName
from midrib.cli.console import console, format_score, print_table
from midrib.cli.models import options

if TYPE_CHECKING:
    from midrib.formats.stored.model_card import ModelCard


def train(
    gt: options.Gt,
    out: Annotated[Path, typer.Option(file_okay=False, help="The model's folder.")],
    model: Annotated[
        ModelName | None,
        typer.Option(
            case_sensitive=False,
            help="unet reads shapes, and the rest pictures.  "
            "[default: thin for networks and trees; else midrib]",
        ),
    ] = None,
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
        from midrib.cli.gt_targets import print_warnings
        from midrib.cli.models.training_progress import ConsoleProgress
        from midrib.formats.gt.reader import open_gt
        from midrib.formats.stored.model_card import RunSettings, models_for
        from midrib.models.detectors import dataset
        from midrib.models.detectors.runs import train_model

        given = {"minutes": minutes, "epochs": epochs, "size": size, "turn": turn, "seed": seed}
        with open_gt(gt, out) as folder, ConsoleProgress() as progress:
            model = model or models_for(folder.manifest.structure, has_images=True)[0]
            settings = RunSettings.of(model, backbone=backbone, **given)
            samples = dataset.labelled_pictures(folder, model)
            lacks_train = model == "thin" and bool(samples) and "train" not in samples
            print_warnings(folder, by_split=not lacks_train)
            if lacks_train:
                samples = dataset.with_all_but_test_to_train(samples)
                console.print("No item is in the split train, so it trains on all but test.")
            if model == "thin" and (backbone or size):
                console.print("The model thin uses neither --backbone nor --size.")
            subject = dataset.subject_of(folder)
            card = train_model(samples, settings, out, device, progress, subject=subject)
    _print_scores(card)
    typer.echo(f"The model is in {out}")


def _print_scores(card: "ModelCard") -> None:
    if not card.scores:
        console.print("No item is in the split val or test, so it has no score.")
        return
    columns = {"F1": "f1", "AEP": "aep", "Reverse AEP": "aep_reverse"}
    if card.settings.model == "thin":
        columns |= {"F1 within 3 px": "centre_line_f1", "Length error": "length_error"}
    rows = (
        [split, str(score.images), *(format_score(getattr(score, key)) for key in columns.values())]
        for split, score in card.scores.items()
    )
    print_table(["Split", "Images", *columns], rows)
