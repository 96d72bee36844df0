"""Many clients on one event loop, with every request timed."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from math import inf

import aiohttp
import psutil

from benchmarks.support.browsers import (
    SECONDS_AN_ITEM,
    Browser,
    FaultError,
    JsonBody,
    simulated_person,
)

# People arrive over the time of one item, and half of that later they have their steady pace.
GROWING_SECONDS = 1.5 * SECONDS_AN_ITEM
_PATIENCE = aiohttp.ClientTimeout(total=30)
_RETRY_SECONDS = 1.5
_ANSWERING_ROUTES = ("/submission", "/advance")

_Behaviour = Callable[[Browser, random.Random], Awaitable[None]]


@dataclass
class Timings:
    """The requests that were sent in one stretch of time, however late their replies came."""

    times: list[float] = field(default_factory=list)
    answers: int = 0
    under_way: int = 0
    seconds: float = 0
    client_cpu_seconds: float = 0
    stolen: float = 0  # the share of the cores' time that a virtual machine's host withheld

    async def complete(self) -> None:
        while self.under_way:
            await asyncio.sleep(0.01)

    def milliseconds(self, share: float) -> float:
        """The time within which that share of the requests was answered."""
        return 1000 * sorted(self.times)[int(share * len(self.times))] if self.times else inf


class Crowd:
    """People who work on one dataset. It can grow while they do."""

    def __init__(self, url: str, dataset: int, tokens: Iterable[str]) -> None:
        self.timings = Timings()
        self.faults: Counter[str] = Counter()  # also those outside of any measurement
        self.is_leaving = False
        self._url, self._dataset = url, dataset
        self._tokens = iter(tokens)
        self._people: list[asyncio.Task[None]] = []

    async def grow_to(self, size: int) -> None:
        """Returns once all these volunteers are at work."""
        start, more = time.monotonic(), size - len(self._people)
        for index, token in enumerate(islice(self._tokens, more)):
            await asyncio.sleep(start + SECONDS_AN_ITEM * index / more - time.monotonic())
            self._admit(token, _volunteer)
        assert len(self._people) == size
        await asyncio.sleep(start + GROWING_SECONDS - time.monotonic())

    def rush(self) -> None:
        """Everyone works with no pause."""
        for token in self._tokens:
            self._admit(token, lambda browser, _: browser.rush())

    async def measure(self, seconds: float, *, then_leave: bool = False) -> Timings:
        timings = self.timings = Timings()
        start, cpu = time.monotonic(), time.process_time()
        psutil.cpu_times_percent()
        await asyncio.sleep(seconds)
        timings.stolen = psutil.cpu_times_percent().steal / 100
        self.timings, self.is_leaving = Timings(), then_leave
        timings.seconds, timings.client_cpu_seconds = (
            time.monotonic() - start,
            time.process_time() - cpu,
        )
        await timings.complete()
        return timings

    async def leave(self) -> None:
        self.is_leaving = True
        await self.timings.complete()
        for person in self._people:
            person.cancel()
        for outcome in await asyncio.gather(*self._people, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    def _admit(self, token: str, behaviour: _Behaviour) -> None:
        # By their number, so that each server meets the same people.
        rng = random.Random(len(self._people))
        self._people.append(asyncio.create_task(self._attend(token, behaviour, rng)))

    async def _attend(self, token: str, behaviour: _Behaviour, rng: random.Random) -> None:
        headers = {
            "Cookie": f"midrib_session={token}",
            "X-Requested-With": "midrib",
            "Accept-Encoding": "gzip",
        }
        # Like a browser, each person keeps a connection of their own open.
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=60),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=headers,
            timeout=_PATIENCE,
        ) as session:
            browser = Browser(_TimedLink(self, session, self._url), self._dataset, rng)
            while True:
                try:
                    await behaviour(browser, rng)
                except FaultError as fault:
                    self.faults[str(fault)] += 1
                    await asyncio.sleep(_RETRY_SECONDS)  # and then they load the page again


async def _volunteer(browser: Browser, rng: random.Random) -> None:
    start = time.monotonic()
    await browser.prune(simulated_person(rng, start), start)


@dataclass(frozen=True)
class _TimedLink:
    crowd: Crowd
    session: aiohttp.ClientSession
    url: str

    async def wait_until(self, moment: float) -> None:
        """A slow reply does not slow the person, whose next item is on the screen already."""
        await asyncio.sleep(moment - time.monotonic())

    async def send(self, method: str, path: str, body: JsonBody | None = None) -> bytes:
        if self.crowd.is_leaving:
            raise asyncio.CancelledError
        timings, start = self.crowd.timings, time.perf_counter()
        timings.under_way += 1
        try:
            address = f"{self.url}/api/v1{path}"
            async with self.session.request(method, address, json=body) as response:
                reply = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise FaultError(type(error).__name__) from error
        finally:
            timings.under_way -= 1
            timings.times.append(time.perf_counter() - start)
        if not response.ok:
            route = path.rpartition("/")[2].partition("?")[0]
            raise FaultError(f"{response.status} from {route}")
        timings.answers += path.endswith(_ANSWERING_ROUTES)
        return reply
