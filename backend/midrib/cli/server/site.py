"""Opens and checks the site that the environment describes, for the server's commands."""

import logging
import signal
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

import typer
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, OperationalError

from midrib.cli.console import stop, stop_at_settings
from midrib.errors import InputError, ModelError, OutageError
from midrib.models import availability
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib.server.store.misplaced_database import move_misplaced_database
from midrib.server.store.outages import StoreSettingError
from midrib.server.store.ownership import ForeignStoreError, claim_if_free, verify_claim
from midrib.server.store.tables import Service
from midrib.server.web.logs import start_logging
from midrib.timers import run_every

_WATCH_SECONDS = 3

_log = logging.getLogger(__name__)


@contextmanager
def open_site(*, must_exist: bool = False, migrates: bool = True) -> Iterator[Site]:
    with exit_on_error():
        settings = Settings()
        move_misplaced_database(settings)
        if must_exist and not (settings.database_url or settings.embedded_database.exists()):
            stop(
                f"There is no {settings.embedded_database}. Set MIDRIB_DATA_DIR as for the server."
            )
        start_logging(settings.log_level)
        site = Site(settings)
        if migrates:
            migrate(site.database)
    with closing(site):
        yield site


def check_store_and_broker(site: Site) -> None:
    """Stops at a wrong setting.

    A service that is only unreachable may come back, so that is logged.
    """

    def check_store() -> None:
        site.storage.check()
        claim_if_free(site.database, site.storage)

    with exit_on_error():
        for check in (check_store, *([site.broker.check] if site.broker else [])):
            try:
                check()
            except StoreSettingError:
                raise
            except OutageError as error:
                _log.warning("%s Midrib starts without it for now: %s", error, error.__cause__)


@contextmanager
def watch_store_ownership(site: Site) -> Iterator[None]:
    """Stops the program if another database claims the store, which would sweep our files."""
    losses: list[ForeignStoreError] = []

    def watch() -> None:
        try:
            verify_claim(site.database, site.storage)
        except ForeignStoreError as error:
            if not losses:
                losses.append(error)
                signal.raise_signal(signal.SIGTERM)

    try:
        with run_every(watch, _WATCH_SECONDS):
            yield
    finally:
        if losses:
            stop(str(losses[0]))


def announce_device(settings: Settings, services: Collection[Service]) -> None:
    """Says where the models will run, if they will. Stops at a device that cannot be used."""
    if "gpu" in services or "clicks" in services:
        with exit_on_error():
            typer.echo(availability.try_device(settings.device))


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        stop_at_settings(error)
    except ArgumentError:
        stop("MIDRIB_DATABASE_URL is not a URL such as postgresql://user:password@host/name.")
    except OperationalError as error:
        stop(_one_line(f"The database cannot be reached: {error.orig}"))
    except OutageError as error:
        stop(_one_line(f"{error} {error.__cause__}"))
    except (InputError, ModelError, OSError) as error:
        stop(_one_line(str(error)))


def _one_line(text: str) -> str:
    return " ".join(text.split())
