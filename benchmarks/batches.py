"""Measures the server's CPU time for a vote in a batch, beside that for a single one. Linux only.

Three simulated volunteers vote on one dataset by `advance`, and on another in batches. The two ways
take turns, so that the machine's changing speed affects both. Each dataset has every other shape,
so that neither finds the other's shapes in a cache.
"""

import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from sqlalchemy import make_url

from benchmarks.support.browsers import SECONDS_AN_ITEM, OpenTask
from benchmarks.support.cpu_time import measure_cpu
from tests.support.databases import new_database
from tests.support.servers import serving
from tests.support.shapes import zipped

_SCREEN = 24
_SCREENS_A_ROUND = 4  # for each volunteer
_VOTERS = 3
_EDITS = 2
_CHECK_SHARE = 0.05  # the default. Attention checks cost time, and are no votes.

_Measure = Callable[[], AbstractContextManager[Counter[str]]]


def _answer(task: dict[str, Any], rng: random.Random) -> dict[str, Any]:
    """Both ways send the same kind of answer, with the editor's history."""
    return OpenTask(task, rng).answer(_EDITS, SECONDS_AN_ITEM)


def single_votes(person: Any, rng: random.Random) -> Iterator[None]:
    """Yields after each screen's worth of votes. A vote is one request."""
    shown = person.next_task()
    ahead = person.ok("POST", "~/tasks/next", params={"after": shown["id"]})
    while True:
        for _ in range(_SCREEN):
            body = _answer(shown, rng) | {"taken_up": ahead["id"]}
            reply = person.ok("POST", f"/tasks/{shown['id']}/advance", body)
            shown, ahead = ahead, reply["next"]
        yield


def batched_votes(person: Any, rng: random.Random) -> Iterator[None]:
    """As the grid does, it loads a screen ahead, submits this one, and renews its leases."""
    shown = person.batch(_SCREEN)
    while True:
        ahead = person.batch(_SCREEN, without=[task["id"] for task in shown])
        results = person.submit_all([{"task_id": t["id"], **_answer(t, rng)} for t in shown])
        person.ok("PUT", "~/leases", {"task_ids": [task["id"] for task in ahead]})
        assert [result["status"] for result in results] == [200] * _SCREEN, results
        shown = ahead
        yield


@dataclass
class _Way:
    """One way of voting, with its own dataset, and what its votes have cost so far."""

    name: str
    manager: Any
    voters: list[Iterator[None]]
    votes: int = 0
    spent: Counter[str] = field(default_factory=Counter)  # milliseconds

    def run_round(self, measure: _Measure, *, counts: bool) -> None:
        before = self.manager.progress()["submissions"]
        with measure() as until_decided:
            with measure() as while_voting:
                for voter in self.voters * _SCREENS_A_ROUND:
                    next(voter)
            after = self.manager.progress()["submissions"]
        if counts:
            self.votes += after - before
            self.spent.update({**while_voting, "workers": until_decided["workers"]})

    def per_vote(self, *parts: str) -> float:
        return sum(self.spent[part] for part in parts) / self.votes


def _new_way(
    admin: Any, name: str, votes: Callable[[Any, random.Random], Iterator[None]], paths: list[Path]
) -> _Way:
    """A shape's label is its name up to the last hyphen, as in MPEG-7."""
    files = {f"{path.stem.rpartition('-')[0]}/{path.name}": path.read_bytes() for path in paths}
    manager = admin.with_dataset(votes_needed=_VOTERS, workspace="choice", check_share=_CHECK_SHARE)
    manager.upload({"shapes.zip": zipped(files)}, labels="folders")
    people = [manager.invite(f"voter{manager.dataset}-{number}") for number in range(_VOTERS)]
    rng = random.Random(0)
    return _Way(name, manager, [votes(person, rng) for person in people])


def main(
    shapes: Annotated[Path, typer.Argument(help="A folder of PNG shapes, such as MPEG-7.")],
    postgres: Annotated[str, typer.Option(help="A local server to use in place of SQLite.")] = "",
    rounds: Annotated[int, typer.Option(min=1, help="Each has 288 votes of either way.")] = 5,
) -> None:
    # One round warms up, and the voters are left holding up to two screens each.
    needed = 2 * _SCREEN * ((rounds + 1) * _SCREENS_A_ROUND + 5)
    if len(paths := sorted(shapes.rglob("*.png"))[:needed]) < needed:
        raise typer.BadParameter(f"{rounds} rounds need {needed} shapes.")
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(new_database(postgres)) if postgres else ""
        server = stack.enter_context(serving(folder, data_dir=folder, database_url=url))
        database = make_url(url).database or "" if url else ""
        measure = partial(measure_cpu, server.process.pid, postgres, database)
        single = _new_way(server.admin(), "A single vote", single_votes, paths[::2])
        batched = _new_way(server.admin(), "A vote in a batch", batched_votes, paths[1::2])
        for number in range(rounds + 1):
            for way in (single, batched):
                way.run_round(measure, counts=number > 0)
    for way in (single, batched):
        parts = ", ".join(f"{part} {way.per_vote(part):.2f} ms" for part in sorted(way.spent))
        print(f"{way.name}: {parts}, over {way.votes} votes.")
    for what, parts_counted in {
        "The requests": ("API", "database"),
        "With the workers' decisions": ("API", "database", "workers"),
    }.items():
        ratio = batched.per_vote(*parts_counted) / single.per_vote(*parts_counted)
        print(f"{what}: {ratio:.2f} of a single vote.")


if __name__ == "__main__":
    typer.run(main)
