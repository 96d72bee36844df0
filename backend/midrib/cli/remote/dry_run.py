"""`midrib import --dry-run` shows what would be imported, without a server."""

import base64
import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NoReturn

import typer

from midrib.cli.console import print_refusals, print_table, stop, with_progress
from midrib.cli.import_options import print_notes, small_targets_note
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.folder_walk import files_to_send
from midrib.formats.files.names import check_name_encoding
from midrib.formats.files.pictures import open_picture
from midrib.formats.gt.scale import parse_scale
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline
from midrib.formats.importing.preview_builder import PreviewBuilder
from midrib.formats.stored.preview import Preview

_MAX_LABELS = 20
_COLUMNS = 6
_SCALE_ORIGINS = {
    "dataset": "--pixel-size",
    "picture": "the picture's calibration",
    "mask": "the mask's calibration",
    "tracing": "the tracing",
    "dpi": "the picture's dpi",
    "gt_folder": "the GT folder",
    "none": "(none)",
}


def show_dry_run(
    paths: list[Path],
    options: dict[str, Any],
    pixel_size: tuple[float | None, str | None, float | None],  # the arguments of `parse_scale`
    zip_encoding: str,
    sheet: Path | None,
    *,
    as_json: bool,
) -> NoReturn:
    try:
        check_name_encoding(zip_encoding)
        settings = ImportOptions(**options, scale=parse_scale(*pixel_size))
        folder, files = files_to_send(paths)
        with FileListing(zip_encoding) as listing:
            for name, path in files:
                listing.add_disk_file(name, path, folder)
            pipeline = ImportPipeline(listing, settings)
            builder = PreviewBuilder(pipeline, draws=sheet is not None)
            found = map(builder.add, with_progress(pipeline.read(), "Reading", pipeline.total))
            items = [item.model_dump() for item in found if item and as_json]
        preview, report = builder.preview(), pipeline.report
        if sheet and preview.sheet:
            _draw_contact_sheet(preview, sheet)
    except (InputError, OSError) as error:
        stop(str(error))
    if as_json:
        document = {
            "items": items,
            "rejected": [refusal._asdict() for refusal in sorted(report.refusals)],
            "notes": [f"{file}: {note}" for file, note in sorted(report.notes)],
            "pairings": [pairing.model_dump() for pairing in preview.pairings],
            "split_sources": preview.split_sources,
            "label_sources": preview.label_sources,
            "small_targets": preview.small_targets,
            "ignored": preview.ignored,
            "scales": [scale.model_dump() for scale in preview.scales],
            "dpi_scales": [scale.model_dump() for scale in preview.dpi_scales],
        }
        typer.echo(json.dumps(document))
        raise typer.Exit(bool(report.refusals))
    print_notes(report.notes)
    status = print_refusals(report.refusals)
    _print(preview)
    raise typer.Exit(status)


def _print(preview: Preview) -> None:
    for pairing in preview.pairings:
        typer.echo(f"Paired {pairing.count:,} of {pairing.pictures} with {pairing.annotations}")
    for headings, counts, sources in (
        (["Split", "Items"], preview.splits, preview.split_sources),
        (["Label", "Targets"], preview.labels, preview.label_sources),
    ):
        if any(counts):
            rows = [[name or "(none)", f"{count:,}"] for name, count in counts.items()]
            others = sum(list(counts.values())[_MAX_LABELS:])
            print_table(headings, rows[:_MAX_LABELS] + [["(others)", f"{others:,}"]] * bool(others))
            by_source = defaultdict(list)
            for name in filter(None, list(counts)[:_MAX_LABELS]):
                by_source[", ".join(sources[name])].append(name)
            for source, names in by_source.items():
                typer.echo(f"From {source}: {', '.join(names)}")
    if any(scale.origin != "none" for scale in preview.scales):
        rows = [[s.size, _SCALE_ORIGINS[s.origin], f"{s.count:,}"] for s in preview.scales]
        print_table(["Pixel size", "From", "Items"], rows)
    for scale in preview.dpi_scales:
        typer.echo(
            f"By the dpi of {scale.count:,} of the pictures, a pixel is {scale.size}. "
            "If they are scans, --use-dpi takes that size."
        )
    if preview.small_targets:
        typer.echo(small_targets_note(preview.small_targets))
    if preview.ignored:
        typer.echo(f"Objects that become ignore regions: {preview.ignored:,}.")
    typer.echo(
        f"Would import {preview.items:,}, with {preview.targets:,} "
        f"target{'' if preview.targets == 1 else 's'}, and refuse {preview.refused:,}."
    )


def _draw_contact_sheet(preview: Preview, path: Path) -> None:
    from matplotlib.figure import Figure  # it takes a second to load

    columns = min(len(preview.sheet), _COLUMNS)
    rows = -(-len(preview.sheet) // columns)
    figure = Figure((3 * columns, 3.2 * rows), layout="constrained")
    for number, item in enumerate(preview.sheet, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.imshow(open_picture(base64.b64decode(item.picture.partition(",")[2])))
        axes.set_title(item.name[-36:], fontsize=9, parse_math=False)
        axes.set_axis_off()
    figure.savefig(path)
