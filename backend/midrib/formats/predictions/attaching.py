"""Works out which files of an upload belong to which of a dataset's items. It makes no item."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.file_listing import FileEntry, FileListing
from midrib.formats.files.names import name_key, normal_path
from midrib.formats.importing.annotations.legends import Legends
from midrib.formats.importing.file_pool import FilePool, is_picture_or_array
from midrib.formats.importing.paths.path_words import role_of
from midrib.formats.importing.paths.patterns import Pattern
from midrib.formats.importing.samples import ImportReport, as_list
from midrib.formats.predictions.coco_results import coco_sources
from midrib.formats.predictions.gt_shapes import gt_folder_sources
from midrib.formats.predictions.item_pairing import ItemPairing, KnownItem, name_in
from midrib.formats.predictions.mask_files import read_mask_file
from midrib.formats.predictions.name_index import starts_of
from midrib.formats.predictions.predicted import Predicted, Reading, Source

_UNREADABLE = "It is no mask, soft map, COCO file or part of a GT folder."
_PHOTOGRAPH = "It is the photograph of its item, and no mask."


@dataclass(frozen=True)
class ItemSources:
    """The files for one item. Only a pattern with `*` or `{label}` gives it several."""

    item: KnownItem
    sources: list[Source]

    @property
    def file(self) -> str:
        return self.sources[0].file

    def read(self, reading: Reading) -> Predicted:
        found, *others = (source.read(reading) for source in self.sources)
        for other in others:
            found.objects += other.objects
            found.notes += other.notes
            found.is_by_model |= other.is_by_model
            found.add_drawn(other.drawn)
            found.is_undivided = False
        return found


def attach(
    listing: FileListing,
    items: Sequence[KnownItem],
    report: ImportReport,
    *,
    pictures: str = "",
    annotations: str = "",
) -> list[ItemSources]:
    """Reports each file that has no one item, or that shares its item with another."""
    pool, pattern = FilePool(listing.entries), Pattern(annotations) if annotations else None
    legends = Legends(pool, report)
    sources = [] if pattern else list(gt_folder_sources(pool, report))
    if pattern:
        _leave_out_others(pool, pattern, report)
    sources += coco_sources(pool, items, report)
    masks = list(_mask_sources(pool, legends, pattern, report))
    names = [source.owner for source in sources + masks if isinstance(source.owner, str)]
    pairing, by_item = ItemPairing(items, names, pictures), defaultdict(list)
    for source in sources + masks:
        with report.refuse_on_error(source.file):
            owner = source.owner
            by_item[pairing.item_of(owner) if isinstance(owner, str) else owner].append(source)
    found, joins = [], "*" in annotations or "{label}" in annotations
    for item, its_sources in sorted(by_item.items(), key=lambda pair: pair[0].id):
        if len(its_sources) > 1 and not joins:
            its_sources = _without_companions(its_sources, item, report)
        if len(its_sources) == 1 or joins:
            found.append(ItemSources(item, its_sources))
            continue
        for source in its_sources:
            reason = (
                f"{as_list([each.file for each in its_sources])} belong to the same item, "
                f"{item.name}. Keep one of them, or choose with --annotations."
            )
            offers = [{"annotations": _pattern_of(source.entry, item)}] if source.entry else []
            report.refuse(source.file, AmbiguityError(reason, *offers))
    return found


def _pattern_of(entry: FileEntry, item: KnownItem) -> str:
    """Such as `1st_manual/{name}_manual1.gif`, for the item `21_training`."""
    *folders, file = entry.path.split("/")
    stem, extension = posixpath.splitext(file)
    its_name = name_key(item.name.rpartition("/")[2])
    ending = next(
        (end for start, end in starts_of(name_key(stem)) if its_name.startswith(start)), ""
    )
    return "/".join([*folders[-1:], f"{{name}}{ending}{extension}"])


def _leave_out_others(pool: FilePool, pattern: Pattern, report: ImportReport) -> None:
    others = [entry for entry in pool.remaining() if not pattern.match(_whole_path(entry))]
    if others and others == pool.remaining():
        report.refuse(pattern.text, f"No file fits --annotations. One is {others[0].path}.")
    by_folder = defaultdict(list)
    for entry in others:
        by_folder[posixpath.dirname(entry.path) or "."].append(pool.take(entry))
    for folder, entries in by_folder.items():
        report.note(folder, f"Files that fit no pattern are left out: {len(entries):,}.")


def _mask_sources(
    pool: FilePool, legends: Legends, pattern: Pattern | None, report: ImportReport
) -> Iterator[Source]:
    for entry in pool.remaining():
        if not is_picture_or_array(path := _whole_path(entry)):
            report.refuse(entry.path, _UNREADABLE)
            continue
        name = (pattern and name_in(pattern, path)) or path.rpartition(".")[0]
        label = match.label if pattern and (match := pattern.match(path)) else ""
        read = partial(_read_mask, {"mask": entry} | legends.of(entry), label)
        yield Source(entry.path, name, read, entry)


def _read_mask(entries: dict[str, FileEntry], label: str, reading: Reading) -> Predicted:
    if reading.options.has_photographs and entries["mask"].read() == reading.picture:
        raise InputError(_PHOTOGRAPH)
    found = read_mask_file(entries, reading)
    found.objects = [each._replace(label=each.label or label) for each in found.objects]
    return found


def _without_companions(
    its_sources: list[Source], item: KnownItem, report: ImportReport
) -> list[Source]:
    """A folder of masks often holds the pictures too, or their skeletons."""
    picture = item.read("picture")

    def is_companion(entry: FileEntry) -> bool:
        if role_of(entry.path) in ("picture", "skeleton"):
            return True
        try:
            return entry.read() == picture
        except InputError:
            return False

    kept = [source for source in its_sources if not (source.entry and is_companion(source.entry))]
    for source in its_sources if kept else ():
        if source not in kept:
            report.note(source.file, "It is left out, as a picture or a skeleton beside a mask.")
    return kept or its_sources


def _whole_path(entry: FileEntry) -> str:
    return normal_path(f"{entry.root}/{entry.path}")
