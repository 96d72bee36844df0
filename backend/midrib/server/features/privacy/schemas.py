"""The requests that erase an account."""

from typing import Literal

from pydantic import Field

from midrib.server.core.access.schemas import Secret
from midrib.server.core.fields import Schema


class Erasure(Schema):
    votes: Literal["keep", "delete"] = Field(description="Kept votes get a pseudonym.")


class OwnErasure(Erasure):
    password: Secret = Field(default="", description="Needed if the account has one.")
