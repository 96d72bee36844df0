"""The store of files. Each file is named by the SHA-256 of its content, and never changes.

Only the sweep deletes files. It first moves them to the trash, which is the folder `doomed`, and
they can still be read there.
"""

import hashlib
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar, cast

from fsspec import AbstractFileSystem, url_to_fs
from fsspec.implementations.local import LocalFileSystem

from midrib.errors import InputError
from midrib.server.store.outages import translate_storage_errors
from midrib.server.store.pins import Pins
from midrib.server.store.scratch import Scratch, new_stream_name

StoredFiles = list[tuple[str, str]]  # each one's path and digest

_PART = 8 * 2**20  # s3fs would buffer 50 MB of each file
_DELETING_THREADS = 8  # each mostly waits for the disk
_DIGEST = re.compile(r"[0-9a-f]{64}")

_Read = TypeVar("_Read")


class StoredFile(NamedTuple):
    digest: str
    size: int


def digest_of(data: bytes) -> str:
    """The name that a file with this content has in a store."""
    return hashlib.sha256(data).hexdigest()


class Storage:
    def __init__(self, location: str | Path) -> None:
        """`location` is an fsspec URL if it is a string.

        A path is a folder, and may contain `::`.
        """
        self._location = location
        self._files, self._root = _file_system(location)
        self.is_local = isinstance(self._files, LocalFileSystem)
        self.folder = Path(self._root) if self.is_local else None
        self.scratch = Scratch(self._files, f"{self._root}/scratch")
        self.pins = Pins(self._files, f"{self._root}/holds")

    def check(self) -> None:
        """Writes, reads and deletes a file.

        Raises OutageError or StoreSettingError if that fails.
        """
        files, _ = _file_system(self._location, retries=False)
        scratch, stream = Scratch(files, f"{self._root}/scratch"), new_stream_name()
        # Read first, since some stores create any bucket that is written to.
        scratch.take(stream, 0)
        scratch.put(stream, 0, b"check")
        scratch.take(stream, 0)
        scratch.discard(stream)

    def put(self, data: bytes) -> str:
        return self.put_file(BytesIO(data))

    def put_file(self, source: IO[bytes]) -> str:
        source.seek(0)
        digest: str = hashlib.file_digest(cast(Any, source), "sha256").hexdigest()
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
        path = self._path(digest)
        # The pin comes before the check for the file. `sweep.py` explains why.
        self.pins.add(digest)
        if self.is_local:
            _write_atomically(source, Path(path))
            return digest
        with translate_storage_errors():
            # One request is enough, where checking for the file first would take two.
            if size <= _PART:
                self._files.pipe_file(path, source.read())
            elif not self._files.exists(path):
                # Committed only once it is whole: closing alone would store a part of it.
                with self._files.open(path, "wb", _PART, autocommit=False) as target:
                    shutil.copyfileobj(source, target)
                target.commit()
        return digest

    def read(self, digest: str) -> bytes:
        if self.is_local:
            return self._read_live_or_trashed(digest, _read_local)
        return self.read_range(digest, None, None)

    def read_range(self, digest: str, start: int | None, stop: int | None) -> bytes:
        def read(path: str) -> bytes:
            with translate_storage_errors():
                return cast(bytes, self._files.cat_file(path, start=start, end=stop))

        return self._read_live_or_trashed(digest, read)

    def open(self, digest: str) -> IO[bytes]:
        """Opens a file.

        A remote one is downloaded first, so that a lost connection cannot look like damage.
        """

        def download(path: str) -> IO[bytes]:
            copy = tempfile.SpooledTemporaryFile(_PART)  # noqa: SIM115
            with translate_storage_errors(), self._files.open(path, "rb", _PART) as source:
                shutil.copyfileobj(source, copy, _PART)
            copy.seek(0)
            return copy

        if self.is_local:
            return self._read_live_or_trashed(digest, lambda path: Path(path).open("rb"))
        return self._read_live_or_trashed(digest, download)

    def read_record(self, name: str) -> bytes | None:
        """Reads a small file about the store itself. Such a record has a name, and can change."""
        with suppress(FileNotFoundError), translate_storage_errors():
            return cast(bytes, self._files.cat_file(f"{self._root}/{name}"))
        return None

    def write_record(self, name: str, data: bytes) -> None:
        with translate_storage_errors():
            if self.folder:
                _write_atomically(BytesIO(data), self.folder / name, replaces=True)
            else:
                self._files.pipe_file(f"{self._root}/{name}", data)

    def digests(self) -> list[str]:
        """All the files, including those in the trash."""
        return list(
            dict.fromkeys([*(file.digest for file in self.listing()), *self.trashed_digests()])
        )

    def listing(self) -> Iterator[StoredFile]:
        """The files that are not in the trash."""
        for folder in self._list(self._root):
            if re.search(r"/[0-9a-f]{2}/?$", folder["name"]):
                yield from self._files_in(folder["name"])

    def trashed_digests(self) -> list[str]:
        return [file.digest for file in self._files_in(f"{self._root}/doomed")]

    def move_to_trash(self, digests: Collection[str]) -> None:
        self._move({self._path(digest): self._trash_path(digest) for digest in digests})

    def restore_from_trash(self, digests: Collection[str]) -> None:
        self._move({self._trash_path(digest): self._path(digest) for digest in digests})

    def delete_from_trash(self, digests: Collection[str]) -> None:
        """Deletes files for good. They must be in the trash."""
        paths = [self._trash_path(digest) for digest in digests]
        if self.is_local:
            with ThreadPoolExecutor(_DELETING_THREADS) as pool:
                list(pool.map(os.unlink, paths))
        elif paths:
            with translate_storage_errors():
                self._files.rm(paths)

    def _read_live_or_trashed(self, digest: str, read: Callable[[str], _Read]) -> _Read:
        """Looks a third time, since a file may come back from the trash between the first two."""
        for path in (self._path(digest), self._trash_path(digest)):
            with suppress(FileNotFoundError):
                return read(path)
        return read(self._path(digest))

    def _move(self, paths: dict[str, str]) -> None:
        if self.is_local:
            for folder in {target.rpartition("/")[0] for target in paths.values()}:
                Path(folder).mkdir(exist_ok=True)
            for source, target in paths.items():
                os.replace(source, target)  # noqa: PTH105 (a Path takes as long again)
        elif paths:
            with translate_storage_errors():
                self._files.copy(list(paths), list(paths.values()))
                self._files.rm(list(paths))

    def _files_in(self, folder: str) -> Iterator[StoredFile]:
        for entry in self._list(folder):
            if _DIGEST.fullmatch(name := entry["name"].rpartition("/")[2]):
                yield StoredFile(name, entry["size"])

    def _list(self, folder: str) -> list[dict[str, Any]]:
        with suppress(FileNotFoundError), translate_storage_errors():
            return list(self._files.ls(folder, detail=True))
        return []

    def _path(self, digest: str) -> str:
        return f"{self._root}/{digest[:2]}/{digest}"

    def _trash_path(self, digest: str) -> str:
        return f"{self._root}/doomed/{digest}"


def _file_system(location: str | Path, *, retries: bool = True) -> tuple[AbstractFileSystem, str]:
    if isinstance(location, Path):
        return LocalFileSystem(), location.as_posix()
    # Other processes add files, so a cached listing would be wrong.
    options: dict[str, Any] = {"use_listings_cache": False}
    if location.startswith(("s3://", "s3a://")):
        options["max_concurrency"] = 1  # or each read would first ask for the file's size
        if not retries:
            options["config_kwargs"] = {"retries": {"total_max_attempts": 1}}
    try:
        files, root = url_to_fs(location, **options)
    except (ImportError, ValueError) as error:
        raise InputError(
            f"MIDRIB_STORAGE_URL cannot be used: {error}. S3 needs the extra `s3`."
        ) from error
    if "config_kwargs" in options:
        files.retries = 1  # s3fs has its own, around botocore's
    return files, root


def _read_local(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path takes as long again)
        return file.read()


def _write_atomically(source: IO[bytes], path: Path, *, replaces: bool = False) -> None:
    """Writes a file so that a crash cannot leave a part of it under its final name."""
    if path.exists() and not replaces:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
