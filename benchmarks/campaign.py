"""Measures how quickly a manager's pages and the next task answer, in a very large campaign.

The items are copies of one that was imported and voted on, so every row has its real size.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from sqlalchemy import select, text
from sqlalchemy.orm import Session

from midrib.server.core.items import counters, lifecycle
from midrib.server.core.items.dataset_refresh import RefreshRange, refresh_chunk
from midrib.server.core.items.histograms import WIDTHS
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.database import BaseTable, now
from midrib.server.store.tables import CounterChange
from tests.support.databases import new_database
from tests.support.people import answer, answers_to
from tests.support.servers import serving
from tests.support.shapes import stars

_PEOPLE, _HOLDERS = 40, 500
_VOTES_NEEDED = 4
# Of 100,000 items, 70,000 are final, and one person who is far ahead has voted on 20,000 more.
_ITEMS, _FINAL, _AHEAD = 100_000, 70_000, 20_000
_DAYS = 30
_TIMES = 41

Postgres = Annotated[str, typer.Argument(help="A server to use in place of SQLite.")]


def copy_rows(db: Session, table: str, source: str, **changed: str) -> None:
    """Inserts the first row of the table, `model`, once for each row of `source`."""
    columns = [column.name for column in BaseTable.metadata.tables[table].columns]
    values = ", ".join(changed.get(name, f"model.{name}") for name in columns)
    model = f"(SELECT * FROM {table} ORDER BY id LIMIT 1) model"
    names = ", ".join(columns)
    db.execute(text(f"INSERT INTO {table} ({names}) SELECT {values} FROM {model}, {source}"))


def series_sql(name: str, first: int, last: int) -> str:
    return (
        f"(WITH RECURSIVE series(n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM series "
        f"WHERE n < {last}) SELECT n AS {name} FROM series) {name}s"
    )


def scattered(factor: int) -> str:
    """SQL for a number from 0 to 1 that varies over the items."""
    return f"(n * {factor} % 1009 / 1009.0)"


def add_items(db: Session) -> None:
    """Adds the items with their votes and measures. Their status is not refreshed yet."""
    numbers = series_sql("n", 2, _ITEMS)
    votes = " || ',' || ".join(f"(10 * n + {vote})" for vote in range(1, _VOTES_NEEDED + 1))
    measures = {
        "reconstruction_error": f"(0.001 + 0.06 * {scattered(331)} * {scattered(577)})",
        "simplicity": f"(0.1 + 0.25 * {scattered(733)})",
        "agreement": f"(0.999 - 0.6 * {scattered(211)} * {scattered(877)})",
    }
    copy_rows(
        db,
        "items",
        numbers,
        id="n",
        **dict.fromkeys(["name", "name_key"], "'class' || (n % 70) || '/item' || n"),
        **dict.fromkeys(["target_count", "votes", "votes_wanted"], "0"),
        state="'preparing'",
        basis=f"CASE WHEN n <= {_FINAL} THEN '1/paper/' || {votes} END",
        **measures,
        **{f"{name}_bin": f"round({measures[name]} / {WIDTHS[name]} - 0.5)" for name in WIDTHS},
        sole_label="'class' || (n / 20)",
        lot="n * 7919 % 100003",
    )
    counters.record_change(db, 1, {"preparing": _ITEMS - 1})
    group = "CASE WHEN n % 10 = 0 THEN 'control' ELSE 'learned' END"
    copy_rows(db, "targets", numbers, id="n", item_id="n", suggested_by=group)
    copy_rows(db, "decisions", f"{numbers} WHERE n <= {_FINAL}", id="n", target_id="n")
    is_cast = f"n <= {_FINAL} OR vote = 1 AND n <= {_FINAL + _AHEAD}"
    cast = f"{numbers}, {series_sql('vote', 1, _VOTES_NEEDED)} WHERE {is_cast}"
    copy_rows(
        db,
        "tasks",
        cast,
        **dict.fromkeys(["id", "submission_id"], "10 * n + vote"),
        item_id="n",
        user_id=f"2 + CASE WHEN n > {_FINAL} THEN 0 ELSE (n * 7 + vote) % {_PEOPLE} END",
        active_ms="2000 + n * 331 % 20000",
        agreement=scattered(211),
    )
    copy_rows(db, "submissions", cast, **dict.fromkeys(["id", "task_id"], "10 * n + vote"))


def enlarge(site: Site) -> None:
    with site.write() as db:
        add_items(db)
        rest: RefreshRange | None = RefreshRange(id=1)
        while rest:
            rest = refresh_chunk(db, rest)
        changes = db.scalars(select(CounterChange).order_by(CounterChange.id.desc())).all()
        for age, change in enumerate(changes):
            change.created_at = now() - timedelta(days=_DAYS * age / len(changes))
            change.votes_cast, change.edits = change.votes, 2 * change.votes
    if not site.database.is_sqlite:
        with site.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            for table in ("items", "decisions", "tasks", "submissions"):
                db.execute(text(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}"))
            db.execute(text("VACUUM ANALYZE"))  # as autovacuum would have, over those weeks


def timed(request: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    reply = request()
    return 1000 * (time.perf_counter() - start), reply


def describe(name: str, times: Sequence[float]) -> None:
    print(f"{name:46} median {statistics.median(times):6.1f} ms, slowest {max(times):4.0f} ms")


def report(name: str, request: Callable[[], object], then: Callable[[Any], object] = id) -> float:
    times = []
    for _ in range(_TIMES):
        milliseconds, reply = timed(request)
        times.append(milliseconds)
        then(reply)
    describe(name, times)
    return statistics.median(times)


def report_batches(manager: Any, far_ahead: Any) -> None:
    """Labels have 20 items each, so every batch goes on to a new one."""
    newcomer = manager.invite("newcomer")
    for name, person in {"a newcomer": newcomer, "20,000 items ahead": far_ahead}.items():
        report(f"A batch of 24, {name}", person.batch, partial(_accept_all, person))


def _accept_all(person: Any, tasks: list[Any]) -> None:
    person.submit_all(answers_to(tasks))


def report_next_task(manager: Any, people: list[Any]) -> None:
    report("Next task, 20,000 items ahead", people[0].next_task, people[0].submit)
    report("Workload, after 27,000 votes", partial(people[0].ok, "GET", "~/workload"))
    holders = [manager.invite(f"holder{index}") for index in range(_HOLDERS)]
    first, second = manager.invite("first"), manager.invite("second")
    without = report("Next task, no lease open", first.next_task, first.submit)
    for holder in holders:
        holder.next_task()
    beside = report(f"Next task, {_HOLDERS} leases open", second.next_task, second.submit)
    print(f"With the leases it takes {beside / without:.2f} times as long.")


@contextmanager
def volunteering(volunteers: list[Any]) -> Iterator[list[float]]:
    """They work almost without a pause. Gives their requests' times, once the block has ended."""
    is_over, times = False, list[float]()

    def work(person: Any) -> None:
        while not is_over:
            leasing, task = timed(person.next_task)
            path = f"/tasks/{task['id']}/submission"
            times.extend([leasing, timed(partial(person.ok, "PUT", path, answer(task)))[0]])
            time.sleep(0.05)

    with ThreadPoolExecutor(len(volunteers)) as pool:
        working = pool.map(work, volunteers)
        try:
            yield times
        finally:
            is_over = True
        list(working)


def report_change(manager: Any, volunteers: list[Any], votes_needed: int) -> None:
    start = time.perf_counter()
    with volunteering(volunteers) as times:
        changing, _ = timed(partial(manager.ok, "PATCH", "~", {"votes_needed": votes_needed}))
        while manager.ok("GET", "~/progress")["deciding"] > lifecycle.CHUNK / 10:
            time.sleep(0.2)
    print(
        f"votes_needed = {votes_needed} was answered in {changing:.0f} ms, and had reached every "
        f"item after {time.perf_counter() - start:.0f} s."
    )
    describe("A volunteer's request meanwhile", times)


@contextmanager
def large_campaign(postgres: str) -> Iterator[tuple[Path, Any, list[Any]]]:
    """A running server's data folder, the dataset's manager and its annotators."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(new_database(postgres)) if postgres else ""
        settings: dict[str, Any] = {"data_dir": folder, "database_url": url}
        with serving(folder, **settings) as server:
            manager = server.admin().with_dataset(stars(1), votes_needed=_VOTES_NEEDED)
            people = [manager.invite(f"person{index}") for index in range(_PEOPLE)]
            for person in people[:_VOTES_NEEDED]:
                person.vote()
            manager.progress()
        with closing(Site(Settings(**settings))) as site:
            enlarge(site)
        server = stack.enter_context(serving(folder, **settings))
        manager, *people = (replace(person, http=server.http) for person in (manager, *people))
        time.sleep(10)  # for the workers to load
        print(manager.progress())
        yield Path(folder), manager, people


def main(postgres: Postgres = "") -> None:
    with large_campaign(postgres) as (_, manager, people):
        for name, path in {
            "Progress": "~",
            "Dashboard": "~/dashboard",
            "Control group": "~/control-group",
            "Pictures on its card": "~/cover",
            "People": "~/members",
            "Gallery": "~/items",
            "Gallery, last page": f"~/items?offset={_ITEMS - 48}",
            "Gallery, a search with no match": "~/items?search=nothing",
            "Gallery, stuck items": "~/items?only=stuck",
            "Gallery, count of a label": "~/items/count?label=none",
            "Labels": "~/labels",
            "Review queue": "~/review",
        }.items():
            report(name, partial(manager.ok, "GET", path))
        report_next_task(manager, people)
        report_batches(manager, people[0])
        for votes_needed in (_VOTES_NEEDED + 1, _VOTES_NEEDED):
            report_change(manager, people[1:6], votes_needed)


if __name__ == "__main__":
    typer.run(main)
