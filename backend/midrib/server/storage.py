"""Files, stored under the SHA-256 of their content."""

import hashlib
import os
import shutil
import uuid
from io import BytesIO
from typing import IO, Any, cast

from fsspec import url_to_fs
from fsspec.implementations.local import LocalFileSystem


class Storage:
    def __init__(self, url: str) -> None:
        self._files, self._root = url_to_fs(url)

    def put(self, data: bytes) -> str:
        return self.put_file(BytesIO(data))

    def put_file(self, source: IO[bytes]) -> str:
        source.seek(0)
        digest: str = hashlib.file_digest(cast(Any, source), "sha256").hexdigest()
        path = self._path(digest)
        if not self._files.exists(path):
            source.seek(0)
            if isinstance(self._files, LocalFileSystem):
                self._write_whole(source, path)
            else:
                with self._files.open(path, "wb") as target:
                    shutil.copyfileobj(source, target)
        return digest

    def read(self, digest: str) -> bytes:
        data: bytes = self._files.cat_file(self._path(digest))
        return data

    def open(self, digest: str) -> IO[bytes]:
        file: IO[bytes] = self._files.open(self._path(digest), "rb")
        return file

    def _path(self, digest: str) -> str:
        return f"{self._root}/{digest[:2]}/{digest}"

    def _write_whole(self, source: IO[bytes], path: str) -> None:
        """A crash must not leave half a file under a name that vouches for its content."""
        self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
        partial = f"{path}.{uuid.uuid4().hex}.partial"
        try:
            with self._files.open(partial, "wb") as target:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())
            self._files.mv(partial, path)
        except OSError:
            if self._files.exists(partial):
                self._files.rm_file(partial)
            raise
