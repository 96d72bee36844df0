"""The CPU time that a server takes, over all of its processes."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil
import psycopg

from midrib.timers import run_every

_Parts = dict[psutil.Process, str]


@contextmanager
def measure_cpu(pid: int, postgres: str, database: str) -> Iterator[Counter[str]]:
    """Yields milliseconds for "API", "workers" and "database", which are whole after the block.

    SQLite's time is inside the first two. `postgres` is a connection to some other database.
    """
    server, spent = psutil.Process(pid), Counter[str]()
    # A session has to be read before it ends, so they are all read every second.
    with _sessions_of(postgres, database) as sessions:
        known = _parts_of(server) | sessions()
        last = _readings(known)

        def read() -> None:
            known.update(sessions() | dict.fromkeys(_new_children(server, known), "workers"))
            for process, reading in _readings(known).items():
                spent[known[process]] += reading - last.get(process, 0)
                last[process] = reading

        with run_every(read, 1):
            yield spent
        read()


def _parts_of(server: psutil.Process) -> _Parts:
    def listens(process: psutil.Process) -> bool:
        return any(
            connection.status == psutil.CONN_LISTEN for connection in process.net_connections("tcp")
        )

    processes = [server, *server.children(recursive=True)]
    return {process: "API" if listens(process) else "workers" for process in processes}


def _new_children(server: psutil.Process, known: _Parts) -> list[psutil.Process]:
    return [child for child in server.children(recursive=True) if child not in known]


def _readings(parts: _Parts) -> dict[psutil.Process, int]:
    readings = {}
    for process in parts:
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            readings[process] = round(1000 * (times.user + times.system))
    return readings


@contextmanager
def _sessions_of(postgres: str, database: str) -> Iterator[Callable[[], _Parts]]:
    if not postgres:
        yield dict
        return

    def sessions() -> _Parts:
        parts = {}
        for (pid,) in db.execute("SELECT pid FROM pg_stat_activity WHERE datname = %s", [database]):
            with suppress(psutil.NoSuchProcess):
                parts[psutil.Process(pid)] = "database"
        return parts

    with psycopg.connect(postgres, autocommit=True) as db:
        if not any(process.name().startswith("postgres") for process in sessions()):
            raise RuntimeError("PostgreSQL's CPU can only be counted if it runs on this machine.")
        yield sessions
