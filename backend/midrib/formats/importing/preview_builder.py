"""Sums up what an import finds, for a person to check before anything is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from midrib.formats.importing.item_scale import item_scale
from midrib.formats.importing.overlays import as_data_url, draw_shapes
from midrib.formats.importing.paths.naming import NamedItem
from midrib.formats.importing.pipeline import DecodedItem, ImportPipeline
from midrib.formats.importing.samples import MASK_LABELS, ImportReport
from midrib.formats.importing.targets import SMALL_AREA, DecodedSample, count_small_targets
from midrib.formats.stored.preview import (
    Finding,
    FoundItem,
    FoundScale,
    FoundTarget,
    Offer,
    Pairing,
    Preview,
    ShownItem,
)

MAX_SHOWN = 24
_MAX_ROWS, _MAX_FILES, _MAX_OFFERS, _MAX_SOURCES = 200, 50, 8, 3

_Sources = defaultdict[str, list[str]]


class PreviewBuilder:
    def __init__(self, pipeline: ImportPipeline, *, draws: bool = False) -> None:
        self._pipeline, self._draws = pipeline, draws
        self._scales, self._dpi_scales = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self._splits, self._labels = Counter[str](), Counter[str]()
        self._split_sources, self._label_sources = _Sources(list), _Sources(list)
        self._unchanged, self._shown = 0, list[ShownItem]()
        self._small_targets = self._ignored = 0
        self._pairings = pipeline.pairings()

    def add(self, found: DecodedItem) -> FoundItem | None:
        """Count the item and describe it. Return None if the dataset already has it."""
        if found.named is None:
            self._unchanged += 1
            return None
        item = _item_of(found.decoded, found.named)
        self._splits[item.split or ""] += 1
        self._small_targets += count_small_targets(found.decoded, self._pipeline.options)
        self._ignored += len(found.decoded.extras.ignored)
        self._add_scale(found)
        self._labels.update(target.label for target in item.targets)
        _add_source(self._split_sources, item.split, found.named.split_source)
        for target in found.decoded.targets:
            source = _source_of_label(found) if target.label else found.named.label_source
            _add_source(self._label_sources, target.label or found.named.label, source)
        # The pictures are spread over the upload, since its first files are often all of one kind.
        if (
            self._draws
            and len(self._shown) < MAX_SHOWN * self._pipeline.done / self._pipeline.total
        ):
            shapes = (target.shape for target in found.decoded.targets)
            is_mask = not self._pipeline.options.has_photographs
            picture = as_data_url(draw_shapes(found.decoded.picture, shapes, is_mask=is_mask))
            annotation = found.loaded.sample.annotation
            self._shown.append(ShownItem(**dict(item), annotation=annotation, picture=picture))
        return item

    def _add_scale(self, found: DecodedItem) -> None:
        stated, (scale, source, _), notes = item_scale(
            found.loaded.files, found.decoded.scale, self._pipeline.options.scale
        )
        self._pipeline.report.note(found.loaded.path, *notes)
        self._scales[str(scale), stated.origin if stated and source != "dataset" else source] += 1
        if source == "none" and found.loaded.offered_scale:
            self._dpi_scales[str(found.loaded.offered_scale), "dpi"] += 1

    def preview(self) -> Preview:
        report, pairings = self._pipeline.report, self._pairings.most_common(_MAX_OFFERS)
        labels, sources = dict(self._labels.most_common(_MAX_ROWS)), self._label_sources
        return Preview(
            read=self._pipeline.done,
            total=self._pipeline.total,
            items=self._splits.total(),
            targets=self._labels.total(),
            small_targets=self._small_targets,
            small_area=SMALL_AREA,
            ignored=self._ignored,
            unchanged=self._unchanged,
            splits=self._splits,
            labels=labels,
            label_count=len(self._labels),
            split_sources=self._split_sources,
            label_sources={label: sources[label] for label in labels if label},
            scales=_commonest_scales(self._scales),
            dpi_scales=_commonest_scales(self._dpi_scales),
            pairings=[
                Pairing(pictures=pair[0], annotations=pair[1], count=n) for pair, n in pairings
            ],
            sheet=self._shown,
            **findings_of(report),
        )


def findings_of(report: ImportReport) -> dict[str, Any]:
    """The fields of a preview that say what is refused or noted."""
    offers = report.offers.most_common(_MAX_OFFERS)
    return {
        "refused": len(report.refusals),
        "offers": [Offer(options=dict(options), count=count) for options, count in offers],
        "refusals": group_findings(report.refusals),
        "notes": group_findings(report.notes),
    }


def group_findings(messages: Iterable[tuple[str, str]]) -> list[Finding]:
    """Group the files by their message, with the commonest message first."""
    by_text = defaultdict(list)
    for file, text in sorted(messages):
        by_text[text].append(file)
    commonest = sorted(by_text.items(), key=lambda entry: -len(entry[1]))
    if others := [file for _, files in commonest[_MAX_ROWS:] for file in files]:
        commonest[_MAX_ROWS:] = [("Others. The import's own report has each of them.", others)]
    return [Finding(text=t, count=len(files), files=files[:_MAX_FILES]) for t, files in commonest]


def _commonest_scales(counts: Counter[tuple[str, str]]) -> list[FoundScale]:
    return [
        FoundScale.model_validate({"size": size, "origin": origin, "count": count})
        for (size, origin), count in counts.most_common(_MAX_OFFERS)
    ]


def _add_source(sources: _Sources, value: str | None, source: str) -> None:
    if value and source not in sources[value] and len(sources[value]) < _MAX_SOURCES:
        sources[value].append(source)


def _source_of_label(found: DecodedItem) -> str:
    if found.loaded.sample.is_from_gt_folder:
        return "the GT folder"
    return "the pattern" if MASK_LABELS in found.loaded.files else "the annotations"


def _item_of(decoded: DecodedSample, named: NamedItem) -> FoundItem:
    targets = [
        FoundTarget(label=target.label or named.label, area=int(np.count_nonzero(target.shape)))
        for target in decoded.targets
    ]
    width, height = decoded.picture.size
    return FoundItem(
        name=named.name, split=named.split, width=width, height=height, targets=targets
    )
