"""The routes for signing in, and for the caller's and other people's accounts."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import delete, func, select

from midrib.server.core.access.accounts import (
    SESSION_LIFETIME,
    issue_token,
    revoke_token,
)
from midrib.server.core.access.permissions import can_create_datasets
from midrib.server.core.access.schemas import Credentials, TokenBody
from midrib.server.features.accounts import actions
from midrib.server.features.accounts.schemas import (
    Account,
    NamedCredentials,
    NewToken,
    PasswordChange,
    PasswordReset,
    TokenView,
)
from midrib.server.site import Site
from midrib.server.store.tables import Member, Token, User
from midrib.server.web.caller import COOKIE, Caller, ClientAddress, CurrentSite
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["accounts"])


@router.post("/tokens")
def create_token(body: NamedCredentials, site: CurrentSite, address: ClientAddress) -> TokenBody:
    """Makes a token for scripts, to send as `Authorization: Bearer TOKEN`."""
    token = actions.sign_in(site, address, body.username, body.password, "api", body.name or "")
    return TokenBody(token=token)


@router.post("/session", status_code=204)
def sign_in(
    body: Credentials,
    site: CurrentSite,
    address: ClientAddress,
    request: Request,
    response: Response,
) -> None:
    """Signs a browser in, with a cookie."""
    secret = actions.sign_in(site, address, body.username, body.password, "session")
    _set_cookie(site, request, response, secret)


@router.post("/session/exchange", status_code=204)
def exchange_token(
    body: TokenBody, site: CurrentSite, request: Request, response: Response
) -> None:
    """Signs a browser in with the token of a sign-in link or an invite, which is then spent."""
    with site.write() as db:
        secret = actions.exchange_for_session(db, body.token)
    _set_cookie(site, request, response, secret)


@router.delete("/session", status_code=204)
def sign_out(caller: Caller, response: Response) -> None:
    """Revokes the cookie or token that the request came with."""
    with caller.writing() as (db, user):
        revoke_token(db, caller.token)
        db.execute(delete(Token).filter_by(user_id=user.id, kind="start"))
    response.delete_cookie(COOKIE, path=caller.site.settings.base_path + "/")


@router.get("/me")
def read_account(caller: Caller) -> Account:
    with caller.reading() as (db, identity):
        user = db.get_one(User, identity.id)
        ids = select(func.max(Member.participant)).filter_by(user_id=user.id)
        if identity.only_dataset:
            ids = ids.filter_by(dataset_id=identity.only_dataset)
        return Account(
            id=user.id,
            username=user.username,
            created_at=user.created_at,
            has_password=user.password_hash is not None,
            is_admin=identity.is_admin,
            only_dataset=identity.only_dataset,
            can_create_datasets=can_create_datasets(db, identity),
            participant=db.scalar(ids),
        )


@router.put("/me/password", status_code=204)
def change_password(body: PasswordChange, caller: Caller, address: ClientAddress) -> None:
    """Sets a new password, and ends every sign-in and API token but the one that sends this."""
    actions.change_password(
        caller.site,
        address,
        caller.token,
        body.current_password,
        body.new_password,
        keeps_tokens=body.keep_tokens,
    )


@router.post("/session/reset", status_code=204)
def reset_password(
    body: PasswordReset, site: CurrentSite, request: Request, response: Response
) -> None:
    """Sets a password with the token of a reset link, and signs the browser in."""
    secret = actions.reset_password(site, body.token, body.new_password)
    _set_cookie(site, request, response, secret)


@router.get("/me/tokens")
def list_tokens(caller: Caller) -> list[TokenView]:
    with caller.reading() as (db, user):
        api_tokens = select(Token).filter_by(user_id=user.id, kind="api").order_by(Token.id.desc())
        return [TokenView.model_validate(token) for token in db.scalars(api_tokens)]


@router.post("/me/tokens")
def create_own_token(body: NewToken, caller: Caller) -> TokenBody:
    with caller.writing() as (db, user):
        return TokenBody(token=issue_token(db, db.get_one(User, user.id), "api", body.name))


@router.delete("/me/tokens/{token_id}", status_code=204)
def revoke_own_token(token_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        db.execute(delete(Token).filter_by(id=token_id, user_id=user.id))


def _set_cookie(site: Site, request: Request, response: Response, secret: str) -> None:
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(SESSION_LIFETIME.total_seconds()),
        path=site.settings.base_path + "/",
        secure=(site.settings.base_url or request.url).scheme == "https",
        httponly=True,
        samesite="lax",
    )
