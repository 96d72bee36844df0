"""How long an import takes, and whether memory grows with a dataset. Linux only."""

import re
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Any

import typer

import midrib
from tests.support.servers import serving


def peaks(server: Any) -> tuple[float, float]:
    """In MB since the last call: the web process's, and the largest of its workers'."""
    pid = server.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    found = []
    for process in (Path(f"/proc/{number}") for number in [pid, *children]):
        found.append(int(re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text())[0]) / 1024)
        (process / "clear_refs").write_text("5")
    return found[0], max(found[1:])


def time_import(shapes: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, serving(folder, workers=2) as server:
        client = midrib.Client(server.url, server.admin().token)
        start, dataset = time.perf_counter(), client.create_dataset("Timed")["id"]
        count = client.upload(dataset, shapes)["imported"]
        print(
            f"{count} shapes from upload to ready: {time.perf_counter() - start:.1f} s", flush=True
        )


def measure_memory(shapes: Path, count: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder, serving(folder, workers=2) as server:
        archive, sources = Path(folder, "in.zip"), cycle(sorted(shapes.rglob("*.png")))
        with zipfile.ZipFile(archive, "w") as files:
            for number in range(count):
                files.write(next(sources), f"{number}.png")
        manager = server.admin().with_dataset(votes_needed=1)
        client = midrib.Client(server.url, manager.token)
        assert client.upload(manager.dataset, archive)["imported"] == count
        importing = peaks(server)

        def vote(name: str) -> None:
            voter = manager.invite(name)
            while voter.vote():
                pass

        with ThreadPoolExecutor() as pool:
            list(pool.map(vote, "ab"))
        while client.progress(manager.dataset)["final"] < count:
            time.sleep(1)
        peaks(server)
        client.export(manager.dataset, Path(folder, "out.zip"), include=["lists"])
        return [*importing, *peaks(server)]


def main(mpeg7: Path, kimia216: Path) -> None:
    """Memory is measured on copies of the small shapes, where the cost of an item shows most."""
    time_import(mpeg7)
    few, many = (measure_memory(kimia216, count) for count in (1400, 14_000))
    names = (
        "Import, web process",
        "Import, largest worker",
        "Export, web process",
        "Export, largest worker",
    )
    print("Peak MB                   1,400 14,000  ratio")
    for name, small, large in zip(names, few, many, strict=True):
        print(f"{name:24} {small:6.0f} {large:6.0f} {large / small:6.2f}")


if __name__ == "__main__":
    typer.run(main)
