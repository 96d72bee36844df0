"""`midrib benchmark`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.choices import ModelName, Split
from midrib.cli.console import console, print_refusals, print_table, stop
from midrib.cli.models import options
from midrib.errors import InputError, ModelError

if TYPE_CHECKING:
    import torch

    from midrib.evaluation.detection.leaderboard import BenchmarkResult
    from midrib.formats.stored.model_card import RunSettings
    from midrib.models.detectors.dataset import LabelledPicture, PicturesBySplit
    from midrib.skeleton.arrays import Bytes

_EXAMPLES = 6


def benchmark(
    gt: options.Gt,
    out: Annotated[Path, typer.Option(file_okay=False, help="For the tables and the models.")],
    models: Annotated[
        str,
        typer.Option(
            help="Such as midrib,hed.  [default: all that read pictures; unet if there are none]"
        ),
    ] = "",
    backbone: options.BackboneOption = None,
    minutes: options.Minutes = None,
    epochs: options.Epochs = None,
    size: options.SizeOption = None,
    turn: options.Turn = None,
    seed: options.Seed = 0,
) -> None:
    """Train and score detectors on one GT, each with the same budget. Run again, it resumes."""
    options.check_budget(minutes, epochs)
    outcomes, maps, refusals = [], {}, []
    with options.using_device() as device:
        from midrib.cli.gt_targets import open_gt_with_warnings
        from midrib.evaluation.detection.leaderboard import COLUMNS
        from midrib.formats.stored.model_card import RunSettings, scored_split
        from midrib.models.detectors.dataset import check_training_size, labelled_pictures
        from midrib.models.devices import explaining_out_of_memory

        given = {"minutes": minutes, "epochs": epochs, "size": size, "turn": turn, "seed": seed}
        with open_gt_with_warnings(gt, out, by_split=True) as folder:
            plan = [
                (
                    RunSettings.of(model, backbone=backbone, **given),
                    labelled_pictures(folder, model),
                )
                for model in _chosen(models, has_images="image" in folder.manifest.include)
            ]
            check_training_size(first := plan[0][1])
            if (split := scored_split(first)) is None:
                raise InputError("No item is in the split val or test. Put some there to score on.")
            for settings, lessons in plan:
                try:
                    with explaining_out_of_memory("Choose a smaller --backbone or --size."):
                        outcome, shown = _run(settings, lessons, split, out, device)
                    outcomes.append(outcome)
                    maps[outcome.title] = shown
                except ModelError as error:
                    refusals.append((settings.model, str(error)))
            if outcomes:
                _write(outcomes, maps, first, split, out)
                print_table(COLUMNS, (own.cells for own in outcomes))
                typer.echo(f"The tables, curves, examples and models are in {out}")
    raise typer.Exit(print_refusals(refusals))


def _chosen(names: str, *, has_images: bool) -> list[ModelName]:
    from midrib.formats.stored.model_card import MODELS

    known: dict[str, ModelName] = {model: model for model in MODELS}
    asked = dict.fromkeys(filter(None, (own.strip().lower() for own in names.split(","))))
    if unknown := [name for name in asked if name not in known]:
        stop(f"There is no model {unknown[0]!r}. The models are {', '.join(known)}.")
    reads = "image" if has_images else "shape"
    return [known[own] for own in asked] or [own for own in MODELS if MODELS[own].reads == reads]


def _run(
    settings: "RunSettings",
    lessons: "PicturesBySplit",
    split: Split,
    out: Path,
    device: "torch.device",
) -> tuple["BenchmarkResult", list["Bytes"]]:
    from midrib.cli.models.training_progress import ConsoleProgress
    from midrib.models.detectors.benchmarking import benchmark_model
    from midrib.models.detectors.detector import load_detector
    from midrib.models.detectors.runs import train_model

    folder = out / "models" / settings.model
    with ConsoleProgress() as watcher:
        train_model(lessons, settings, folder, device, watcher)
        detector, card = load_detector(folder, device)
        outcome = benchmark_model(detector, card, lessons[split], watcher.on_scoring)
    console.print(f"{outcome.title} scores F1 {outcome.scores.f1 or 0:.3f} on {split}.")
    return outcome, [detector.find(own.read_picture()).soft for own in _spread(lessons[split])]


def _write(
    outcomes: list["BenchmarkResult"],
    maps: dict[str, list["Bytes"]],
    lessons: "PicturesBySplit",
    split: Split,
    out: Path,
) -> None:
    import numpy as np

    from midrib.evaluation import plots
    from midrib.evaluation.detection import leaderboard

    caption = (
        f"Trained on {len(lessons['train'])} pictures, and scored on {len(lessons[split])} of the "
        f"split {split}. The last three columns are F1 on pictures that are turned by 45 degrees, "
        "scaled by 0.6, and upside down."
    )
    (out / "table.csv").write_text(leaderboard.as_csv(outcomes), "utf-8")
    (out / "table.md").write_text(leaderboard.as_markdown(outcomes, caption), "utf-8")
    (out / "table.tex").write_text(leaderboard.as_latex(outcomes, caption), "utf-8")
    ranked = sorted(outcomes, key=lambda own: -(own.scores.f1 or 0))
    curves = {own.title: own.scores.curve for own in ranked if own.scores.curve}
    plots.draw_curves(curves).savefig(out / "curves.png")
    shown = _spread(lessons[split])
    truths = [own.pair.read_truths([])[0].astype(np.uint8) for own in shown]
    names, photographs = [own.name for own in shown], [own.read_picture() for own in shown]
    plots.draw_examples(names, photographs, {"GT": truths, **maps}).savefig(out / "examples.png")


def _spread(lessons: list["LabelledPicture"]) -> list["LabelledPicture"]:
    return lessons[:: max(len(lessons) // _EXAMPLES, 1)][:_EXAMPLES]
