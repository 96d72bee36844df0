"""`midrib detect`, which runs a trained detector on pictures."""

from pathlib import Path
from typing import Annotated

import typer

from midrib.choices import Split
from midrib.cli import import_options
from midrib.cli.console import exit_with_summary, stop
from midrib.cli.models import options
from midrib.errors import InputError


def detect(
    model: Annotated[
        Path, typer.Argument(exists=True, help="A folder from `midrib train`, or its zip.")
    ],
    images: Annotated[
        Path, typer.Argument(exists=True, help="A picture, a folder, a zip or a GT folder.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write.")],
    graphs: Annotated[
        bool,
        typer.Option("--graphs", help="Write a GT folder of thin, connected skeletons instead."),
    ] = False,
    include: import_options.IncludeOption = "",
    pixel_size: import_options.PixelSizeOption = None,
    unit: import_options.UnitOption = None,
    pixel_height: import_options.PixelHeightOption = None,
    use_dpi: import_options.UseDpiOption = False,
    split: Annotated[
        Split | None, typer.Option(case_sensitive=False, help="Only the pictures of this split.")
    ] = None,
    channel: import_options.ChannelOption = None,
    zip_encoding: import_options.ZipEncodingOption = "utf-8",
) -> None:
    """Write a soft map of what a model finds in each picture, as NAME.png."""
    from midrib.formats.files.file_listing import FileListing
    from midrib.formats.files.names import check_name_encoding
    from midrib.formats.gt.folder import FolderContents
    from midrib.formats.gt.output_folder import OutputFolder, check_folder_for_maps
    from midrib.formats.gt.scale import parse_scale

    try:
        check_name_encoding(zip_encoding)
        contents, scale = FolderContents.parse(include), parse_scale(pixel_size, unit, pixel_height)
        if not graphs and (contents.parts or scale or use_dpi):
            raise InputError("Parts and a pixel size belong to a GT folder, so add --graphs.")
        destination = OutputFolder(out, images, "detected", contents) if graphs else None
        if not graphs:
            check_folder_for_maps(out, images)
    except (InputError, OSError) as error:
        stop(str(error))
    with options.using_device() as device:
        from midrib.cli.models.detection_run import DetectionRun
        from midrib.cli.models.inputs import list_inputs
        from midrib.models.detectors.detector import load_detector

        detector, card = load_detector(model, device)
        contents.check_for(card.subject.structure)
        with FileListing(zip_encoding) as listing:
            listing.add_path(images, leave_out=out).require_entries()
            inputs = list_inputs(listing, card.settings.model, split, channel)
            if not (inputs or listing.refusals):
                raise InputError(
                    f"{images} holds no pictures{f' of the split {split}' if split else ''}."
                )
            run = DetectionRun(detector, card, inputs, listing.refusals)
            if destination:
                run.write_graphs(destination, contents, scale, use_dpi=use_dpi)
            else:
                run.write_maps(out)
    import_options.print_notes(run.notes)
    exit_with_summary(run.written, "skeleton" if graphs else "map", listing.refusals, out)
