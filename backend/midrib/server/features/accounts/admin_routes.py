from fastapi import APIRouter, Request
from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.features.accounts.actions import ADMIN, reset_link
from midrib.server.features.accounts.schemas import ResetLink, UserChange, UserView
from midrib.server.store.tables import User
from midrib.server.web.caller import Caller, public_url
from midrib.server.web.parameters import PathId
from midrib.server.work.identity import Identity, require_admin
from midrib.server.work.refusals import ConflictError, NotFoundError

router = APIRouter(tags=["users"])


@router.get("/users")
def list_users(caller: Caller) -> list[UserView]:
    with caller.reading() as (db, admin):
        require_admin(admin)
        users = db.scalars(select(User).order_by(User.username_key))
        return [UserView.model_validate(user) for user in users]


@router.patch("/users/{user_id}", status_code=204)
def change_user(user_id: PathId, body: UserChange, caller: Caller) -> None:
    with caller.writing() as (db, admin):
        user = _user(db, admin, user_id)
        if user.id == admin.id or user.username_key == ADMIN:
            raise ConflictError(f"Your own account and {ADMIN!r} cannot be changed.")
        for name, value in body.model_dump(exclude_none=True).items():
            setattr(user, name, value)


@router.post("/users/{user_id}/reset-link")
def create_reset_link(user_id: PathId, caller: Caller, request: Request) -> ResetLink:
    """Its holder can choose the account's password once, within a day."""
    with caller.writing() as (db, admin):
        return ResetLink(url=reset_link(db, _user(db, admin, user_id), public_url(request)))


def _user(db: Session, admin: Identity, user_id: int) -> User:
    require_admin(admin)
    if (user := db.get(User, user_id)) is None:
        raise NotFoundError("There is no such account.")
    return user
