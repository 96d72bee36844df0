"""What the readers have in common."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from midrib.choices import FileRole, Split
from midrib.errors import InputError
from midrib.formats.outlines import Outline, Outlines
from midrib.formats.rle import Rle
from midrib.formats.sources import Entry, Refusal
from midrib.skeleton.arrays import Mask

Files = dict[FileRole, bytes]


class Note(NamedTuple):
    file: str
    note: str


@dataclass
class Report:
    refusals: list[Refusal] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @contextmanager
    def refusing(self, file: str) -> Iterator[None]:
        """Bad input in the block costs that file and nothing more."""
        try:
            yield
        except InputError as error:
            self.refusals.append(Refusal(file, str(error)))


@dataclass(frozen=True, slots=True)
class Sample:
    """What will be one item. Nothing of it is in memory until it is loaded."""

    path: str  # gives the name, and stands for the sample in reports
    load: Callable[[], Files]
    split: Split | None = None


@dataclass(frozen=True)
class RawTarget:
    """As it was given, before any cleaning."""

    label: str
    shape: Mask
    skeleton: Mask | None = None


def encode_outlines(targets: Sequence[RawTarget]) -> bytes:
    outlines = [
        Outline(
            label=target.label,
            shape=Rle.of(target.shape),
            skeleton=None if target.skeleton is None else Rle.of(target.skeleton),
        )
        for target in targets
    ]
    return Outlines(targets=outlines).model_dump_json().encode()


def loading(entries: dict[FileRole, Entry]) -> Callable[[], Files]:
    return lambda: {role: entry.read() for role, entry in entries.items()}
