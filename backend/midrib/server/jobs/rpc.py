"""Remote calls from the web process to an interactive worker. Unlike jobs, they are not stored."""

import asyncio
import logging
import secrets
import socket
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol, cast

from midrib.server.jobs.broker_url import read_broker_url
from midrib.server.store.tables import Service

TIMEOUT = 60  # seconds; the first call may have to load a model
_MAX_THREADS = 64

Responder = Callable[[bytes], bytes]

_log = logging.getLogger(__name__)


class Rpc(Protocol):
    async def call(self, service: Service, request: bytes) -> bytes:
        """Returns the reply. Raises OSError, which includes TimeoutError, if none comes."""

    def serve(self, services: Sequence[Service], respond: Responder) -> None:
        """Answers each request on a thread of its own, until the connection is lost."""


class LocalRpc:
    """Calls through a loopback port, which a server shares with the worker that it starts."""

    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._secret = secrets.token_bytes(16)  # the machine may have other users

    async def call(self, service: Service, request: bytes) -> bytes:
        async with asyncio.timeout(TIMEOUT):
            reader, writer = await asyncio.open_connection(*self._listener.getsockname())
            try:
                writer.write(self._secret + request)
                writer.write_eof()
                reply = await reader.read()
            finally:
                writer.close()
        if not reply:
            raise ConnectionError("The worker ended.")
        return reply

    def serve(self, services: Sequence[Service], respond: Responder) -> None:
        def reply(connection: socket.socket) -> None:
            connection.settimeout(TIMEOUT)
            with suppress(OSError), connection, connection.makefile("rb") as incoming:
                if secrets.compare_digest(incoming.read(len(self._secret)), self._secret):
                    connection.sendall(respond(incoming.read()))

        with ThreadPoolExecutor(_MAX_THREADS) as pool:
            while True:
                pool.submit(reply, self._listener.accept()[0]).add_done_callback(_log_failure)


class RedisRpc:
    """Calls through Redis, with a list of keys for each service.

    A request expires at its timeout.
    """

    def __init__(self, url: str) -> None:
        self._url = read_broker_url(url).for_redis

    async def call(self, service: Service, request: bytes) -> bytes:
        from redis import RedisError
        from redis.asyncio import Redis

        key, waiting = f"midrib:question:{secrets.token_hex(16)}", f"midrib:{service}"
        try:
            async with Redis.from_url(self._url, socket_timeout=TIMEOUT + 5) as redis:
                await redis.set(key, request, ex=TIMEOUT)
                await redis.rpush(waiting, key)
                await redis.expire(waiting, TIMEOUT)
                popped = await redis.blpop([f"{key}:reply"], TIMEOUT)
        except RedisError as error:
            _log.warning("The broker did not take a call: %s", error)
            raise ConnectionError(str(error)) from error
        if popped is None:
            raise TimeoutError
        return cast(bytes, popped[1])

    def serve(self, services: Sequence[Service], respond: Responder) -> None:
        from redis import Redis

        def reply(key: bytes) -> None:
            request, _ = redis.pipeline().get(key).delete(key).execute()  # GETDEL needs Redis 6.2
            if request:
                pipeline = redis.pipeline().rpush(key + b":reply", respond(request))
                pipeline.expire(key + b":reply", TIMEOUT).execute()

        waiting = [f"midrib:{service}" for service in services]
        with (
            Redis.from_url(self._url, socket_timeout=30) as redis,
            ThreadPoolExecutor(_MAX_THREADS) as pool,
        ):
            while True:
                if popped := redis.blpop(waiting, 10):
                    pool.submit(reply, popped[1]).add_done_callback(_log_failure)


def _log_failure(future: Future[None]) -> None:
    if error := future.exception():
        _log.error("A call got no reply: %s", error)
