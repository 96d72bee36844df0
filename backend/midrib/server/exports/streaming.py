"""An export as a stream. A process of its own makes a large one, so that requests do not wait."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any
from weakref import WeakSet

from pydantic import BaseModel

from midrib.formats.archives import stream_zip
from midrib.formats.folder import Contents, folder_files
from midrib.server.datasets.tables import Dataset
from midrib.server.exports.actions import decided_items
from midrib.server.problems import TooManyError
from midrib.server.settings import Settings
from midrib.server.site import Site

MAX_AT_ONCE = 8

_running: WeakSet[subprocess.Popen[bytes]] = WeakSet()


class Order(BaseModel):
    dataset_id: int
    item_id: int | None
    stated_settings: dict[str, Any]
    contents: Contents


def stream_here(site: Site, order: Order) -> Iterator[bytes]:
    with site.read() as db:
        dataset = db.get_one(Dataset, order.dataset_id)
    items = decided_items(site, dataset, order.contents, order.item_id)
    return stream_zip(folder_files(items, "voted", order.stated_settings, order.contents))


def stream_from_process(site: Site, order: Order) -> Iterator[bytes]:
    if sum(process.poll() is None for process in list(_running)) >= MAX_AT_ONCE:
        raise TooManyError(f"{MAX_AT_ONCE} large exports are under way. Try again soon.", 10)
    # -P keeps the working folder off the module path.
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe)
    _running.add(process)
    assert process.stdin
    with process.stdin:
        process.stdin.write(f"{site.settings.model_dump_json()}\n".encode())
        process.stdin.write(order.model_dump_json().encode())
    return _output_of(process)


def _output_of(process: subprocess.Popen[bytes]) -> Iterator[bytes]:
    assert process.stdout
    with process:
        try:
            yield from iter(partial(process.stdout.read, 2**18), b"")
            if process.wait():
                raise RuntimeError(f"An export ended with status {process.returncode}.")
        finally:
            process.kill()


def _serve_order() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    settings = Settings.model_validate_json(sys.stdin.buffer.readline())
    order = Order.model_validate_json(sys.stdin.buffer.read())
    sys.stdout.buffer.writelines(stream_here(Site(settings), order))


if __name__ == "__main__":
    _serve_order()
