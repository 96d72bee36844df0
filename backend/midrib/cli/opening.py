"""Opens the site that the environment describes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, OperationalError

from midrib.cli.console import stop
from midrib.errors import InputError
from midrib.server.migrate import migrate
from midrib.server.settings import Settings
from midrib.server.site import Site


@contextmanager
def open_site(*, must_exist: bool = False) -> Iterator[Site]:
    """With its database brought up to date."""
    try:
        settings = Settings()
        if must_exist and not (settings.database_url or settings.embedded_database.exists()):
            stop(
                f"There is no {settings.embedded_database}. Set MIDRIB_DATA_DIR as for the server."
            )
        site = Site(settings)
        migrate(site.database)
    except ValidationError as error:
        stop("; ".join(f"MIDRIB_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()))
    except ArgumentError:
        stop("MIDRIB_DATABASE_URL is not a URL such as postgresql://user:password@host/name.")
    except OperationalError as error:
        stop(f"The database cannot be reached: {error.orig}")
    except (InputError, OSError) as error:
        stop(str(error))
    with closing(site):
        yield site
