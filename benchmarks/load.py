"""One server under many clients, with the clients on the same machine."""

import asyncio
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import aiohttp
import typer

from midrib.timers import repeating
from tests.support.databases import new_database
from tests.support.servers import serving
from tests.support.shapes import zipped

_RUSHERS, _RUSH_SECONDS = 20, 20
_VOLUNTEERS, _CROWD_SECONDS = 500, 60
_SECONDS_AN_ITEM, _DRAFTS_AN_ITEM = 10, 2


class Clients:
    """Times every request, by its kind."""

    def __init__(self, session: aiohttp.ClientSession, seconds: float) -> None:
        self.session, self.end = session, time.perf_counter() + seconds
        self.times: dict[str, list[float]] = defaultdict(list)
        self.errors = 0

    @property
    def is_running(self) -> bool:
        return time.perf_counter() < self.end

    async def call(self, person: Any, method: str, path: str, body: object = None) -> Any:
        address = "/api/v1" + path.replace("~", f"/datasets/{person.dataset}")
        headers, start = {"Authorization": f"Bearer {person.token}"}, time.perf_counter()
        async with self.session.request(method, address, json=body, headers=headers) as response:
            reply = await response.json() if response.status == 200 else None
        self.times[path.rpartition("/")[2]].append(time.perf_counter() - start)
        self.errors += not response.ok
        return reply

    async def rush(self, person: Any) -> None:
        while self.is_running:
            start = time.perf_counter()
            if (task := await self.call(person, "POST", "~/tasks/next")) is None:
                return
            await self.call(person, "PUT", f"/tasks/{task['id']}/submission", _answer(task))
            self.times["cycle"].append(time.perf_counter() - start)

    async def volunteer(self, person: Any) -> None:
        await asyncio.sleep(random.uniform(0, _SECONDS_AN_ITEM))
        while self.is_running and (task := await self.call(person, "POST", "~/tasks/next")):
            for draft in range(_DRAFTS_AN_ITEM + 1):
                await asyncio.sleep(
                    random.uniform(0.5, 1.5) * _SECONDS_AN_ITEM / (_DRAFTS_AN_ITEM + 1)
                )
                if not self.is_running:
                    return
                kind = "draft" if draft < _DRAFTS_AN_ITEM else "submission"
                await self.call(person, "PUT", f"/tasks/{task['id']}/{kind}", _answer(task))


def _answer(task: dict[str, Any]) -> dict[str, Any]:
    """One or two tips fewer than it opened with, so that the votes differ."""
    targets = []
    for target in task["targets"]:
        ladder = target["axis"]["ladders"]["autoske"]
        size = max(len(target["suggested"]) - random.randint(1, 2), ladder["rungs"][-1][2])
        history = [{"method": "autoske", "parameter": size + step} for step in (1, 0)]
        targets.append({"id": target["id"], "tips": ladder["pool"][:size], "history": history})
    return {"targets": targets, "active_ms": random.randrange(10_000)}


async def _drive(url: str, seconds: float, behaviour: Any, people: list[Any]) -> Clients:
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as session:
        clients = Clients(session, seconds)
        await asyncio.gather(*(behaviour(clients, person) for person in people))
    return clients


def _p95(times: list[float]) -> str:
    return f"p95 {1000 * statistics.quantiles(times, n=20)[-1]:.0f} ms"


def _report_rush(url: str, manager: Any, people: list[Any]) -> None:
    start = time.perf_counter()
    clients = asyncio.run(_drive(url, _RUSH_SECONDS, Clients.rush, people))
    stop, cycles = time.perf_counter(), clients.times["cycle"]
    manager.progress()
    print(
        f"{len(people)} clients with no pause: {len(cycles) / (stop - start):.0f} cycles a second, "
        f"{_p95(cycles)} a cycle, {clients.errors} errors. "
        f"Integration was done {time.perf_counter() - stop:.1f} s later."
    )


def _report_crowd(url: str, people: list[Any], circumstances: str) -> None:
    clients = asyncio.run(_drive(url, _CROWD_SECONDS, Clients.volunteer, people))
    times = [time for own in clients.times.values() for time in own]
    print(
        f"{len(people)} volunteers{circumstances}: {len(times) / _CROWD_SECONDS:.0f} requests a "
        f"second, median {1000 * statistics.median(times):.0f} ms, {_p95(times)}, "
        f"{clients.errors} errors."
    )


@contextmanager
def _moving_data(admin: Any, exporter: Any, shapes: bytes) -> Iterator[None]:
    """An import and an export are under way for as long as the block runs."""
    importer = admin.with_dataset()

    def import_again() -> None:
        nonlocal importer
        uploads = importer.ok("GET", "~/uploads")
        is_running = uploads and uploads[0]["state"] == "running"
        if not is_running and not importer.ok("GET", "~/progress")["preparing"]:
            importer = admin.with_dataset()
            importer.ok("POST", "~/uploads", files={"files": ("shapes.zip", shapes)})

    def export() -> None:
        exporter.call("GET", "~/export", params={"include": "thumb"}).raise_for_status()

    with repeating(import_again, 1), repeating(export, 0.1):
        yield


def main(
    shapes: Annotated[Path, typer.Argument(help="A folder of PNG shapes, such as MPEG-7.")],
    postgres: Annotated[str, typer.Option(help="A server to use in place of SQLite.")] = "",
    api_processes: int = 1,
    crowd: bool = True,
) -> None:
    archive = zipped({path.name: path.read_bytes() for path in sorted(shapes.rglob("*.png"))})
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(new_database(postgres)) if postgres else ""
        settings = {"database_url": url, "workers": "", "api_processes": api_processes}
        with serving(folder, **settings) as server:
            admin = server.admin()
            first = admin.with_dataset({"shapes.zip": archive})
            people = [first.invite(f"person{index}") for index in range(_RUSHERS)]
            _report_rush(server.url, first, people)
            for is_busy in (False, True) if crowd else ():
                manager = admin.with_dataset({"shapes.zip": archive})
                people = [manager.invite(f"person{index}") for index in range(_VOLUNTEERS)]
                with ExitStack() as meanwhile:
                    if is_busy:
                        meanwhile.enter_context(_moving_data(admin, first, archive))
                    _report_crowd(server.url, people, ", with an import and an export" * is_busy)
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            print(f"Peak of the API process: {int(status.split('VmHWM:')[1].split()[0]) >> 10} MB")
        start = time.perf_counter()
        with serving(folder, **settings):
            print(f"A restart answered after {time.perf_counter() - start:.1f} s.")


if __name__ == "__main__":
    typer.run(main)
