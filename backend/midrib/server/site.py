"""What the web process and the workers share: the settings, database, files and broker."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from sqlalchemy.orm import Session

from midrib.server.jobs.broker import Broker
from midrib.server.jobs.kinds import jobs_added
from midrib.server.settings import Settings
from midrib.server.store.database import Database
from midrib.server.store.storage import Storage
from midrib.server.store.write_executor import WriteExecutor


class Site:
    def __init__(self, settings: Settings) -> None:
        if not (settings.database_url and settings.storage_url):
            settings.data_dir.resolve().mkdir(parents=True, exist_ok=True)
        self.settings = settings
        self.database = Database(settings.database_url or settings.embedded_database)
        self.storage = Storage(settings.storage_location)
        self.broker = Broker(settings.broker_url) if settings.broker_url else None
        self.write_executor = WriteExecutor(
            partial(self.write, is_brief=True), shares_commits=self.database.is_sqlite
        )

    def read(self) -> Session:
        return self.database.read()

    @contextmanager
    def write(self, *, is_brief: bool = False) -> Iterator[Session]:
        """Opens a transaction.

        Once it is committed, workers are woken for the jobs that it added.
        """
        with self.database.write(is_brief=is_brief) as db:
            yield db
        if self.broker:
            self.broker.wake(jobs_added(db))

    def close(self) -> None:
        self.write_executor.close()
        self.database.close()
        if self.broker:
            self.broker.close()
