"""A GT folder on disk that is about to be written, perhaps not for the first time."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from midrib.choices import Part
from midrib.errors import InputError

_SUBFOLDERS = ("shape", "skeleton", "graph", *get_args(Part))


class Destination:
    """Replaces an earlier automatic run, and never people's work or the input."""

    def __init__(self, folder: Path, source: Path) -> None:
        self._folder = folder.resolve()
        written_to = [self._folder / name for name in _SUBFOLDERS]
        if source.resolve() == self._folder or any(
            map(source.resolve().is_relative_to, written_to)
        ):
            raise InputError(f"Writing to {folder} would write over the input. Choose another.")
        self._earlier: dict[str, str] = {}
        if (folder / "manifest.json").exists():
            try:
                manifest = json.loads((folder / "manifest.json").read_bytes())
                automatic, self._earlier = manifest["origin"] == "automatic", manifest["files"]
            except (ValueError, KeyError, TypeError):
                automatic = False
            if not automatic:
                raise InputError(f"{folder} holds voted GT or other work. Choose another folder.")

    def write(self, files: Iterable[tuple[str, bytes]]) -> int:
        """Returns how many of the earlier run's files were left over, and so removed."""
        left_over = dict(self._earlier)
        for name, data in files:
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(data)
            left_over.pop(name, None)
        untouched = [name for name, digest in left_over.items() if self._holds(name, digest)]
        for name in untouched:
            (self._folder / name).unlink()
        return len(untouched)

    def _holds(self, name: str, digest: str) -> bool:
        path = (self._folder / name).resolve()
        inside = path.is_relative_to(self._folder) and path.is_file()
        return inside and hashlib.sha256(path.read_bytes()).hexdigest() == digest
