"""Opens the site that the environment describes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, OperationalError

from midrib.cli.console import stop
from midrib.errors import InputError, OutageError
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib.server.web.logs import start_logging


@contextmanager
def open_site(*, must_exist: bool = False, migrates: bool = True) -> Iterator[Site]:
    with explaining_errors():
        settings = Settings()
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


@contextmanager
def explaining_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        stop("; ".join(f"MIDRIB_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()))
    except ArgumentError:
        stop("MIDRIB_DATABASE_URL is not a URL such as postgresql://user:password@host/name.")
    except OperationalError as error:
        stop(f"The database cannot be reached: {error.orig}")
    except OutageError as error:
        stop(f"{error} {error.__cause__}")
    except (InputError, OSError) as error:
        stop(str(error))
