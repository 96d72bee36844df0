"""`midrib skeletonize` writes a GT folder of automatic skeletons."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from midrib.choices import Holes, Method, Structure, default_masks
from midrib.cli import import_options
from midrib.cli.console import core_count, exit_with_summary, stop
from midrib.errors import InputError


def skeletonize(
    path: Annotated[
        Path, typer.Argument(metavar="INPUT", exists=True, help="A file, a folder or an archive.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The GT folder to write.")],
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="The pruning method.")
    ] = "autoske",
    structure: Annotated[
        Structure,
        typer.Option(
            case_sensitive=False,
            help="network: thin strands that may cross. tree: those that also grow from a root.",
        ),
    ] = "shape",
    strands_cross: import_options.StrandsCrossOption = None,
    pixel_size: import_options.PixelSizeOption = None,
    unit: import_options.UnitOption = None,
    pixel_height: import_options.PixelHeightOption = None,
    use_dpi: import_options.UseDpiOption = False,
    k: Annotated[
        int | None, typer.Option(min=3, help="The vertices that DCE keeps.  [default: 10]")
    ] = None,
    standard: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            help="A JSON file with a pruning rule that was learned from a dataset's decisions.",
        ),
    ] = None,
    holes: Annotated[
        Holes | None,
        typer.Option(
            case_sensitive=False,
            help="small: fill holes and drop specks that are small beside the strokes. "
            "keep: change nothing. fill: fill every hole, and drop the specks. "
            "pinholes: fill only holes of a few pixels.  "
            "[default: small, but pinholes for polygons and keep for other outlines]",
        ),
    ] = None,
    include: import_options.IncludeOption = "",
    dilate: Annotated[int, typer.Option(min=0, max=20, help="Add thickened skeletons.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes.  [default: one for each core]")
    ] = None,
    source: Annotated[
        Literal["shape", "image_and_shape", "object", "skeleton"],
        typer.Option(case_sensitive=False, help="What the files are."),
    ] = "shape",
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
    """Write a ground truth (GT) folder of automatic skeletons."""
    from midrib.cli.files.batch import skeletonize_all
    from midrib.formats.gt.folder import FolderContents
    from midrib.formats.gt.scale import parse_scale
    from midrib.formats.importing.options import ImportOptions
    from midrib.formats.items.automatic import SkeletonizeSettings
    from midrib.formats.stored.standard import read_standard

    if k is not None and method != "dce":
        stop("--k is the stop parameter of DCE, so it needs --method dce.")
    if standard and method != "autoske":
        stop("A standard chooses from AutoSke's ladder, so it takes no other --method.")
    if structure != "shape" and (standard or method != "autoske"):
        stop("A network keeps every twig, so it takes no --method or --standard.")
    if structure == "shape" and strands_cross is not None:
        stop("Only strands can cross, so that option needs --structure network or tree.")
    try:
        rule = read_standard(standard.read_bytes()) if standard else None
    except (InputError, OSError) as error:
        stop(f"{standard}: {error}")
    try:
        scale = parse_scale(pixel_size, unit, pixel_height)
        options = ImportOptions(
            source=source,
            foreground=foreground or "auto",
            masks=masks or default_masks(structure),
            is_masks_implied=masks is None,
            values=values,
            variable=variable,
            channel=channel,
            pictures=pictures,
            annotations=annotations,
            crowds=crowds,
            categories=categories,
            min_area=min_area,
            labels=labels or "folders",
            splits=splits or "names",
            mask_orientation=mask_orientation or "auto",
            use_dpi=use_dpi,
            tracing_unit=tracing_unit or "auto",
            structure=structure,
            scale=scale,
        )
        contents = FolderContents.parse(include, dilate)
        contents.check_for(structure)
        may_cross = strands_cross is not False
        settings = SkeletonizeSettings(
            method, k, holes, options, contents, rule, structure, scale, may_cross
        )
        written, report = skeletonize_all(path, out, settings, jobs or core_count(), zip_encoding)
    except (InputError, OSError) as error:
        stop(str(error))
    import_options.print_notes(report.notes)
    exit_with_summary(written, "skeleton", report.refusals, out)
