"""Identifies the caller of a route, and opens transactions on their behalf.

A route opens its transaction in its own body rather than in a dependency. A request then has a
connection only while it has a thread, so neither pool can starve the other, and the commit comes
before the reply.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network
from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity, identify
from midrib.server.core.errors import ForbiddenError, UnauthorizedError
from midrib.server.site import Site
from midrib.server.web.limited_sign_ins import check_limits

COOKIE = "midrib_session"
# Another site's page can make a browser send the cookie, but not a header of its choosing.
PAGE_HEADER = "X-Requested-With"
# All tabs share the cookie, so a page names the account that it was opened for.
ACCOUNT_HEADER = "X-Midrib-Account"


@dataclass(frozen=True)
class _Caller:
    site: Site
    token: str
    expected_id: str | None = None
    request: Request | None = None

    def identify(self, db: Session) -> Identity:
        user = identify(db, self.token, allows_limited=True)
        if self.expected_id not in (None, str(user.id)):
            raise UnauthorizedError("This browser is signed in as someone else.", "someone-else")
        if user.only_dataset is not None:
            check_limits(db, user, self.request)
        return user

    @contextmanager
    def reading(self) -> Iterator[tuple[Session, Identity]]:
        with self.site.read() as db:
            yield db, self.identify(db)

    @contextmanager
    def writing(self) -> Iterator[tuple[Session, Identity]]:
        with self.site.write() as db:
            yield db, self.identify(db)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _caller(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> _Caller:
    token = bearer.credentials if bearer else request.cookies.get(COOKIE)
    if not token:
        raise UnauthorizedError("Sign in, or send the header 'Authorization: Bearer TOKEN'.")
    if not bearer and request.method != "GET" and PAGE_HEADER not in request.headers:
        raise ForbiddenError(f"A request that signs in by cookie needs the header {PAGE_HEADER}.")
    return _Caller(request.app.state.site, token, request.headers.get(ACCOUNT_HEADER), request)


async def _link_caller(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    token: Annotated[str, Query(description="A release's token, in place of the header.")] = "",
) -> _Caller:
    return (
        _Caller(request.app.state.site, token, None, request)
        if token
        else await _caller(request, bearer)
    )


def is_signed_in(request: Request) -> bool:
    _, bearer = get_authorization_scheme_param(request.headers.get("Authorization"))
    try:
        with _Caller(request.app.state.site, bearer or request.cookies.get(COOKIE, "")).reading():
            return True
    except UnauthorizedError:
        return False


async def _address(request: Request) -> str:
    """The client's address, for rate limits.

    An IPv6 client has a whole /64, so that counts as one.
    """
    host = request.client.host if request.client else ""
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


def public_url(request: Request) -> str:
    return str(request.app.state.site.settings.base_url or request.base_url).rstrip("/")


CurrentSite = Annotated[Site, Depends(_site)]
ClientAddress = Annotated[str, Depends(_address)]
Caller = Annotated[_Caller, Depends(_caller)]
LinkCaller = Annotated[_Caller, Depends(_link_caller)]
