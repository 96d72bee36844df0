"""The Celery application. A message only wakes a worker, which finds its job in the database."""

import logging
import os
import threading
import time
from typing import NoReturn

from celery import Celery

from midrib.server.jobs.broker import TASK_NAME, celery_settings
from midrib.server.store.tables import Queue

_RESTART_SECONDS = 5

_log = logging.getLogger(__name__)


def listen(broker_url: str, queue: Queue, woken: threading.Event) -> None:
    """Sets `woken` at each message. It listens on its own thread, so no job depends on Redis."""
    app = Celery("midrib", config_source=celery_settings(broker_url))

    def wake() -> None:
        woken.set()

    def consume() -> NoReturn:
        name = f"{queue}{os.getpid()}@%h"
        alone = dict.fromkeys(("without_mingle", "without_gossip", "without_heartbeat"), True)
        while True:
            try:
                # Celery reconnects by itself, but gives up at errors that it does not expect.
                app.WorkController(hostname=name, pool="solo", queues=[queue], **alone).start()
            except Exception as error:
                _log.warning("Celery has stopped, and will be started again: %s", error)
            time.sleep(_RESTART_SECONDS)

    app.task(wake, name=TASK_NAME)
    threading.Thread(target=consume, daemon=True).start()
