"""The types that all readers share: a sample, its files, its targets and the import's report."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from midrib.choices import Split
from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.file_listing import FileEntry, Refusal
from midrib.formats.files.rle import Rle
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.gt.scale import Scale
from midrib.formats.stored.extras import CATEGORIES, EXTRAS, CocoIds, Extras
from midrib.formats.stored.outlines import Outline, Outlines, read_outlines
from midrib.formats.stored.polylines import POLYLINES
from midrib.skeleton.arrays import Mask
from midrib.skeleton.traced.traced_graph import TracedGraph

# The files that one item is made from, by role. There is always a `picture`. With it come
# `outlines`; or a `skeleton`; or `mask`, `mask 2` and so on, perhaps with VOC's `classes`; or
# tracings as `rsml`, `rsml 2`, `swc`, `napari` and so on, perhaps with a `placement`.
# A legend is `class_names`, `labelmap` or `csv`.
# Outlines may have `extras`, `categories` and `polylines`.
SampleFiles = dict[str, bytes]
OfferedOptions = tuple[tuple[str, str], ...]  # options, each with its value

# By extension. A browser adds .txt to an SWC file that it saves from a page, such as NeuroMorpho's.
TRACING_ROLES = {"rsml": "rsml", "swc": "swc", "eswc": "swc", "swc.txt": "swc", "csv": "napari"}
MASK_LABELS = "mask_labels"  # the role of a JSON list with a label for each mask, from a pattern

_MAX_NAMED = 5


class Note(NamedTuple):
    file: str
    note: str


@dataclass
class ImportReport:
    refusals: list[Refusal] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    offers: Counter[OfferedOptions] = field(
        default_factory=Counter
    )  # counts the refusals that each would resolve

    def refuse(self, file: str, reason: str | InputError) -> None:
        self.refusals.append(Refusal(file, str(reason)))
        if isinstance(reason, AmbiguityError):
            self.offers.update(tuple(offer.items()) for offer in reason.offers)

    def note(self, file: str, *notes: str) -> None:
        self.notes += [Note(file, note) for note in notes]

    @contextmanager
    def refuse_on_error(self, file: str) -> Iterator[None]:
        """Turn an `InputError` in the block into a refusal of that file, and go on."""
        try:
            yield
        except InputError as error:
            self.refuse(file, error)


@dataclass(frozen=True, slots=True)
class Sample:
    """The source of one item, or of one for each page. It holds no data until it is loaded."""

    picture: FileEntry  # gives the name, and stands for the sample in reports
    load: Callable[[], SampleFiles]
    annotation: str = ""  # the path of the file that its targets come from, if that is another
    shared_name: str = ""  # the part of both paths by which they pair
    split: Split | None = None
    split_source: str = ""  # where that is stated, for the preview
    label: str = ""  # from a pattern's {label}, for targets that have none of their own
    has_polygons: bool = False  # its outlines were drawn as polygons, which can leave pinholes
    has_class: bool = True  # its folders may name its class
    # The split and labels of an item from a GT folder are final, even if it has none.
    is_from_gt_folder: bool = False
    scale: Scale | None = None  # as its GT folder states it
    is_scale_set_for_item: bool = False  # by a person, as its GT folder records
    is_outlined_by_model: bool = False  # as far as its files tell

    @property
    def path(self) -> str:
        return self.picture.path


@dataclass(frozen=True)
class RawTarget:
    """A target as it was given, before any cleaning."""

    label: str
    shape: Mask
    skeleton: Mask | None = None
    tracing: TracedGraph | None = None  # its shape and skeleton are drawn from this
    network: NetworkRecord | None = None  # from a GT folder of networks or trees
    coco: CocoIds | None = None
    drawn: Mask | None = None  # the pixels whose width a person drew


def encode_outlines(targets: Sequence[RawTarget], *, marks_drawn: bool = False) -> bytes:
    outlines = [
        Outline(
            label=target.label,
            shape=Rle.of(target.shape),
            skeleton=None if target.skeleton is None else Rle.of(target.skeleton),
            drawn=None if target.drawn is None else Rle.of(target.drawn),
        )
        for target in targets
    ]
    networks = {
        position: target.network.model_dump(mode="json")
        for position, target in enumerate(targets)
        if target.network
    }
    stored = Outlines(targets=outlines, networks=networks, marks_drawn=marks_drawn)
    return stored.model_dump_json().encode()


def extra_files(extras: Extras, categories: bytes | None = None) -> SampleFiles:
    files = {} if extras.is_empty else {EXTRAS: extras.encode()}
    return files | ({CATEGORIES: categories} if categories else {})


def decode_outlines(data: bytes) -> list[RawTarget]:
    stored = read_outlines(data)
    networks = {
        position: NetworkRecord.model_validate(record)
        for position, record in stored.networks.items()
    }
    return [
        RawTarget(
            outline.label,
            outline.shape.decode(),
            outline.skeleton.decode() if outline.skeleton else None,
            network=networks.get(position),
            drawn=outline.drawn.decode() if outline.drawn else None,
        )
        for position, outline in enumerate(stored.targets)
    ]


def loader_of(entries: dict[str, FileEntry]) -> Callable[[], SampleFiles]:
    return lambda: {role: entry.read() for role, entry in entries.items()}


def mask_role(position: int) -> str:
    return f"mask {position + 1}" if position else "mask"


def masks_in(files: SampleFiles) -> list[bytes]:
    """Return the masks in order. The keys' order is no guide, since PostgreSQL does not keep it."""
    return [files[role] for role in map(mask_role, range(len(files))) if role in files]


def mask_labels_in(files: SampleFiles) -> dict[int, str]:
    """Return the labels by the mask's position."""
    return dict(enumerate(json.loads(files.get(MASK_LABELS, b"[]"))))


def tracing_role(path: str, position: int) -> str:
    role = next(role for end, role in TRACING_ROLES.items() if path.casefold().endswith(f".{end}"))
    return f"{role} {position + 1}" if position else role


def tracing_roles(files: SampleFiles) -> list[str]:
    """Return the roles of the tracings, in order."""
    roles = (role for role in files if role.startswith((*TRACING_ROLES.values(), POLYLINES)))
    return sorted(roles, key=lambda role: int(role.partition(" ")[2] or 1))


def as_list(words: Sequence[object], last: str = "and") -> str:
    """Join words for a message, as in `a, b and c`."""
    named = [str(word) for word in words[:_MAX_NAMED]]
    if len(words) > _MAX_NAMED:
        named.append(f"{len(words) - _MAX_NAMED:,} more")
    return f" {last} ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))
