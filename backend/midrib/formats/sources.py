"""Lists the files in folders and zips, without unpacking anything."""

import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO, NamedTuple, Self

from midrib.errors import InputError, OutageError
from midrib.formats.names import is_junk, item_name, name_key, normal_path
from midrib.limits import MAX_EXPANDED_BYTES, MAX_FILE_BYTES, MAX_FILES

Opener = Callable[[], IO[bytes]]


class Refusal(NamedTuple):
    file: str
    reason: str


@dataclass(frozen=True, eq=False, slots=True)
class Entry:
    path: str
    opener: Opener

    def read(self) -> bytes:
        try:
            with self.opener() as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except OutageError:
            raise
        except Exception as error:  # each of zip's compression methods has errors of its own
            raise InputError(f"It cannot be read: {error}.") from error
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"It is over the limit of {MAX_FILE_BYTES >> 20} MB a file.")
        return data


class Listing(ExitStack):
    """The entries of several files, folders and zips. Keeps the zips open until it is closed."""

    def __init__(self, zip_encoding: str = "utf-8") -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.refusals: list[Refusal] = []
        self._zip_encoding = zip_encoding

    def add_path(self, source: Path, leave_out: Path | None = None) -> Self:
        if not source.is_dir():
            return self.add_file(source.name, partial(FileIO, source))
        source, leave_out = source.resolve(), leave_out and leave_out.resolve()
        for path in sorted(source.rglob("*")):
            if (
                path.is_file()
                and leave_out not in path.parents[: len(path.parts) - len(source.parts)]
            ):
                self.add_file(path.relative_to(source).as_posix(), partial(FileIO, path))
        return self

    def required(self) -> list[Entry]:
        """The entries, for work that cannot do without them. If there are none, it says why."""
        if not self.entries and self.refusals:
            raise InputError(f"{self.refusals[0].file}: {self.refusals[0].reason}")
        return self.entries

    def add_file(self, name: str, opener: Opener) -> Self:
        path = normal_path(name)
        if is_junk(path):
            return self
        try:
            is_zip = path.casefold().endswith(".zip")
            found = self._unzip(opener) if is_zip else [Entry(path, opener)]
            if len(self.entries) + len(found) > MAX_FILES:
                raise InputError(f"It goes over the limit of {MAX_FILES:,} files at a time.")
            self.entries += found
        except InputError as error:
            self.refusals.append(Refusal(path, str(error)))
        return self

    def _unzip(self, opener: Opener) -> list[Entry]:
        try:
            file = self.enter_context(opener())
            archive = zipfile.ZipFile(file, metadata_encoding=self._zip_encoding)
        except UnicodeDecodeError as error:
            raise InputError(
                f"Its file names are not in {self._zip_encoding}. Give the zip's name encoding, "
                "such as cp437 (Western), cp949 (Korean), cp932 (Japanese) or gbk (Chinese)."
            ) from error
        except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
            raise InputError("It is not a zip file, or it is damaged.") from error
        members = [info for info in archive.infolist() if not info.filename.endswith(("/", "\\"))]
        if any(info.flag_bits & 1 for info in members):
            raise InputError("It is protected by a password. Zip it again without one.")
        if sum(info.file_size for info in members) > MAX_EXPANDED_BYTES:
            raise InputError(f"It expands to over the limit of {MAX_EXPANDED_BYTES >> 30} GB.")
        entries = [Entry(normal_path(m.filename), partial(archive.open, m)) for m in members]
        if not (entries := [entry for entry in entries if not is_junk(entry.path)]):
            raise InputError("The zip holds no files.")
        return sorted(entries, key=lambda entry: entry.path)


class Names:
    """Gives out item names, each once."""

    def __init__(self) -> None:
        self._paths: dict[str, str] = {}

    def claim(self, path: str) -> str:
        name = item_name(path)
        if (other := self._paths.get(name_key(name))) is not None:
            if other == path:
                raise InputError("The upload has it twice, or has two annotations of it.")
            raise InputError(f"Its name, less the extension, is taken by {other}.")
        self._paths[name_key(name)] = path
        return name
