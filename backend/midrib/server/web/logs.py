"""The log: one JSON object a line, on standard error."""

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
    # Libraries only ever warn: what else they say may hold an address with a secret in it.
    logging.basicConfig(handlers=[handler], level="ERROR" if level == "error" else "WARNING")
    for package in ("midrib", "midrib_workers"):
        logging.getLogger(package).setLevel(level.upper())


def _add_request_id(record: logging.LogRecord) -> bool:
    if current := request_id.get():
        record.request_id = current
    return True
