"""Works out which files of an upload make which items."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from midrib.errors import AmbiguityError, InputError
from midrib.formats.documents import parse_json
from midrib.formats.outlines import Outlines
from midrib.formats.path_hints import pairing_key, role_of, split_named
from midrib.formats.reading.coco import coco_samples, is_coco
from midrib.formats.reading.cvat import cvat_samples
from midrib.formats.reading.exported import exported_samples
from midrib.formats.reading.labelme import is_labelme, labelme_sample
from midrib.formats.reading.legends import Legends
from midrib.formats.reading.looks import looks_like_mask, looks_like_skeleton
from midrib.formats.reading.options import Options
from midrib.formats.reading.pages import pages_of
from midrib.formats.reading.pairing import Kinds, pairs, pairs_by_pattern
from midrib.formats.reading.patterns import covering, patterns_for
from midrib.formats.reading.pool import Pool, is_picture, is_picture_or_array
from midrib.formats.reading.samples import Files, Report, Sample, listed, loading, mask_role
from midrib.formats.reading.selection import Selection, select
from midrib.formats.reading.voc import voc_samples
from midrib.formats.reading.yolo import yolo_samples
from midrib.formats.sources import Entry


def _is_mat(path: str) -> bool:
    return path.casefold().endswith(".mat")


_KINDS = {
    "image_and_shape": Kinds(
        "photograph", "mask", lambda path: _is_mat(path) or role_of(path) == "mask", looks_like_mask
    ),
    "skeleton": Kinds(
        "shape",
        "skeleton",
        lambda path: _is_mat(path) or role_of(path) == "skeleton",
        looks_like_skeleton,
    ),
}


def find_samples(entries: Iterable[Entry], options: Options, report: Report) -> list[Sample]:
    """Each reader takes the files that it knows. Whatever none can use is refused."""
    pool, has_masks = Pool(entries), options.source in ("shape", "image_and_shape")
    samples = [] if options.pictures else list(exported_samples(pool, report))
    legends = Legends(pool if has_masks else Pool([]), report)
    selection = select(pool, options, report) if options.pictures else None
    pool = Pool(selection.entries) if selection else pool
    for file in pool.left(".json"):
        with report.refusing(pool.take(file).path):
            samples += _from_json(file, pool, options, report)
    if options.source == "image_and_shape":
        samples += [] if selection else voc_samples(pool, legends, report)
        for file in pool.left(".xml"):
            with report.refusing(pool.take(file).path):
                samples += cvat_samples(file, pool, report)
        samples += yolo_samples(pool, report)
    if not options.has_pairs:
        samples += [Sample(e, loading({"picture": e} | legends.of(e))) for e in pool.left()]
    elif selection:
        samples += _by_pattern(selection, pool, legends, options, report)
    else:
        annotated = [sample.picture for sample in samples if sample.annotation]
        samples += _by_name(annotated, pool, legends, options, report)
    if selection:
        samples = [_with_split(sample, selection) for sample in samples]
    return sorted(_without_rivals(samples, options, report), key=lambda sample: sample.path)


def patterns_of(sample: Sample) -> tuple[str, str]:
    name = sample.shared_name or posixpath.splitext(posixpath.basename(sample.path))[0]
    return patterns_for(sample.path, sample.annotation, name)


def _from_json(file: Entry, pool: Pool, options: Options, report: Report) -> Iterator[Sample]:
    document = parse_json(file.read())
    if not isinstance(document, dict) or not (is_coco(document) or is_labelme(document)):
        raise InputError("It is neither a COCO instances file nor a LabelMe file.")
    if options.source != "image_and_shape":
        raise AmbiguityError(
            "Annotations need a dataset of photographs with shapes (--source image_and_shape).",
            {"source": "image_and_shape"},
        )
    if is_labelme(document):
        yield labelme_sample(file, document, pool, report)
    else:
        yield from coco_samples(file, document, pool, options, report)


def _by_name(
    annotated: list[Entry], pool: Pool, legends: Legends, options: Options, report: Report
) -> Iterator[Sample]:
    if options.source == "skeleton":
        pictures = {pairing_key(entry.path) for entry in pool.left() if is_picture(entry.path)}
        for file in pool.left(".mat"):
            if pairing_key(file.path) not in pictures:
                yield Sample(file, loading({"picture": pool.take(file)}))
    for entry in pool.left():  # a file that cannot be read is nobody's rival
        if not is_picture_or_array(entry.path):
            try:
                pages_of(entry.read())
            except InputError as error:
                report.refuse(pool.take(entry).path, error)
    found = pairs(pool.left(), annotated, _KINDS[options.source], report)
    counts = Counter([*annotated, *(pair.first for pair in found)])
    for picture, other, name, is_guess in found:
        if is_guess and counts[picture] == 1:
            report.note(
                other.path,
                "It is paired with a picture whose name or folder is only partly its own.",
            )
        yield _paired(picture, [other], name, legends, options)


def _by_pattern(
    selection: Selection, pool: Pool, legends: Legends, options: Options, report: Report
) -> Iterator[Sample]:
    masks = {entry: own for entry, own in selection.annotations.items() if pool.is_left(entry)}
    found = pairs_by_pattern(selection.pictures, masks, report)
    name_is_folder = "{name}" in posixpath.dirname(options.pictures)
    for picture, match in selection.pictures.items():
        if len(own := found.get(picture, [])) > 1 and options.source == "skeleton":
            report.refuse(
                picture.path, f"Its skeleton could be {listed([e.path for e in own], 'or')}."
            )
        elif own:
            sample = _paired(
                picture, sorted(own, key=lambda e: e.path), match.name, legends, options
            )
            yield replace(sample, has_class=not name_is_folder)
        elif pool.is_left(picture):
            report.refuse(picture.path, "No annotation that fits --annotations has its name.")


def _paired(
    picture: Entry, others: Sequence[Entry], name: str, legends: Legends, options: Options
) -> Sample:
    roles = ["skeleton"] if options.source == "skeleton" else map(mask_role, range(len(others)))
    files = {"picture": picture, **dict(zip(roles, others, strict=True)), **legends.of(others[0])}
    return Sample(picture, loading(files), others[0].path, name)


def _with_split(sample: Sample, selection: Selection) -> Sample:
    match = selection.pictures.get(sample.picture)
    return replace(sample, split=(match and split_named(match.split)) or sample.split)


def _without_rivals(samples: list[Sample], options: Options, report: Report) -> Iterator[Sample]:
    by_picture = defaultdict(list)
    for sample in samples:
        by_picture[sample.picture].append(sample)
    for picture, own in by_picture.items():
        annotations = sorted({sample.annotation for sample in own})
        if len(own) == 1:
            yield own[0]
        elif len(annotations) == 1:
            report.refuse(picture.path, f"{annotations[0]} lists it twice.")
        elif options.annotations:
            yield replace(own[0], load=partial(_load_all, own))
        else:
            report.refuse(picture.path, _rivalry(own, annotations))


def _load_all(samples: list[Sample]) -> Files:
    loaded = [sample.load() for sample in samples]
    if not all("outlines" in files for files in loaded):
        raise InputError("--annotations fits both its masks and its outlines. Choose one kind.")
    parsed = (Outlines.model_validate_json(files["outlines"]) for files in loaded)
    joined = Outlines(targets=[target for own in parsed for target in own.targets])
    return loaded[0] | {"outlines": joined.model_dump_json().encode()}


def _rivalry(samples: list[Sample], annotations: list[str]) -> AmbiguityError:
    offers = list(dict.fromkeys(sorted(map(patterns_of, samples))))[:4]
    # They may also be one object each.
    if len({own for own, _ in offers}) == 1 and (every := covering([own for _, own in offers])):
        offers.append((offers[0][0], every))
    choices = [f'--pictures "{pictures}" --annotations "{own}"' for pictures, own in offers]
    return AmbiguityError(
        f"Its annotation could be {listed(annotations, 'or')}. Give {', or '.join(choices)}.",
        *({"pictures": pictures, "annotations": own} for pictures, own in offers),
    )
