"""The part `lists`: `SPLIT_pair.lst`, which pairs each image with its skeleton for training."""

import hashlib
import re
from collections.abc import Iterator
from urllib.parse import quote

from midrib.choices import Split
from midrib.formats.files.zip_writer import FileContent
from midrib.formats.gt.folder import DILATED, IMAGE_JPEG, IMAGE_PNG, SKELETON, FolderItem
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.interface import FolderWriter
from midrib.formats.gt.splits import UNASSIGNED, default_split
from midrib.limits import MAX_PART_BYTES


class PairLists(FolderWriter):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self._lines: dict[Split | None, list[str]] = {}

    def add(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        """Training code splits a line at spaces, so files with a space in their name are copied."""
        image = IMAGE_JPEG if IMAGE_JPEG in item.files else IMAGE_PNG
        patterns = (image, DILATED if self.manifest.dilate else SKELETON)
        copies = {}
        if re.search(r"\s", stem):
            name = _without_spaces(stem)
            copies = {f"pairs/{pattern.format(name)}": item.files[pattern] for pattern in patterns}
        paths = list(copies) or [pattern.format(stem) for pattern in patterns]
        self._lines.setdefault(item.split, []).append(f"{' '.join(paths)}\n")
        return copies

    def finish(self) -> Iterator[tuple[str, FileContent]]:
        """Training code opens `train` and `test`, so those are written even if they are empty."""
        fallback = default_split(self._lines) or UNASSIGNED
        by_split = {split or fallback: lines for split, lines in self._lines.items()}
        for name, lines in {"train": [], "test": [], **by_split}.items():
            yield f"{name}_pair.lst", "".join(lines).encode()


def _without_spaces(stem: str) -> str:
    name = re.sub(r"[\s%]", lambda match: quote(match[0]), stem)
    if any(len(part.encode()) > MAX_PART_BYTES for part in name.split("/")):
        return hashlib.sha256(stem.encode()).hexdigest()[:16]
    return name
