"""Writes a GT folder to disk, where an earlier run may already have written one."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from midrib.errors import InputError
from midrib.formats.files.zip_writer import FileContent, chunks_of
from midrib.formats.gt.folder import MANIFEST, MEASURES_CSV, FolderContents, FolderItem
from midrib.formats.gt.kept_edits import KeptEdits
from midrib.formats.gt.manifest import Manifest, Origin, parse_manifest
from midrib.formats.gt.parts.table import PARTS
from midrib.formats.gt.reader import open_gt
from midrib.formats.gt.writer import folder_files
from midrib.formats.importing.samples import as_list

_SUBFOLDERS = {"shape", "skeleton", "graph", *PARTS}.union(
    *(part.other_folders for part in PARTS.values())
)


class OutputFolder:
    """Replaces an earlier run of the same kind, but never its edits, other work or the input."""

    def __init__(
        self, folder: Path, source: Path, origin: Origin, contents: FolderContents
    ) -> None:
        if contents.needs("history"):
            raise InputError("Only a server has a history of submissions to include.")
        self._folder, source = folder.resolve(), source.resolve()
        written_to = [self._folder / name for name in _SUBFOLDERS]
        if source == self._folder or any(map(source.is_relative_to, written_to)):
            raise InputError(f"Writing to {folder} would write over the input. Choose another.")
        self._origin, self._contents = origin, contents
        self._earlier: Manifest | None = None
        self._edits, self._notes, self._table = KeptEdits(None), list[str](), b""
        if (folder / MANIFEST).exists():
            try:
                self._earlier = parse_manifest((folder / MANIFEST).read_bytes())
            except InputError:
                self._earlier = None
            if self._earlier is None or self._earlier.origin != origin:
                raise InputError(f"{folder} holds voted GT or other work. Choose another folder.")
            self._read_edits(folder)

    def write(self, items: Iterable[FolderItem], settings: Mapping[str, Any]) -> list[str]:
        """Write the folder. Return notes for the user on what became of the earlier run."""
        edits, notes = self._edits, list(self._notes)
        if self._earlier and edits.mark_earlier(self._earlier):
            temporary = self._folder / f".{MANIFEST}.partial"
            temporary.write_text(
                self._earlier.model_dump_json(indent=1, exclude_unset=True), "utf-8"
            )
            temporary.replace(self._folder / MANIFEST)
        digest = hashlib.sha256(self._table).hexdigest()
        is_edited = self._earlier and digest != self._earlier.files.get(MEASURES_CSV)
        backup = self._back_up_table() if self._table and is_edited else None
        manifest = Manifest.new(self._origin, settings, self._contents)
        files = folder_files(map(edits.apply, items), manifest, partial(edits.mark_new, manifest))
        if removed := self._write_files(files):
            notes.append(f"Removed {removed} of the files that an earlier run had written.")
        if edits.count:
            notes.append(f"Items that keep their edits from {MEASURES_CSV}: {edits.count:,}.")
        if edits.lost:
            notes.append(
                f"This run has no {as_list(edits.lost, 'or')}, so those edits are not kept."
            )
            backup = backup or self._back_up_table()
        return notes + ([f"The earlier {MEASURES_CSV} is saved as {backup}."] if backup else [])

    def _read_edits(self, folder: Path) -> None:
        try:
            with open_gt(folder) as gt:
                self._edits = KeptEdits(gt)
                self._notes = [f"{MEASURES_CSV}: {note}" for note in gt.notes]
                self._table = gt.table.read() if gt.table else b""
        except InputError as error:
            raise InputError(
                f"{folder} has edits that cannot be read, and that a new run would replace. {error}"
            ) from error

    def _back_up_table(self) -> str:
        """Save the earlier `measures.csv`, which may have rows and columns that the user added."""
        names = (f"{MEASURES_CSV}.{number}.bak" for number in count(1))
        name = next(name for name in names if not (self._folder / name).exists())
        (self._folder / name).write_bytes(self._table)
        return name

    def _write_files(self, files: Iterable[tuple[str, FileContent]]) -> int:
        """Write the files, remove those that only the earlier run had, and return their number."""
        left_over = dict(self._earlier.files) if self._earlier else {}
        for name, data in files:
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (self._folder / name).open("wb") as file:
                file.writelines(chunks_of(data))
            left_over.pop(name, None)
        untouched = [name for name, digest in left_over.items() if self._is_unchanged(name, digest)]
        for name in untouched:
            (self._folder / name).unlink()
        return len(untouched)

    def _is_unchanged(self, name: str, digest: str) -> bool:
        path = (self._folder / name).resolve()
        inside = path.is_relative_to(self._folder) and path.is_file()
        return inside and hashlib.sha256(path.read_bytes()).hexdigest() == digest


def check_folder_for_maps(folder: Path, source: Path) -> None:
    """Refuse a folder where a map, named as its picture, could replace a picture or GT."""
    folder, source = folder.resolve(), source.resolve()
    if folder == (source if source.is_dir() else source.parent):
        raise InputError(f"Writing to {folder} would write over the input. Choose another.")
    for parent in (folder, *folder.parents):
        is_in_a_part = parent != folder and folder.relative_to(parent).parts[0] in _SUBFOLDERS
        if is_in_a_part and (parent / MANIFEST).exists():
            raise InputError(f"{folder} is a part of a GT folder. Choose another.")
