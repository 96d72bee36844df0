"""Wakes Celery workers, which then claim jobs from the table."""

import logging
import ssl
from collections.abc import Mapping
from typing import Any

from midrib.errors import InputError, OutageError
from midrib.server.jobs.broker_url import read_broker_url
from midrib.server.jobs.kinds import LONGEST

TASK_NAME = "midrib.run_job"
_MOST_WOKEN = 16  # at once. Each goes on until its queue is empty.

_log = logging.getLogger(__name__)


def celery_settings(url: str) -> dict[str, Any]:
    return {
        # Not `broker_url`, which another program's CELERY_BROKER_URL would override.
        **dict.fromkeys(("broker_read_url", "broker_write_url"), read_broker_url(url).for_celery),
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_transport_options": {
            # Redis hands a task to a second worker after this long, finished or not.
            "visibility_timeout": 2 * int(LONGEST.total_seconds()),
            "socket_connect_timeout": 2,
        },
        "task_ignore_result": True,
        "task_acks_late": True,
        "worker_enable_remote_control": False,
        "worker_hijack_root_logger": False,
        "worker_prefetch_multiplier": 1,
    }


class Broker:
    """The table of jobs is the record, so a message that is lost here is only late."""

    def __init__(self, url: str) -> None:
        from celery import Celery

        settings = celery_settings(url)
        settings["broker_transport_options"] |= {"max_retries": 0, "socket_timeout": 2}
        self._celery = Celery(set_as_current=False, config_source=settings)
        self._url = read_broker_url(url).for_redis

    def check(self) -> None:
        """Raises InputError if waiting will not help, and OutageError if it may."""
        from redis import Redis, exceptions

        try:
            with Redis.from_url(self._url, socket_connect_timeout=2, socket_timeout=2) as redis:
                redis.set("midrib:check", "", ex=1)
        except exceptions.RedisError as error:
            cause = error.__cause__ or error.__context__
            is_refused = isinstance(error, exceptions.AuthenticationError) or (
                isinstance(cause, ssl.SSLError | PermissionError)
                and not isinstance(cause, ssl.SSLEOFError)
            )
            passing = (
                exceptions.ConnectionError,
                exceptions.TimeoutError,
                exceptions.OutOfMemoryError,
            )
            if is_refused or not isinstance(error, passing):
                raise InputError(f"MIDRIB_BROKER_URL cannot be used: {error}") from error
            raise OutageError("The Redis of MIDRIB_BROKER_URL is full or not answering.") from error

    def wake(self, jobs: Mapping[str, int]) -> None:
        """`jobs` counts those that wait on each queue."""
        try:
            for queue, count in jobs.items():
                for _ in range(min(count, _MOST_WOKEN)):
                    self._celery.send_task(TASK_NAME, queue=queue, retry=False)
        except Exception as error:
            _log.warning("The broker did not take a message, which will be sent again: %s", error)

    def is_empty(self, queue: str) -> bool:
        with self._celery.connection_for_write() as connection:
            waiting: int = connection.default_channel.queue_declare(queue).message_count
        return waiting == 0

    def close(self) -> None:
        self._celery.close()
