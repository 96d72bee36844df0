"""Works out which files of an upload make which items."""

import json
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from midrib.choices import Split
from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.documents import parse_json
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_path
from midrib.formats.importing.annotations.coco import coco_samples, is_coco
from midrib.formats.importing.annotations.cvat import cvat_samples
from midrib.formats.importing.annotations.labelme import is_labelme, labelme_sample
from midrib.formats.importing.annotations.legends import Legends
from midrib.formats.importing.annotations.voc import voc_samples
from midrib.formats.importing.annotations.yolo import yolo_samples
from midrib.formats.importing.content_guess import looks_like_mask, looks_like_skeleton
from midrib.formats.importing.file_filter import PatternMatches, match_patterns
from midrib.formats.importing.file_pool import (
    TRACING_EXTENSIONS,
    FilePool,
    is_picture,
    is_picture_or_array,
    is_tracing,
)
from midrib.formats.importing.gt_folders import gt_folder_samples
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.pairing import PairKinds, pairs_by_name, pairs_by_pattern
from midrib.formats.importing.paths.path_words import pairing_key, role_of, split_in
from midrib.formats.importing.paths.patterns import merge_patterns, patterns_for
from midrib.formats.importing.paths.split_lists import take_split_lists
from midrib.formats.importing.paths.tracing_names import numbered_trees, series_name, unnamed_layers
from midrib.formats.importing.pixels.pages import pages_of
from midrib.formats.importing.samples import (
    MASK_LABELS,
    ImportReport,
    Sample,
    SampleFiles,
    as_list,
    extra_files,
    loader_of,
    mask_role,
    tracing_role,
)
from midrib.formats.importing.tracings.napari import is_napari_shapes
from midrib.formats.importing.tracings.rsml import pictures_named_in
from midrib.formats.stored.extras import (
    CATEGORIES,
    EXTRAS,
    Extras,
    encode_categories,
    read_categories,
    read_extras,
)
from midrib.formats.stored.outlines import Outline, Outlines, read_outlines
from midrib.formats.stored.polylines import POLYLINES, merge_polylines


def _is_mat(path: str) -> bool:
    return path.casefold().endswith(".mat")


_KINDS = {
    "image_and_shape": PairKinds(
        "photograph", "mask", lambda path: _is_mat(path) or role_of(path) == "mask", looks_like_mask
    ),
    "skeleton": PairKinds(
        "shape",
        "skeleton",
        lambda path: _is_mat(path) or role_of(path) == "skeleton",
        looks_like_skeleton,
    ),
}


def find_samples(
    entries: Iterable[FileEntry], options: ImportOptions, report: ImportReport
) -> list[Sample]:
    """Let each reader take the files that it knows, and refuse those that none can use."""
    pool, has_masks = FilePool(entries), options.source in ("shape", "image_and_shape")
    samples = [] if options.pictures else list(gt_folder_samples(pool, report))
    legends = Legends(pool if has_masks else FilePool([]), report)
    split_lists = take_split_lists(pool, report)
    for file in [] if options.pictures else pool.remaining((".csv", ".tsv", ".xlsx", ".xls")):
        try:
            _check_table(file, options)
        except InputError as error:
            report.refuse(pool.take(file).path, error)
    selection = match_patterns(pool, options, report) if options.pictures else None
    pool = FilePool(selection.entries) if selection else pool
    for file in pool.remaining(".json"):
        with report.refuse_on_error(pool.take(file).path):
            samples += _from_json(file, pool, options, report)
    if options.source == "image_and_shape":
        samples += [] if selection else voc_samples(pool, legends, report)
        for file in pool.remaining(".xml"):
            with report.refuse_on_error(pool.take(file).path):
                samples += cvat_samples(file, pool, options, report)
        samples += yolo_samples(pool, report)
    else:
        for file in pool.remaining(TRACING_EXTENSIONS):
            report.refuse(pool.take(file).path, _wrong_source_error())
    if not options.has_pairs:
        samples += [Sample(e, loader_of({"picture": e} | legends.of(e))) for e in pool.remaining()]
    elif selection:
        samples += _pair_by_pattern(selection, pool, legends, options, report)
    else:
        annotated = [sample.picture for sample in samples if sample.annotation]
        samples += _pair_by_name(annotated, pool, legends, options, report)
    by_path = {(entry.root, entry.path): found for entry, found in split_lists.items()}
    samples = [_with_listed_split(sample, by_path) for sample in samples]
    if selection:
        samples = list(_with_pattern_fields(samples, selection, report))
    return sorted(_one_per_picture(samples, options, report), key=lambda sample: sample.path)


def patterns_of(sample: Sample) -> tuple[str, str]:
    name = sample.shared_name or posixpath.splitext(posixpath.basename(sample.path))[0]
    return patterns_for(sample.path, sample.annotation, name)


def _check_table(file: FileEntry, options: ImportOptions) -> None:
    if not (is_tracing(file.path) and is_napari_shapes(file.read())):
        raise InputError(
            "An import reads no tables. If it holds labels or splits, apply it to the items "
            "afterwards, with “From a CSV” above the gallery."
        )
    if not options.reads_lines:
        raise InputError(
            "It holds napari's shapes, whose lines need a dataset of networks or trees."
        )


def _from_json(
    file: FileEntry, pool: FilePool, options: ImportOptions, report: ImportReport
) -> Iterator[Sample]:
    document = parse_json(file.read())
    if not isinstance(document, dict) or not (is_coco(document) or is_labelme(document)):
        raise InputError("It is neither a COCO instances file nor a LabelMe file.")
    if options.source != "image_and_shape":
        raise _wrong_source_error()
    if is_labelme(document):
        yield labelme_sample(file, document, pool, options, report)
    else:
        yield from coco_samples(file, document, pool, options, report)


def _wrong_source_error() -> AmbiguityError:
    return AmbiguityError(
        "Annotations need a dataset of photographs with shapes (--source image_and_shape).",
        {"source": "image_and_shape"},
    )


def _pair_by_name(
    annotated: list[FileEntry],
    pool: FilePool,
    legends: Legends,
    options: ImportOptions,
    report: ImportReport,
) -> Iterator[Sample]:
    if options.source == "skeleton":
        pictures = {pairing_key(entry.path) for entry in pool.remaining() if is_picture(entry.path)}
        for file in pool.remaining(".mat"):
            if pairing_key(file.path) not in pictures:
                yield Sample(file, loader_of({"picture": pool.take(file)}))
    tracings, series = _take_tracings(pool, annotated, report)
    for entry in pool.remaining():  # an unreadable file must not compete for a pair
        if not is_picture_or_array(entry.path):
            try:
                pages_of(entry.read())
            except InputError as error:
                report.refuse(pool.take(entry).path, error)
    found = pairs_by_name(pool.remaining(), annotated, tracings, _KINDS[options.source], report)
    counts = Counter([*annotated, *(pair.first for pair in found if pair.second not in tracings)])
    traced = Counter(pair.first for pair in found if pair.second in tracings)
    for picture, other, name, is_guess in found:
        if is_guess and counts[picture] + (traced[picture] if other in tracings else 0) == 1:
            report.note(
                other.path,
                "It is paired with a picture whose name or folder is only partly its own.",
            )
        yield _paired_sample(picture, series.get(other, [other]), name, legends, options)


def _take_tracings(
    pool: FilePool, annotated: list[FileEntry], report: ImportReport
) -> tuple[dict[FileEntry, str], dict[FileEntry, list[FileEntry]]]:
    """Return each tracing with the name to pair it by, and each series by its first tracing."""
    files = [pool.take(file) for file in pool.remaining(TRACING_EXTENSIONS)]
    others = [*pool.remaining(), *annotated] if files else []
    pictures = {pairing_key(entry.path) for entry in others}
    series = numbered_trees(files, pictures)
    in_series = {file for each in series.values() for file in each}
    names = {first: series_name(first) for first in series}
    layers = unnamed_layers(files, [entry for entry in others if is_picture(entry.path)])
    for file in (file for file in files if file not in in_series):
        with report.refuse_on_error(file.path):
            name = layers.get(file) or pairing_key(file.path)
            if name not in pictures and file.path.casefold().endswith(".rsml"):
                named = (pairing_key(normal_path(each)) for each in pictures_named_in(file.read()))
                name = next((each for each in named if each in pictures), name)
            names[file] = name
    return names, series


def _pair_by_pattern(
    selection: PatternMatches,
    pool: FilePool,
    legends: Legends,
    options: ImportOptions,
    report: ImportReport,
) -> Iterator[Sample]:
    masks = {
        entry: match for entry, match in selection.annotations.items() if pool.is_remaining(entry)
    }
    found = pairs_by_pattern(selection.pictures, masks, report)
    name_is_folder = "{name}" in posixpath.dirname(options.pictures)
    for picture, match in selection.pictures.items():
        if len(annotations := found.get(picture, [])) > 1 and options.source == "skeleton":
            report.refuse(
                picture.path,
                f"Its skeleton could be {as_list([e.path for e in annotations], 'or')}.",
            )
        elif annotations:
            annotations.sort(key=lambda e: (is_tracing(e.path), e.path))
            for are_tracings, group in groupby(annotations, lambda e: is_tracing(e.path)):
                sample = _paired_sample(
                    picture, same_kind := list(group), match.name, legends, options
                )
                if len(set(labels := [masks[entry].label for entry in same_kind])) > 1:
                    if are_tracings:
                        report.refuse(picture.path, "Its tracings differ in their {label}.")
                        continue
                    sample = replace(sample, load=partial(_load_labelled, sample, labels))
                yield replace(sample, has_class=not name_is_folder)
        elif pool.is_remaining(picture):
            report.refuse(picture.path, "No annotation that fits --annotations has its name.")


def _paired_sample(
    picture: FileEntry,
    others: Sequence[FileEntry],
    name: str,
    legends: Legends,
    options: ImportOptions,
) -> Sample:
    if is_tracing(others[0].path):
        tracings = {
            tracing_role(entry.path, position): entry for position, entry in enumerate(others)
        }
        return Sample(picture, loader_of({"picture": picture} | tracings), others[0].path, name)
    roles = ["skeleton"] if options.source == "skeleton" else map(mask_role, range(len(others)))
    files = {"picture": picture, **dict(zip(roles, others, strict=True)), **legends.of(others[0])}
    return Sample(picture, loader_of(files), others[0].path, name)


def _load_labelled(sample: Sample, labels: list[str]) -> SampleFiles:
    return sample.load() | {MASK_LABELS: json.dumps(labels).encode()}


def _with_listed_split(
    sample: Sample, lists: dict[tuple[str, str], tuple[Split, FileEntry]]
) -> Sample:
    """A split list that lies among the masks names the masks, and not their photographs."""
    root = sample.picture.root
    found = lists.get((root, sample.path)) or lists.get((root, sample.annotation))
    if sample.split or not found:
        return sample
    split, file = found
    return replace(sample, split=split, split_source=file.path)


def _with_pattern_fields(
    samples: list[Sample], selection: PatternMatches, report: ImportReport
) -> Iterator[Sample]:
    """Give each sample the `{split}` and the `{label}` that either pattern matched."""
    by_path = {entry.path: match for entry, match in selection.annotations.items()}
    unknown: dict[str, str] = {}
    for sample in samples:
        both = by_path.get(sample.annotation), selection.pictures.get(sample.picture)
        matches = [match for match in both if match]
        texts = [match.split for match in matches if match.split]
        label = next((match.label for match in matches if match.label), "")
        if text := next(filter(split_in, texts), None):
            source = f"{text} in the pattern"
            yield replace(sample, label=label, split=split_in(text), split_source=source)
        else:
            unknown |= {text: sample.path for text in texts[:1] if text not in unknown}
            yield replace(sample, label=label)
    for text, path in unknown.items():
        report.note(path, f'Its {{split}} is "{text}", which is not train, val or test.')


def _one_per_picture(
    samples: list[Sample], options: ImportOptions, report: ImportReport
) -> Iterator[Sample]:
    by_picture = defaultdict(list)
    for sample in samples:
        by_picture[sample.picture].append(sample)
    for picture, candidates in by_picture.items():
        preferred = _prefer_masks_to_tracings(candidates, report)
        annotations = sorted({sample.annotation for sample in preferred})
        if len(preferred) == 1:
            yield preferred[0]
        elif len(annotations) == 1:
            report.refuse(picture.path, f"{annotations[0]} lists it twice.")
        elif options.annotations and len(splits := {s.split for s in preferred if s.split}) > 1:
            report.refuse(
                picture.path,
                f"{as_list(annotations)} put it in different splits: {as_list(sorted(splits))}.",
            )
        elif options.annotations:
            stated = next((sample for sample in preferred if sample.split), preferred[0])
            has_polygons = any(sample.has_polygons for sample in preferred)
            yield replace(stated, load=partial(_load_all, preferred), has_polygons=has_polygons)
        else:
            report.refuse(picture.path, _ambiguous_annotations(preferred, annotations))


def _prefer_masks_to_tracings(samples: list[Sample], report: ImportReport) -> list[Sample]:
    """A mask or an outline is the real shape, while a tracing only gives an estimate of it."""
    if not (others := [sample for sample in samples if not is_tracing(sample.annotation)]):
        return samples
    for sample in (sample for sample in samples if is_tracing(sample.annotation)):
        report.note(
            sample.annotation,
            "Its photograph has a mask or outlines too, which are used instead. To use the "
            'tracing, give --pictures "{}" --annotations "{}".'.format(*patterns_of(sample)),
        )
    return others


def _load_all(samples: list[Sample]) -> SampleFiles:
    loaded = [sample.load() for sample in samples]
    if not all("outlines" in files for files in loaded):
        raise InputError("--annotations fits both its masks and its outlines. Choose one kind.")
    joined, extras = list[Outline](), Extras()
    for sample, files in zip(samples, loaded, strict=True):
        outlines = read_outlines(files["outlines"]).targets
        given, earlier = read_extras(files.get(EXTRAS)), list(joined)
        for position, outline in enumerate(outlines):
            outline.label = outline.label or sample.label
            # The same label on the same pixels is one object that both files list.
            if not (outline.label and outline in earlier):
                extras.ids |= {len(joined): given.ids[position]} if position in given.ids else {}
                joined.append(outline)
        extras.image = extras.image or given.image
        extras.ignored += [each for each in given.ignored if each not in extras.ignored]
    categories = [each for files in loaded for each in read_categories(files.get(CATEGORIES))]
    files = loaded[0] | {"outlines": Outlines(targets=joined).model_dump_json().encode()}
    files |= merge_polylines([each[POLYLINES] for each in loaded if POLYLINES in each])
    return files | extra_files(extras, encode_categories(categories) if categories else None)


def _ambiguous_annotations(samples: list[Sample], annotations: list[str]) -> AmbiguityError:
    # COCO's `person_keypoints` only repeats the people of its `instances`.
    samples = [s for s in samples if "keypoints" not in posixpath.basename(s.annotation)] or samples
    offers = list(dict.fromkeys(sorted(map(patterns_of, samples))))[:4]
    # Each annotation may also hold one object, so offer a pattern that takes them all.
    is_joinable = len(samples) > 1 == len({pictures for pictures, _ in offers})
    if is_joinable and (all_in_one := merge_patterns([pattern for _, pattern in offers])):
        offers.append((offers[0][0], all_in_one))
    choices = [f'--pictures "{pictures}" --annotations "{pattern}"' for pictures, pattern in offers]
    return AmbiguityError(
        f"Its annotation could be {as_list(annotations, 'or')}. Give {', or '.join(choices)}.",
        *({"pictures": pictures, "annotations": pattern} for pictures, pattern in offers),
    )
