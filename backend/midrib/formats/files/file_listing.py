"""Lists the files in folders and archives. A zip is read in place, without being unpacked."""

import gzip
import io
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, Self, cast

from midrib.errors import InputError, OutageError
from midrib.formats.files.folder_walk import walk
from midrib.formats.files.names import is_junk, normal_path
from midrib.formats.files.spool import Spool
from midrib.formats.importing.paths.path_words import is_role, split_named
from midrib.limits import (
    MAX_EXPANDED_BYTES,
    MAX_FILE_BYTES,
    MAX_FILES,
    MAX_NESTING,
    check_file_size,
)

Opener = Callable[[], IO[bytes]]

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_MAX_OPEN_ZIPS = 32  # further ones are copied to the spool


class Refusal(NamedTuple):
    file: str
    reason: str


@dataclass(frozen=True, eq=False, slots=True)
class FileEntry:
    path: str
    opener: Opener
    root: str = ""  # the folder or archive that `path` starts from
    size: int = 0  # as its folder or archive states it, or 0 if that is unknown
    archive: str = ""  # the path of the archive that holds it

    @classmethod
    def of(cls, path: str, data: bytes) -> Self:
        return cls(path, partial(io.BytesIO, data))

    def read(self) -> bytes:
        with _translate_errors("It cannot be read: {}."), self.opener() as file:
            check_file_size(self.size)
            data = file.read(MAX_FILE_BYTES + 1)
        check_file_size(len(data))
        return data


class FileListing(ExitStack):
    """The entries of several files, folders and archives. They can be read until this is closed."""

    def __init__(self, zip_encoding: str = "utf-8") -> None:
        super().__init__()
        self.entries: list[FileEntry] = []
        self.refusals: list[Refusal] = []
        self._zip_encoding, self._spool = zip_encoding, Spool()
        self._open_zips = self._expanded = 0
        self.callback(self._spool.close)

    def add_path(self, source: Path, leave_out: Path | None = None) -> Self:
        if not source.is_dir():
            return self.add_disk_file(source.name, source)
        root = source.resolve().name
        for path in walk(source, leave_out):
            self.add_disk_file(path.relative_to(source).as_posix(), path, root)
        return self

    def add_disk_file(self, name: str, path: Path, root: str = "") -> Self:
        size = path.stat().st_size if path.is_file() else 0
        return self.add_file(name, partial(io.FileIO, path), root, size)

    def add_file(self, name: str, opener: Opener, root: str = "", size: int = 0) -> Self:
        self._add(FileEntry(normal_path(name), opener, normal_path(root), size), depth=0)
        return self

    def require_entries(self) -> list[FileEntry]:
        """Return the entries. If there are none because of a refusal, raise its reason."""
        if not self.entries and self.refusals:
            raise InputError(f"{self.refusals[0].file}: {self.refusals[0].reason}")
        return self.entries

    def _add(self, entry: FileEntry, depth: int) -> None:
        if is_junk(entry.path):
            return
        try:
            if _ARCHIVE.search(entry.path):
                for member in self._members(entry, depth):
                    self._add(member, depth + 1)
            else:
                self._count_against_limits(1, 0)
                self.entries.append(_without_gzip(entry))
        except InputError as error:
            self.refusals.append(Refusal(entry.path, str(error)))

    def _members(self, archive: FileEntry, depth: int) -> list[FileEntry]:
        if depth >= MAX_NESTING:
            raise InputError(f"It lies over the limit of {MAX_NESTING} archives deep.")
        kind = "zip" if archive.path.casefold().endswith(".zip") else "tar"
        with _translate_errors(f"It is not a {kind} file, or it is damaged."):
            files = self._unzip(archive, depth) if kind == "zip" else list(self._untar(archive))
        if not (files := [member for member in files if not is_junk(member.path)]):
            raise InputError(f"The {kind} holds no files.")
        # An archive counts as a folder of its name, unless it holds just one such folder.
        tops = {member.path.partition("/")[0] if "/" in member.path else "" for member in files}
        folder, stem = posixpath.split(archive_stem(archive.path))
        top = min(tops) if len(tops) == 1 else ""
        is_plain = top and not (is_role(top) or split_named(top) or split_named(stem))
        has_top_folder = is_plain or top.casefold() == stem.casefold()
        root = normal_path(f"{archive.root}/{folder}/{'' if has_top_folder else stem}")
        members = [FileEntry(m.path, m.opener, root, m.size, archive.path) for m in files]
        return sorted(members, key=lambda member: member.path)

    def _unzip(self, zipped: FileEntry, depth: int) -> list[FileEntry]:
        if depth or self._open_zips >= _MAX_OPEN_ZIPS:
            with zipped.opener() as source:
                size = zipped.size if depth else source.seek(0, io.SEEK_END)
                source.seek(0)
                file = self._spool.add(source, size)()
        else:
            file = self.enter_context(zipped.opener())
            self._open_zips += 1
        try:
            archive = zipfile.ZipFile(file, metadata_encoding=self._zip_encoding)
        except UnicodeDecodeError as error:
            raise InputError(
                f"Its file names are not in {self._zip_encoding}. Give the zip's name encoding, "
                "such as cp437 (Western), cp949 (Korean), cp932 (Japanese) or gbk (Chinese)."
            ) from error
        members = [info for info in archive.infolist() if not info.filename.endswith(("/", "\\"))]
        if any(info.flag_bits & 1 for info in members):
            raise InputError("It is protected by a password. Zip it again without one.")
        self._count_against_limits(len(members), sum(info.file_size for info in members))
        return [
            FileEntry(normal_path(m.filename), partial(archive.open, m), size=m.file_size)
            for m in members
        ]

    def _untar(self, tarred: FileEntry) -> Iterator[FileEntry]:
        """A tar can only be read from its start, so each member is copied to the spool."""
        copies: dict[str, Opener] = {}
        with (
            tarred.opener() as file,
            tarfile.open(fileobj=file, mode="r|*", encoding=self._zip_encoding) as archive,
        ):
            for count, member in enumerate(archive, 1):
                self._count_against_limits(count, member.size)
                path = normal_path(member.name)
                start = posixpath.dirname(path) if member.issym() else ""
                linked = posixpath.normpath(posixpath.join(start, member.linkname))
                if member.isfile():
                    if member.size > MAX_FILE_BYTES and not _ARCHIVE.search(path):
                        raise InputError(f"Its {path} is over {MAX_FILE_BYTES >> 20} MB.")
                    content = cast(IO[bytes], archive.extractfile(member))
                    copies[path] = self._spool.add(content, member.size)
                    yield FileEntry(path, copies[path], size=member.size)
                elif member.linkname and linked in copies:
                    yield FileEntry(path, copies[linked])
                elif member.linkname and not is_junk(path):
                    self.refusals.append(Refusal(path, "It is a link, and the tar lacks its file."))

    def _count_against_limits(self, files: int, size: int) -> None:
        if len(self.entries) + files > MAX_FILES:
            raise InputError(f"It goes over the limit of {MAX_FILES:,} files at a time.")
        if self._expanded + size > MAX_EXPANDED_BYTES:
            raise InputError(f"It expands to over the limit of {MAX_EXPANDED_BYTES >> 30} GB.")
        self._expanded += size


def archive_stem(name: str) -> str:
    return _ARCHIVE.sub("", name)


def _without_gzip(entry: FileEntry) -> FileEntry:
    """Present a file such as `a.ppm.gz` as `a.ppm`."""
    if not entry.path.casefold().endswith(".gz"):
        return entry
    return FileEntry(
        entry.path[:-3], lambda: cast(IO[bytes], gzip.open(io.BytesIO(entry.read()))), entry.root
    )


@contextmanager
def _translate_errors(message: str) -> Iterator[None]:
    try:
        yield
    except (InputError, OutageError):
        raise
    except Exception as error:  # each method of compression has errors of its own
        # A remote store's error has no `strerror`, and its text would reveal the file's location.
        reason = "it is missing" if isinstance(error, FileNotFoundError) else error
        raise InputError(message.format(getattr(error, "strerror", None) or reason)) from error
