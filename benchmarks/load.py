"""Measures this tree's server under many clients, beside the last release's. Linux only.

The clients run on the same machine. Each part has a dataset of its own that needs three votes.
"""

import asyncio
import gc
import resource
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
import uvloop
from sqlalchemy import NullPool, create_engine, make_url

from benchmarks.support.browsers import SECONDS_AN_ITEM
from benchmarks.support.busy_manager import importing_and_exporting
from benchmarks.support.checkouts import checked_out
from benchmarks.support.cpu_time import measure_cpu
from benchmarks.support.crowds import GROWING_SECONDS, Crowd, Timings
from benchmarks.support.large_site import Stock
from tests.support.databases import new_database
from tests.support.servers import serving
from tests.support.shapes import zipped

_PARTS = ("cpu", "rush", "largest", "crowd")
_RUSHERS, _CROWD, _STEP = 20, 500, 250
_VOTES_NEEDED = 3
_FEWEST_ITEMS = 1400  # so that every part meets a dataset of a realistic size
_MOST_CYCLES_A_SECOND = 1000  # only to have items enough
_WARMING_VOTES = 300  # after these the workers have decided items, and fitted a standard
_LIMIT_MS = 100


@dataclass(frozen=True)
class LoadedSite:
    """A running server, and what it takes to load it."""

    name: str
    server: Any
    stock: Stock
    postgres: str
    database: str

    @asynccontextmanager
    async def crowd(self, people: int, votes: float) -> AsyncIterator[tuple[Crowd, Any]]:
        """Yields a crowd and its manager, on a new dataset that has room for those votes."""
        slots = 1.2 * votes + 2 * people  # everyone holds two tasks
        items = max(round(slots / _VOTES_NEEDED), _FEWEST_ITEMS)
        manager, tokens = self.stock.new_dataset(items, people)
        crowd = Crowd(self.server.url, manager.dataset, tokens)
        try:
            yield crowd, manager
        finally:
            await crowd.leave()


def _errors(faults: Counter[str]) -> str:
    """Describes the errors since the last call."""
    kinds = ", ".join(f"{kind}: {count}" for kind, count in faults.most_common())
    total = faults.total()
    faults.clear()
    return f"{total} ERRORS ({kinds})" if total else "no error"


def _describe(timings: Timings, faults: Counter[str]) -> str:
    return (
        f"{timings.answers / timings.seconds:.0f} items and "
        f"{len(timings.times) / timings.seconds:.0f} requests a second, "
        f"median {timings.milliseconds(0.5):.0f} ms, "
        f"p95 {timings.milliseconds(0.95):.0f} ms, p99 {timings.milliseconds(0.99):.0f} ms, "
        f"{_errors(faults)}, {timings.stolen:.0%} of the CPU stolen"
    )


async def _warm_up(site: LoadedSite) -> None:
    async with site.crowd(_RUSHERS, _WARMING_VOTES) as (crowd, manager):
        crowd.rush()
        while crowd.timings.answers < _WARMING_VOTES and not crowd.faults:
            await asyncio.sleep(0.1)
    if crowd.faults:
        raise SystemExit(f"{site.name} failed while warming up: {_errors(crowd.faults)}.")
    manager.progress()


async def _report_cpu(site: LoadedSite, seconds: float, people: int) -> float:
    """Returns the milliseconds an item."""
    votes = people * (GROWING_SECONDS + seconds) / SECONDS_AN_ITEM
    async with site.crowd(people, votes) as (crowd, manager):
        await crowd.grow_to(people)
        before = manager.ok("GET", "~/progress")["final"]
        with measure_cpu(site.server.process.pid, site.postgres, site.database) as spent:
            timings = await crowd.measure(seconds, then_leave=True)
            decided = manager.progress()["final"] - before
    total = spent.total() / timings.answers
    shares = ", ".join(f"{part} {ms / timings.answers:.1f}" for part, ms in spent.items())
    print(
        f"{site.name}, CPU an item: {total:.1f} ms ({shares}), over {timings.answers} items and "
        f"{decided} decisions.\n  {people} volunteers: {_describe(timings, crowd.faults)}."
    )
    if timings.milliseconds(0.5) > _LIMIT_MS:
        print("  The server was SATURATED, which distorts this. Try a smaller --cpu-crowd.")
    return total


async def _report_rush(site: LoadedSite, seconds: float) -> float:
    """Returns the cycles a second."""
    async with site.crowd(_RUSHERS, _MOST_CYCLES_A_SECOND * (seconds + 1)) as (crowd, manager):
        crowd.rush()
        await asyncio.sleep(1)
        timings = await crowd.measure(seconds, then_leave=True)
    stop = time.perf_counter()
    manager.progress()
    print(
        f"{site.name}, {_RUSHERS} clients with no pause: {_describe(timings, crowd.faults)}. "
        f"Integration was done {time.perf_counter() - stop:.1f} s later."
    )
    return timings.answers / timings.seconds


async def _report_largest(site: LoadedSite, seconds: float, most: int) -> None:
    sizes, largest = range(_CROWD + _STEP, most + 1, _STEP), 0
    step_seconds = GROWING_SECONDS + seconds
    votes = sum(sizes) * step_seconds / SECONDS_AN_ITEM
    async with site.crowd(most, votes) as (crowd, manager):
        for size in sizes:
            await crowd.grow_to(size)
            timings = await crowd.measure(seconds)
            keeps_up = timings.milliseconds(0.95) < _LIMIT_MS and not crowd.faults
            print(
                f"{size} volunteers: {_describe(timings, crowd.faults)}. "
                f"The clients took {timings.client_cpu_seconds / timings.seconds:.0%} of a core."
            )
            if not keeps_up:
                break
            largest = size
    stop = time.perf_counter()
    manager.progress()
    found = {0: f"under {sizes[0]}", sizes[-1]: f"{largest} or more"}.get(largest, largest)
    print(
        f"The largest crowd with p95 under {_LIMIT_MS} ms and no error: {found}. "
        f"Integration was done {time.perf_counter() - stop:.1f} s after the last."
    )


async def _report_crowd(site: LoadedSite, seconds: float, shapes: bytes) -> None:
    lasting = GROWING_SECONDS + 2 * seconds
    async with site.crowd(_CROWD, _CROWD * lasting / SECONDS_AN_ITEM) as (crowd, manager):
        await crowd.grow_to(_CROWD)
        print(f"{_CROWD} volunteers: {_describe(await crowd.measure(seconds), crowd.faults)}.")
        url, faults = site.server.url, crowd.faults
        async with importing_and_exporting(
            url, manager.token, manager.dataset, shapes, faults
        ) as moved:
            timings = await crowd.measure(seconds)
    print(
        f"{_CROWD} volunteers, with an import and an export: {_describe(timings, faults)}.\n"
        f"  Meanwhile {moved.imported_items} items were imported, and their own dataset was "
        f"exported {moved.exports} times ({moved.exported_bytes >> 20} MB)."
    )


def _report_compared(
    site: LoadedSite, parts: set[str], seconds: float, people: int
) -> dict[str, float]:
    uvloop.run(_warm_up(site))
    figures = {}
    if "cpu" in parts:
        figures["CPU an item"] = uvloop.run(_report_cpu(site, 1.5 * seconds, people))
    if "rush" in parts:
        figures["Cycles a second"] = uvloop.run(_report_rush(site, seconds / 2))
    return figures


def _report_peak(site: LoadedSite) -> None:
    status = Path(f"/proc/{site.server.process.pid}/status").read_text()
    print(f"Peak of the API process: {int(status.split('VmHWM:')[1].split()[0]) >> 10} MB")


@contextmanager
def _settings_of_new_site(postgres: str, api_processes: int) -> Iterator[dict[str, Any]]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(new_database(postgres)) if postgres else ""
        yield {
            "folder": folder,
            "data_dir": folder,
            "database_url": url,
            "workers": "",
            "api_processes": api_processes,
        }


@contextmanager
def _stocked(
    name: str, settings: dict[str, Any], postgres: str, shapes: bytes
) -> Iterator[LoadedSite]:
    if postgres:
        url = make_url(settings["database_url"]).set(drivername="postgresql+psycopg")
    else:
        url = make_url(f"sqlite:///{settings['data_dir']}/midrib.db?timeout=30")
    with serving(**settings) as server:
        stock = Stock(server.admin(), create_engine(url, poolclass=NullPool), shapes)
        gc.freeze()  # or the clients' collections would be timed as slow replies
        yield LoadedSite(name, server, stock, postgres, url.database or "")


def main(
    shapes: Annotated[Path, typer.Argument(help="A folder of PNG shapes, such as MPEG-7.")],
    postgres: Annotated[str, typer.Option(help="A local server to use in place of SQLite.")] = "",
    baseline: Annotated[str, typer.Option(help="The commit to compare with, or ''.")] = "131b620",
    only: Annotated[str, typer.Option(help="The parts to run.")] = ",".join(_PARTS),
    seconds: Annotated[
        float, typer.Option(min=2, help="For each crowd. CPU takes 1.5 times that, the rush half.")
    ] = 20,
    cpu_crowd: Annotated[int, typer.Option(min=3, help="One that the baseline sustains.")] = 200,
    most: Annotated[int, typer.Option(min=1000, help="The largest crowd to try.")] = 3000,
    every: Annotated[int, typer.Option(min=1, help="Import one shape in so many.")] = 2,
    api_processes: int = 1,
) -> None:
    parts = set(only.split(","))
    if unknown := parts.difference(_PARTS):
        raise typer.BadParameter(f"{min(unknown)!r} is not one of {', '.join(_PARTS)}.")
    if not (paths := sorted(shapes.rglob("*.png"))[::every]):
        raise typer.BadParameter(f"There is no PNG in {shapes}.")
    archive = zipped({path.name: path.read_bytes() for path in paths})
    # Each volunteer is a socket here, and one in the server, which inherits the limit.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    earlier = {}
    if baseline and parts & {"cpu", "rush"}:
        with (
            checked_out(baseline) as source,
            _settings_of_new_site(postgres, api_processes) as settings,
            _stocked(baseline, settings | {"source": source}, postgres, archive) as site,
        ):
            earlier = _report_compared(site, parts, seconds, cpu_crowd)
    with _settings_of_new_site(postgres, api_processes) as settings:
        with _stocked("This tree", settings, postgres, archive) as site:
            figures = _report_compared(site, parts, seconds, cpu_crowd)
            for name, figure in earlier.items():
                print(f"{name}: {figures[name] / figure:.2f} times that of {baseline}.")
            if "largest" in parts:
                uvloop.run(_report_largest(site, seconds, most))
            if "crowd" in parts:  # last, since it leaves an import under way
                uvloop.run(_report_crowd(site, seconds, archive))
            _report_peak(site)
        start = time.perf_counter()
        with serving(**settings):
            print(f"A restart answered after {time.perf_counter() - start:.1f} s.")


if __name__ == "__main__":
    typer.run(main)
