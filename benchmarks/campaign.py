"""How quickly a manager's pages and the next task answer, in a very large campaign.

The items are copies of one that was imported and voted on, so every row has its real size.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import psycopg
import typer
from psycopg import sql

from tests.support.databases import new_database
from tests.support.servers import serving
from tests.support.shapes import stars

_PEOPLE = 40
_VOTES_NEEDED = 4
# Of 100,000 items, 70,000 are final, and one person who is far ahead has voted on 20,000 more.
_ITEMS, _FINAL, _AHEAD = 100_000, 70_000, 20_000


def copy_rows(db: psycopg.Connection[Any], table: str, source: str, **changed: str) -> None:
    """Inserts the first row of the table, `model`, once for each row of `source`."""
    cursor = db.execute(sql.SQL("SELECT * FROM {} LIMIT 0").format(sql.Identifier(table)))
    columns = [c.name for c in cursor.description or [] if c.name != "id" or "id" in changed]
    values = ", ".join(changed.get(name, f"model.{name}") for name in columns)
    model = f"(SELECT * FROM {table} ORDER BY id LIMIT 1) model"
    db.execute(f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM {model}, {source}")


def enlarge(url: str) -> None:
    with psycopg.connect(url, autocommit=True) as db:
        is_final, is_begun = f"n <= {_FINAL}", f"n <= {_FINAL + _AHEAD}"
        db.execute("UPDATE datasets SET created_at = now() - interval '31 days'")
        copy_rows(
            db,
            "items",
            f"generate_series(2, {_ITEMS}) n",
            name="'class' || n % 70 || '/item' || n",
            name_key="'class' || n % 70 || '/item' || n",
            state=f"CASE WHEN {is_final} THEN 'final' ELSE 'open' END",
            votes=f"CASE WHEN {is_final} THEN {_VOTES_NEEDED} ELSE ({is_begun})::int END",
            truth=f"CASE WHEN {is_final} THEN model.truth END",
            decided_at=f"CASE WHEN {is_final} THEN now() - random() * interval '30 days' END",
            reconstruction_error=f"CASE WHEN {is_final} THEN 0.06 * random() * random() END",
            simplicity=f"CASE WHEN {is_final} THEN 0.1 + 0.25 * random() END",
            agreement=f"CASE WHEN {is_final} THEN 1 - 0.6 * random() * random() END",
            is_flagged="n % 500 = 0",
            lot="(random() * 2e9)::int",
        )
        new = "items WHERE items.id > 1"
        copy_rows(db, "targets", new, id="items.id", item_id="items.id")
        copy_rows(db, "decisions", f"{new} AND items.state = 'final'", target_id="items.id")
        voter = f"CASE WHEN items.votes = 1 THEN 0 ELSE (items.id * 7 + vote) % {_PEOPLE} END"
        copy_rows(
            db,
            "tasks",
            "items, generate_series(1, items.votes) vote WHERE items.id > 1",
            item_id="items.id",
            user_id=f"2 + {voter}",
            voted_at="coalesce(items.decided_at, now() - random() * interval '1 day')",
            active_ms="(2000 + 20000 * random() * random())::int",
            agreement="items.agreement",
            edits="(4 * random())::int",
        )
        copy_rows(db, "submissions", "tasks WHERE tasks.item_id > 1", task_id="tasks.id")
        db.execute("VACUUM ANALYZE")  # as autovacuum would have, over a campaign's weeks


def report(name: str, request: Callable[[], object], then: Callable[[Any], object] = id) -> None:
    times = []
    for _ in range(21):
        start = time.perf_counter()
        reply = request()
        times.append(1000 * (time.perf_counter() - start))
        then(reply)
    print(f"{name:42} median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms")


def main(postgres: str = typer.Argument(help="A server on which to create a database.")) -> None:
    with (
        new_database(postgres) as url,
        tempfile.TemporaryDirectory() as folder,
        serving(folder, database_url=url) as server,
    ):
        manager = server.admin().with_dataset(stars(1), votes_needed=_VOTES_NEEDED)
        people = [manager.invite(f"person{index}") for index in range(_PEOPLE)]
        for person in people[:_VOTES_NEEDED]:
            person.vote()
        manager.progress()
        enlarge(url)
        print(manager.progress())
        for name, path in {
            "Progress": "~",
            "Dashboard": "~/dashboard",
            "People": "~/members",
            "Gallery": "~/items",
            "Gallery, last page": f"~/items?offset={_ITEMS - 48}",
            "Gallery, a search with no match": "~/items?search=nothing",
            "Gallery, stuck items": "~/items?only=stuck",
            "Review queue": "~/review",
        }.items():
            report(name, partial(manager.ok, "GET", path))
        for name, person in (("", people[1]), (", 20,000 items ahead", people[0])):
            report(f"Next task{name}", person.next_task, person.submit)
            report(f"Own workload{name}", partial(person.ok, "GET", "~/workload"))


if __name__ == "__main__":
    typer.run(main)
