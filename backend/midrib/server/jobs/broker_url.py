"""Parses MIDRIB_BROKER_URL, and rewrites it for redis-py and for Celery, whose rules differ."""

import re
from pathlib import Path
from typing import NamedTuple, NoReturn
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from midrib.errors import InputError

_SOCKETS = ("unix", "redis+socket")
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
# The first of each is the default. Left to itself, Celery would check no certificate.
_TLS_CHECKS = {
    "ssl_cert_reqs": ("required", "optional", "none"),
    "ssl_check_hostname": ("true", "false"),
}
# Celery does not read these options.
_FOR_REDIS_ALONE = (
    "client_name",
    "health_check_interval",
    "max_connections",
    "protocol",
    "retry_on_timeout",
    "socket_connect_timeout",
    "socket_keepalive",
)


class BrokerUrl(NamedTuple):
    for_redis: str
    for_celery: str


def read_broker_url(text: str) -> BrokerUrl:
    """Raises InputError for a URL that cannot work.

    No message repeats it: it may have a password.
    """
    if re.search(r";[\w+]+://", text):
        _refuse("names several servers. Midrib takes one")
    try:
        url = urlsplit(text)
        port = url.port or 6379
    except ValueError:
        _refuse("has no valid host and port. In a password, write / ? # as %2F %3F %23")
    if url.scheme not in ("redis", "rediss", *_SOCKETS) or "://" not in text:
        _refuse("must start with redis://, rediss:// or unix://")
    options = dict(parse_qsl(url.query))
    is_socket = url.scheme in _SOCKETS
    in_path = "" if is_socket else url.path.strip("/")
    numbers = {in_path, options.pop("db", ""), options.pop("virtual_host", "")} - {""} or {"0"}
    if url.fragment or not re.fullmatch("[0-9]+", database := ",".join(numbers)):
        _refuse("must name one database, by its number, as in redis://host:6379/0")
    login = _login(url, options.pop("password", ""))
    tls = _take_tls(options) if url.scheme == "rediss" else {}
    redis_options = {name: options.pop(name) for name in _FOR_REDIS_ALONE if name in options}
    options.pop("socket_timeout", None)  # a short one would cut off every wait for a call
    if options:
        _refuse(f"has the option {min(options)}, which Midrib does not take with {url.scheme}://")
    if is_socket:
        if url.hostname or not url.path:
            _refuse("needs the socket's whole path, as in unix:///run/redis.sock")
        socket_address = login + quote(unquote(url.path))
        return BrokerUrl(
            _with_query(f"unix://{socket_address}", {"db": database} | redis_options),
            _with_query(f"redis+socket://{socket_address}", {"virtual_host": database}),
        )
    host = url.hostname or "localhost"
    server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    both = f"{url.scheme}://{login}{server}/{database}"
    return BrokerUrl(_with_query(both, tls | redis_options), _with_query(both, tls))


def _with_query(url: str, options: dict[str, str]) -> str:
    return f"{url}?{urlencode(options)}" if options else url


def _login(url: SplitResult, password: str) -> str:
    """The URL's `user:password@`, quoted again because Celery takes a bare `;` as a separator."""
    parts = unquote(url.username or ""), unquote(url.password or "") or password
    return ":".join(quote(part, safe="") for part in parts) + "@" if any(parts) else ""


def _take_tls(options: dict[str, str]) -> dict[str, str]:
    tls = {name: options.pop(name) for name in _TLS_FILES if name in options}
    for name, file in tls.items():
        if not Path(file).is_file():
            _refuse(f"has {name}={file}, which is no file")
    for name, values in _TLS_CHECKS.items():
        tls[name] = options.pop(name, values[0]).lower().removeprefix("cert_")
        if tls[name] not in values:
            _refuse(f"needs {name} to be {' or '.join(values)}")
    return tls


def _refuse(fault: str) -> NoReturn:
    raise InputError(f"MIDRIB_BROKER_URL {fault}.") from None
