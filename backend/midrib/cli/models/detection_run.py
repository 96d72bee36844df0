"""Runs a model on many pictures, and writes their maps or their GT folder."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from midrib.cli.console import console, with_progress
from midrib.cli.models.inputs import ModelInput
from midrib.errors import InputError
from midrib.evaluation.threads import prefetch
from midrib.formats.files.file_listing import Refusal
from midrib.formats.files.names import item_name
from midrib.formats.files.pictures import for_browsers
from midrib.formats.gt.folder import FolderContents, FolderItem
from midrib.formats.gt.output_folder import OutputFolder
from midrib.formats.gt.scale import Scale, choose_scale
from midrib.formats.importing.item_scale import dpi_notes
from midrib.formats.items.item_files import ItemDetails, build_item
from midrib.formats.stored.model_card import MODELS, ModelCard
from midrib.models.detectors.detector import Detector, DetectorOutput
from midrib.models.detectors.final_targets import final_targets
from midrib.models.detectors.preprocessing import InputPicture

_Result = TypeVar("_Result")


@dataclass
class DetectionRun:
    detector: Detector
    card: ModelCard
    inputs: list[ModelInput]
    refusals: list[Refusal]
    notes: list[tuple[str, str]] = field(default_factory=list)  # each with its file
    written: int = 0

    def write_maps(self, out: Path) -> None:
        for name, png in self._results(lambda source, _, output: (source.name, output.png)):
            (path := out / f"{name}.png").parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(png)

    def write_graphs(
        self, folder: OutputFolder, contents: FolderContents, scale: Scale | None, *, use_dpi: bool
    ) -> None:
        subject = self.card.subject
        settings = self.card.settings.model_dump() | {"threshold": round(self.card.threshold, 4)}
        settings |= {} if subject.structure == "shape" else {"structure": subject.structure}
        settings |= {} if subject.strands_cross else {"strands_cross": False}
        settings |= scale.as_fields() if scale else {}
        items = self._results(partial(self._as_item, contents, scale, use_dpi))
        if first := next(items, None):  # a run that reads nothing leaves an earlier one alone
            for note in folder.write(chain([first], items), settings):
                console.print(note)

    def _results(
        self, finish: Callable[[ModelInput, InputPicture, DetectorOutput], _Result]
    ) -> Iterator[_Result]:
        """`finish` works on one picture's output while the model runs on the next picture."""
        with ThreadPoolExecutor(1) as pool:

            def start(source: ModelInput) -> tuple[ModelInput, Future[_Result]]:
                try:
                    item_name(f"{source.name}.png")  # A manifest can hold any text.
                    picture = source.read()
                except InputError as error:
                    (refused := Future[_Result]()).set_exception(error)
                    return source, refused
                self.notes += [(source.path, note) for note in picture.notes]
                output = self.detector.detect(picture.pixels)
                return source, pool.submit(finish, source, picture, output)

            started = prefetch(map(start, self.inputs), 1)
            for source, result in with_progress(started, "Detecting", len(self.inputs)):
                try:
                    yield result.result()
                    self.written += 1
                except InputError as error:
                    self.refusals.append(Refusal(source.path, str(error)))

    def _as_item(
        self,
        contents: FolderContents,
        given: Scale | None,
        use_dpi: bool,
        source: ModelInput,
        picture: InputPicture,
        output: DetectorOutput,
    ) -> FolderItem:
        subject = self.card.subject
        set_for_item, stated, by_dpi, notes = source.read_scales()
        chosen = choose_scale(set_for_item, given, stated or (by_dpi if use_dpi else None))
        notes = [*notes, *filter(None, [chosen.note])]
        if contents.needs("networks") and chosen.source == "none":
            notes += self._unscaled_notes() or dpi_notes(by_dpi, chosen)
        measures = contents.needs("networks") or "radius" in contents.parts
        targets = final_targets(output, self.card, measures=measures)
        if not targets:
            notes.append("The model found nothing in it.")
        self.notes += [(source.path, note) for note in notes]
        is_photograph = MODELS[self.card.settings.model].reads == "image"
        details = ItemDetails(
            source.name,
            (picture.pixels.shape[1], picture.pixels.shape[0]),
            source.split,
            scale=None if chosen.source == "none" else chosen.scale,
            structure=subject.structure,
            is_photograph=is_photograph,
            read_picture=lambda: for_browsers(picture.file, is_mask=not is_photograph)[0],
        )
        item = build_item(details, targets, contents)
        return replace(item, is_scale_set_for_item=chosen.source == "item")

    def _unscaled_notes(self) -> list[str]:
        """The model's own scale is never assumed, since these may be from another camera."""
        if (trained := self.card.subject.scale) is None:
            return []
        options = (
            f"--{name.replace('_', '-')} {value}"
            for name, value in trained.scale.as_fields().items()
        )
        return [
            "It is measured in pixels. If it has the scale of the pictures that the model was "
            f"trained on, add {' '.join(options)}."
        ]
