from typing import Annotated

from fastapi import APIRouter, Query, Request
from sqlalchemy import select

from midrib.server.core.access.accounts import (
    ADMIN,
    administered_user,
)
from midrib.server.core.access.identity import require_admin
from midrib.server.core.access.link_revocation import revoke_links_of
from midrib.server.core.access.schemas import ResetLink
from midrib.server.core.errors import ConflictError
from midrib.server.features.accounts import actions
from midrib.server.features.accounts.schemas import (
    UserChange,
    UserView,
)
from midrib.server.store.tables import Member, User
from midrib.server.web.caller import Caller, public_url
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["users"])


@router.get("/users")
def list_users(caller: Caller) -> list[UserView]:
    with caller.reading() as (db, admin):
        require_admin(admin)
        users = db.scalars(select(User).where(~User.is_erased).order_by(User.username_key))
        sent = select(Member.user_id, Member.participant).where(Member.participant.is_not(None))
        ids = dict(db.execute(sent).all())
        return [UserView.model_validate(vars(u) | {"participant": ids.get(u.id)}) for u in users]


@router.patch("/users/{user_id}", status_code=204)
def change_user(user_id: PathId, body: UserChange, caller: Caller) -> None:
    """Disabling ends the account's sessions, tokens and links for good."""
    with caller.writing() as (db, admin):
        user = administered_user(db, admin, user_id)
        if user.id == admin.id or user.username_key == ADMIN:
            raise ConflictError(f"Your own account and {ADMIN!r} cannot be changed.")
        if body.is_admin is not None:
            user.is_admin = body.is_admin
            revoke_links_of(db, user)
        if body.is_disabled is not None:
            actions.set_disabled(db, user, body.is_disabled)


@router.post("/users/{user_id}/reset-link")
def create_reset_link(
    user_id: PathId,
    caller: Caller,
    request: Request,
    enable: Annotated[
        bool, Query(description="A disabled account is enabled, without its old password.")
    ] = False,
) -> ResetLink:
    """Its holder can choose the account's password once, within a day."""
    with caller.writing() as (db, admin):
        user = administered_user(db, admin, user_id)
        if enable:
            actions.enable_without_password(db, user)
        return ResetLink(url=actions.reset_link(db, user, public_url(request), admin.id))
