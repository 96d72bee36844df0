"""Draws the pictures for a release's page. They show no photograph that the release lacks."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from midrib.formats.files.pictures import encode_png, open_picture
from midrib.formats.files.thumbnails import draw_thumbnail
from midrib.formats.gt.folder import GRAPH, IMAGE_JPEG, IMAGE_PNG, SHAPE, THUMBNAIL, FolderItem
from midrib.formats.gt.graph import decode_graph
from midrib.server.store.storage import Storage

_MAX_SHOWN = 60


class Gallery:
    def __init__(self, storage: Storage, size: int, *, has_photographs: bool) -> None:
        self.entries: list[dict[str, Any]] = []
        self._storage, self._has_photographs = storage, has_photographs
        self._stride = math.ceil(size / _MAX_SHOWN)

    def collect_samples(self, items: Iterable[FolderItem]) -> Iterator[FolderItem]:
        """Yield the items unchanged, and draw an evenly spread sample of them."""
        for position, item in enumerate(items):
            if item.measures and position >= len(self.entries) * self._stride:
                digest = self._storage.put(item.files.get(THUMBNAIL) or self._draw(item))
                labels = list(dict.fromkeys(filter(None, item.labels)))
                self.entries.append(
                    {"name": item.name, "split": item.split, "labels": labels, "digest": digest}
                )
            yield item

    def _draw(self, item: FolderItem) -> bytes:
        picture = item.files.get(IMAGE_JPEG) or item.files.get(IMAGE_PNG) or item.picture
        backdrop = open_picture(picture) if picture and self._has_photographs else None
        targets, shape = decode_graph(item.files[GRAPH]), open_picture(item.files[SHAPE])
        return encode_png(draw_thumbnail(targets, shape.size, shape, backdrop))
