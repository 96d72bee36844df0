"""Wakes the workers through Celery. They then claim their jobs from the database."""

import logging
import ssl
import threading
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from midrib.errors import InputError, OutageError
from midrib.server.jobs.broker_url import read_broker_url

TASK_NAME = "midrib.run_job"
# A woken worker goes on until its queue is empty, so more messages would add nothing.
_MOST_WOKEN = 16

_log = logging.getLogger(__name__)


def celery_settings(url: str) -> dict[str, Any]:
    return {
        # Not `broker_url`, which another program's CELERY_BROKER_URL would override.
        **dict.fromkeys(("broker_read_url", "broker_write_url"), read_broker_url(url).for_celery),
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_transport_options": {
            "socket_keepalive": True,
            "socket_connect_timeout": 2,
        },
        "task_ignore_result": True,
        "worker_enable_remote_control": False,
    }


class Broker:
    """Sends the messages. A lost one only delays a job, since workers also poll the database."""

    def __init__(self, url: str) -> None:
        from celery import Celery

        settings = celery_settings(url)
        settings["broker_transport_options"] |= {"max_retries": 0, "socket_timeout": 2}
        self._celery = Celery(set_as_current=False, config_source=settings)
        self._url = read_broker_url(url).for_redis
        self._sender, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._unsent = Counter[str]()

    def check(self) -> None:
        """Tries Redis.

        Raises InputError for a wrong setting, and OutageError if waiting may help.
        """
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
        """Wakes workers for that many new jobs on each queue.

        It returns at once, even if Redis hangs.
        """
        if jobs:
            with self._lock:
                if not self._unsent:
                    self._sender.submit(self._send)
                self._unsent.update(jobs)

    def close(self) -> None:
        self._sender.shutdown()
        self._celery.close()

    def _send(self) -> None:
        with self._lock:
            jobs, self._unsent = self._unsent, Counter()
        try:
            for queue, count in jobs.items():
                for _ in range(min(count, _MOST_WOKEN)):
                    self._celery.send_task(TASK_NAME, queue=queue, retry=False)
        except Exception as error:
            _log.warning("The broker did not take a message, so a job starts later: %s", error)
