"""`midrib import` sends files to a dataset on a server."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from midrib.choices import Holes, Source, Structure, UploadUse, Workspace, default_masks
from midrib.cli import import_options
from midrib.cli.console import SOME_REFUSED, console, print_refusals, stop
from midrib.cli.options import AsJson, picture_option
from midrib.cli.remote.attaching import attach, print_outcome, try_attaching
from midrib.cli.remote.connection import DEFAULT_URL, TokenOption, UrlOption, connect, find_dataset
from midrib.errors import InputError


def import_(
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Files, folders or archives.")],
    use: Annotated[
        UploadUse,
        typer.Option(
            "--as",
            case_sensitive=False,
            help="items: new items. proposals: predictions for the items of those names. "
            "replacements: corrected shapes for them.",
        ),
    ] = "items",
    threshold: Annotated[
        float | None,
        typer.Option(
            help="With --as, the lowest probability or score that counts.  [default: 0.5]"
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Show what would be done. New items need no server for it."),
    ] = False,
    as_json: AsJson = False,
    sheet: Annotated[
        Path | None,
        picture_option("In a dry run, draw some pictures with their targets into this file."),
    ] = None,
    token: TokenOption = "",
    dataset: Annotated[
        str | None, typer.Option(help="Its name or id; made if new.  [default: the first path's]")
    ] = None,
    url: UrlOption = DEFAULT_URL,
    source: Annotated[
        Source | None, typer.Option(help="What a new dataset's files are.  [default: shape]")
    ] = None,
    votes_needed: Annotated[
        int | None,
        typer.Option(help="How many people vote on each item of a new dataset.  [default: 3]"),
    ] = None,
    stop_early: Annotated[
        bool | None,
        typer.Option(
            "--stop-early", help="A new dataset asks for no vote that cannot change the decision."
        ),
    ] = None,
    workspace: Annotated[
        Workspace | None,
        typer.Option(help="Where people prune a new dataset.  [default: choice]"),
    ] = None,
    holes: Annotated[
        Holes | None, typer.Option(help="How a new dataset treats holes and specks.")
    ] = None,
    structure: Annotated[
        Structure | None, typer.Option(help="What a new dataset's targets are.  [default: shape]")
    ] = None,
    strands_cross: import_options.StrandsCrossOption = None,
    pixel_size: Annotated[
        float | None, typer.Option(help="A pixel's width in a new dataset, in --unit.")
    ] = None,
    unit: Annotated[str | None, typer.Option(help="The unit of --pixel-size, such as mm.")] = None,
    pixel_height: import_options.PixelHeightOption = None,
    use_dpi: import_options.UseDpiOption = False,
    foreground: import_options.ForegroundOption = None,
    masks: import_options.MasksOption = None,
    values: import_options.ValuesOption = "",
    variable: import_options.VariableOption = "",
    channel: import_options.ChannelOption = None,
    pictures: import_options.PicturesOption = "",
    annotations: import_options.AnnotationsOption = "",
    crowds: import_options.CrowdsOption = False,
    categories: import_options.CategoriesOption = "",
    min_area: import_options.MinAreaOption = 0,
    labels: import_options.LabelsOption = None,
    splits: import_options.SplitsOption = None,
    mask_orientation: import_options.MaskOrientationOption = None,
    tracing_unit: import_options.TracingUnitOption = None,
    zip_encoding: import_options.ZipEncodingOption = "utf-8",
) -> None:
    """Add what is new in the files to a dataset on a server, and wait until it is ready."""
    options = _without_empty(
        foreground=foreground,
        masks=masks,
        values=values,
        variable=variable,
        channel=channel,
        pictures=pictures,
        annotations=annotations,
        crowds=crowds,
        categories=categories,
        min_area=min_area,
        labels=labels,
        splits=splits,
        mask_orientation=mask_orientation,
        use_dpi=use_dpi or None,
        tracing_unit=tracing_unit,
    )
    settings = _without_empty(source=source, votes_needed=votes_needed, holes=holes)
    settings |= _without_empty(strands_cross=strands_cross)
    settings |= _without_empty(structure=structure, pixel_size=pixel_size, unit=unit)
    settings |= _without_empty(
        pixel_height=pixel_height, stop_early=stop_early, workspace=workspace
    )
    if use != "items":
        if not (token and dataset):
            stop(f"--as {use} needs --dataset, and --token or MIDRIB_TOKEN, also in a --dry-run.")
        if sheet:
            stop("--sheet is for new items. The preview under Add files shows these as pictures.")
        options |= _without_empty(as_=use, threshold=threshold, zip_encoding=zip_encoding)
        with connect(url, token) as (server, on_progress):
            if not (found := find_dataset(server, dataset)):
                raise InputError(f"You have no dataset {dataset!r}.")
            _check_settings(found, settings)
            send = try_attaching if dry_run else attach
            outcome = send(server, found["id"], paths, options | {"on_progress": on_progress})
        print_outcome(outcome, as_json=as_json)
    if threshold is not None:
        stop("--threshold needs --as proposals or --as replacements.")
    # Only photographs come with annotations, so a pattern for annotations implies the source.
    implied: Source = "image_and_shape" if annotations else "shape"
    if dry_run:
        from midrib.cli.remote.dry_run import show_dry_run

        options = {"masks": default_masks(structure or "shape")} | options
        options |= {"is_masks_implied": masks is None, "structure": structure or "shape"}
        options["source"], size = source or implied, (pixel_size, unit, pixel_height)
        show_dry_run(paths, options, size, zip_encoding, sheet, as_json=as_json)
    if sheet:
        stop("--sheet needs --dry-run.")
    if not token:
        stop("Give --token or MIDRIB_TOKEN, from `midrib token`. A --dry-run needs neither.")
    from midrib.formats.files.file_listing import archive_stem
    from midrib.formats.importing.options import ImportOptions

    name = dataset or archive_stem(paths[0].resolve().name)
    with connect(url, token) as (server, on_progress):
        if not (found := find_dataset(server, name)):
            new: dict[str, Any] = {"source": implied} | settings
            ImportOptions(
                **options, source=new["source"]
            )  # so that a mistake leaves no empty dataset
            found = server.create_dataset(name, **new, **_without_empty(foreground=foreground))
        _check_settings(found, settings)
        report = server.upload(
            found["id"], *paths, on_progress=on_progress, zip_encoding=zip_encoding, **options
        )
        progress = server.progress(found["id"])
        failed = server.request("GET", f"/datasets/{found['id']}/items?state=failed&limit=200")
    import_options.print_notes((note["file"], note["note"]) for note in report["notes"])
    print_refusals((refusal["file"], refusal["reason"]) for refusal in report["rejected"])
    for item in failed:
        console.print(f"Failed {item['name']}: {item['failure']}")
    summary = (
        f"Imported {report['imported']}, already there {report['unchanged']}, "
        f"refused {len(report['rejected'])}. Items: {progress['items']}, "
        f"targets: {progress['targets']}. {url.rstrip('/')}/datasets/{found['id']}"
    )
    typer.echo(json.dumps(report) if as_json else summary)
    raise typer.Exit(SOME_REFUSED if report["rejected"] or failed else 0)


def _check_settings(dataset: dict[str, Any], settings: dict[str, Any]) -> None:
    if key := next((key for key, value in settings.items() if dataset[key] != value), None):
        raise InputError(f"{dataset['name']} exists, and its {key} is {dataset[key]}.")


def _without_empty(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, "")}
