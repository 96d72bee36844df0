"""The routes for signing in, and for the caller's and other people's accounts."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import delete, func, select

from midrib.server.core.access.accounts import (
    ADMIN,
    SESSION_LIFETIME,
    administered_user,
    issue_token,
    revoke_token,
)
from midrib.server.core.access.identity import require_admin
from midrib.server.core.access.link_revocation import revoke_links_of
from midrib.server.core.access.permissions import can_create_datasets
from midrib.server.core.access.schemas import Credentials, ResetLink, TokenBody
from midrib.server.core.errors import ConflictError
from midrib.server.features.accounts import actions
from midrib.server.features.accounts.schemas import (
    Account,
    NamedCredentials,
    NewToken,
    PasswordChange,
    PasswordReset,
    TokenView,
    UserChange,
    UserView,
)
from midrib.server.site import Site
from midrib.server.store.tables import Member, Token, User
from midrib.server.web.caller import COOKIE, Caller, ClientAddress, CurrentSite, public_url
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["accounts"])
users_router = APIRouter(tags=["users"])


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


@users_router.get("/users")
def list_users(caller: Caller) -> list[UserView]:
    with caller.reading() as (db, admin):
        require_admin(admin)
        users = db.scalars(select(User).where(~User.is_erased).order_by(User.username_key))
        sent = select(Member.user_id, Member.participant).where(Member.participant.is_not(None))
        ids = dict(db.execute(sent).all())
        return [UserView.model_validate(vars(u) | {"participant": ids.get(u.id)}) for u in users]


@users_router.patch("/users/{user_id}", status_code=204)
def change_user(user_id: PathId, body: UserChange, caller: Caller) -> None:
    """Changes an account. Disabling it ends its sessions, tokens and links for good."""
    with caller.writing() as (db, admin):
        user = administered_user(db, admin, user_id)
        if user.id == admin.id or user.username_key == ADMIN:
            raise ConflictError(f"Your own account and {ADMIN!r} cannot be changed.")
        if body.is_admin is not None:
            user.is_admin = body.is_admin
            revoke_links_of(db, user)
        if body.is_disabled is not None:
            actions.set_disabled(db, user, body.is_disabled)


@users_router.post("/users/{user_id}/reset-link")
def create_reset_link(
    user_id: PathId,
    caller: Caller,
    request: Request,
    enable: Annotated[
        bool, Query(description="A disabled account is enabled, without its old password.")
    ] = False,
) -> ResetLink:
    """Makes a link on which the account's password can be chosen once, within a day."""
    with caller.writing() as (db, admin):
        user = administered_user(db, admin, user_id)
        if enable:
            actions.enable_without_password(db, user)
        return ResetLink(url=actions.reset_link(db, user, public_url(request), admin.id))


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
