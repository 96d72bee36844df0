"""Sets up the log, which has one JSON object on each line of standard error."""

import logging
from contextvars import ContextVar

from pythonjsonlogger.json import JsonFormatter

from midrib.server.settings import LogLevel

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def start_logging(level: LogLevel) -> None:
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger"}
    fields = ["levelname", "name", "process", "message"]
    handler.setFormatter(JsonFormatter(fields, rename_fields=names, timestamp="time"))
    handler.addFilter(_add_request_id)
    # Libraries log only warnings and errors, since their other messages may contain a secret URL.
    logging.basicConfig(handlers=[handler], level="ERROR" if level == "error" else "WARNING")
    for package in ("midrib", "midrib_workers"):
        logging.getLogger(package).setLevel(level.upper())


def _add_request_id(record: logging.LogRecord) -> bool:
    if current := request_id.get():
        record.request_id = current
    return True
