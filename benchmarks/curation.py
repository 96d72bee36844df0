"""How long each action on 100,000 items takes, and how long volunteers wait meanwhile.

They work on another dataset of the same site where the action leaves this one nothing to work on.
"""

import hashlib
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import typer

from benchmarks.campaign import Postgres, large_campaign, volunteering
from midrib.evaluation.duplicates import MIN_PHOTOGRAPH_SIMILARITY, group_duplicates
from tests.support.servers import wait_until
from tests.support.shapes import stars

_PICTURES = _FILES = 100_000


def report(name: str, volunteers: list[Any], action: Callable[[], Any]) -> Any:
    with volunteering(volunteers) as times:
        start = time.perf_counter()
        result = action()
        seconds = time.perf_counter() - start
    waits = f"p95 {np.percentile(times, 95):4.0f} ms, slowest {max(times):4.0f} ms"
    print(f"{name:34} {seconds:5.1f} s; a volunteer: {waits}", flush=True)
    return result


def correcting(manager: Any, count: int) -> list[Any]:
    """People who only ever have one task, and so never run out."""
    other = manager.with_dataset(stars(1), votes_needed=count)
    people = [other.invite(f"corrector{index}") for index in range(count)]
    return [_Corrector(person, person.next_task()["id"]) for person in people]


class _Corrector:
    def __init__(self, person: Any, task_id: int) -> None:
        self._person, self._path = person, f"/tasks/{task_id}"

    def next_task(self) -> Any:
        return self._person.ok("GET", self._path)

    def ok(self, method: str, path: str, body: dict[str, Any]) -> Any:
        return self._person.ok(method, path, body | {"active_ms": time.monotonic_ns() % 10**6})


def add_unused_files(store: Path) -> None:
    """The items are copies of one, and so have few files of their own."""
    for number in range(_FILES):
        digest = hashlib.sha256(data := b"%d" % number).hexdigest()
        (store / digest[:2]).mkdir(exist_ok=True)
        (store / digest[:2] / digest).write_bytes(data)


def until_freed(manager: Any, action: Callable[[], object]) -> None:
    action()
    wait_until(lambda: not manager.ok("GET", "/storage/sweep")["jobs"], 3600)


def main(postgres: Postgres = "") -> None:
    with large_campaign(postgres) as (folder, manager, people):
        manager = replace(manager, wait_for_jobs=partial(wait_until, seconds=3600))
        here, elsewhere = people[1:6], correcting(manager, 5)
        names = [f"person{index}" for index in range(1, 6)]
        rows = (f"class{n % 70}/item{n},class{n % 70}" for n in range(2, 100_001))
        label_csv = "\n".join(["name,label", *rows]).encode()
        report("Nothing", here, partial(time.sleep, 5))
        labelled = report("Label", here, partial(manager.curate, "label", label="all"))
        report("Undo that", here, partial(manager.undo, labelled))
        report("Labels from a CSV", here, partial(manager.curate_from, label_csv))
        report("Split by shares", here, partial(manager.curate, "deal"))
        report("Put first", here, partial(manager.curate, "first"))
        report("Give", here, partial(manager.curate, "give", usernames=names))
        report("Outlook of a release", here, partial(manager.report, "~/release-outlook"))
        erase = partial(manager.ok, "POST", "/users/2/erasure", {"votes": "delete"})
        sweep = partial(manager.ok, "POST", "/storage/sweep")
        aside = report("Set aside", elsewhere, partial(manager.curate, "aside"))
        report("Undo that", elsewhere, partial(manager.undo, aside))
        report(
            "Erase 27,000 votes",
            elsewhere,
            lambda: (
                erase(),
                wait_until(lambda: manager.ok("GET", "~/members")[1]["username"] == "person1"),
            ),
        )
        delete = partial(manager.curate, "delete", filter={"label": "class1"})
        report("Delete 1,400 items", elsewhere, lambda: until_freed(manager, delete))
        add_unused_files(folder / "files")
        report("Storage", elsewhere, partial(manager.report, "/storage"))
        report(f"Sweep {_FILES:,} files", elsewhere, partial(until_freed, manager, sweep))
        purge = partial(manager.ok, "DELETE", "~?purge=true")
        report("Purge", elsewhere, partial(until_freed, manager, purge))

    random = np.random.default_rng(0)
    fingerprints, start = [random.bytes(576) for _ in range(_PICTURES)], time.perf_counter()
    group_duplicates(fingerprints, MIN_PHOTOGRAPH_SIMILARITY)
    print(f"Comparing {_PICTURES:,} different pictures takes {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    typer.run(main)
