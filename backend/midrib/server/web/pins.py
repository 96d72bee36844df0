"""Pins the files that a request stores until it has ended. By then its rows refer to them."""

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from midrib.server.store.pins import collect_pins


class PinMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with collect_pins() as pin_paths:
            try:
                await self.app(scope, receive, send)
            finally:
                if pin_paths:
                    pins = scope["app"].state.site.storage.pins
                    await run_in_threadpool(pins.release, list(pin_paths.values()))
