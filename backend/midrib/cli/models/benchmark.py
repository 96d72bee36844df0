"""`midrib benchmark`, which trains and scores several detectors on one GT."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.choices import ModelName, Split, Structure
from midrib.cli.console import console, print_refusals, print_table, stop
from midrib.cli.models import options
from midrib.errors import InputError, ModelError

if TYPE_CHECKING:
    import torch

    from midrib.evaluation.detection.leaderboard import BenchmarkResult
    from midrib.formats.stored.model_card import RunSettings, TrainingSubject
    from midrib.models.detectors.dataset import LabelledPicture, PicturesBySplit
    from midrib.skeleton.arrays import Bytes

_EXAMPLE_ROWS = 6


def benchmark(
    gt: options.Gt,
    out: Annotated[
        Path, typer.Option(file_okay=False, help="The folder for the tables and the models.")
    ],
    models: Annotated[
        str,
        typer.Option(
            help="The models to train, such as midrib,hed.  "
            "[default: all that read pictures, with thin only for networks and trees; "
            "unet if there are none]"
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
    results, maps, refusals = [], {}, []
    with options.using_device() as device:
        from midrib.cli.gt_targets import open_gt_with_warnings
        from midrib.evaluation.detection.leaderboard import COLUMNS
        from midrib.formats.stored.model_card import RunSettings, scored_split
        from midrib.models.detectors.dataset import (
            check_training_size,
            labelled_pictures,
            subject_of,
        )
        from midrib.models.devices import explaining_out_of_memory

        given = {"minutes": minutes, "epochs": epochs, "size": size, "turn": turn, "seed": seed}
        with open_gt_with_warnings(gt, out, by_split=True) as folder:
            subject = subject_of(folder)
            plan = [
                (
                    RunSettings.of(model, backbone=backbone, **given),
                    labelled_pictures(folder, model),
                )
                for model in _chosen_models(
                    models, subject.structure, has_images="image" in folder.manifest.include
                )
            ]
            first = plan[0][1]
            for settings, samples in plan:
                check_training_size(samples, settings.model)
            if (split := scored_split(first)) is None:
                raise InputError("No item is in the split val or test. Put some there to score on.")
            for settings, samples in plan:
                try:
                    with explaining_out_of_memory("Choose a smaller --backbone or --size."):
                        result, shown = _train_and_score(
                            settings, samples, subject, split, out, device
                        )
                    results.append(result)
                    maps[result.title] = shown
                except ModelError as error:
                    refusals.append((settings.model, str(error)))
            if results:
                _write_reports(results, maps, first, split, out)
                print_table(COLUMNS, (result.cells for result in results))
                typer.echo(f"The tables, curves, examples and models are in {out}")
    raise typer.Exit(print_refusals(refusals))


def _chosen_models(names: str, structure: Structure, *, has_images: bool) -> list[ModelName]:
    from midrib.formats.stored.model_card import MODELS, models_for

    known: dict[str, ModelName] = {model: model for model in MODELS}
    asked = dict.fromkeys(filter(None, (name.strip().lower() for name in names.split(","))))
    if unknown := [name for name in asked if name not in known]:
        stop(f"There is no model {unknown[0]!r}. The models are {', '.join(known)}.")
    return [known[name] for name in asked] or models_for(structure, has_images=has_images)


def _train_and_score(
    settings: "RunSettings",
    samples: "PicturesBySplit",
    subject: "TrainingSubject",
    split: Split,
    out: Path,
    device: "torch.device",
) -> tuple["BenchmarkResult", list["Bytes"]]:
    from midrib.cli.models.training_progress import ConsoleProgress
    from midrib.models.detectors.benchmarking import benchmark_model
    from midrib.models.detectors.detector import load_detector
    from midrib.models.detectors.runs import train_model

    folder = out / "models" / settings.model
    with ConsoleProgress() as progress:
        train_model(samples, settings, folder, device, progress, subject=subject)
        detector, card = load_detector(folder, device)
        result = benchmark_model(detector, card, samples[split], progress.on_scoring)
    console.print(f"{result.title} scores F1 {result.scores.f1 or 0:.3f} on {split}.")
    return result, [
        detector.detect(sample.read_picture()).soft for sample in _evenly_spaced(samples[split])
    ]


def _write_reports(
    results: list["BenchmarkResult"],
    maps: dict[str, list["Bytes"]],
    samples: "PicturesBySplit",
    split: Split,
    out: Path,
) -> None:
    import numpy as np

    from midrib.evaluation import plots
    from midrib.evaluation.detection import leaderboard

    caption = (
        f"Trained on {len(samples['train'])} pictures, and scored on {len(samples[split])} of the "
        f"split {split}. The last three columns are F1 on pictures that are turned by 45 degrees, "
        "scaled by 0.6, and upside down."
    )
    (out / "table.csv").write_text(leaderboard.as_csv(results), "utf-8")
    (out / "table.md").write_text(leaderboard.as_markdown(results, caption), "utf-8")
    (out / "table.tex").write_text(leaderboard.as_latex(results, caption), "utf-8")
    ranked = sorted(results, key=lambda result: -(result.scores.f1 or 0))
    curves = {result.title: result.scores.curve for result in ranked if result.scores.curve}
    plots.draw_curves(curves).savefig(out / "curves.png")
    shown = _evenly_spaced(samples[split])
    truths = [sample.pair.read_truths([])[0].astype(np.uint8) for sample in shown]
    names, photographs = (
        [sample.name for sample in shown],
        [sample.read_picture() for sample in shown],
    )
    plots.draw_examples(names, photographs, {"GT": truths, **maps}).savefig(out / "examples.png")


def _evenly_spaced(samples: list["LabelledPicture"]) -> list["LabelledPicture"]:
    return samples[:: max(len(samples) // _EXAMPLE_ROWS, 1)][:_EXAMPLE_ROWS]
