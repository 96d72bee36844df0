"""The replies of standards."""

from typing import Literal

from pydantic import Field

from midrib.formats.stored.standard import Standard
from midrib.server.core.fields import Schema


class Fit(Schema):
    """The edits are means for a target, over decisions that the fit had not seen."""

    decisions: int = Field(description="Those that it used. A repeated shape counts once.")
    standard: Standard | None = Field(description="Null while there are too few.")
    default_edits: float | None
    edits: float | None
    beats_default: bool
    endpoints: float | None = Field(default=None, description="The mean of those decisions.")
    default_endpoints: float | None = Field(default=None, description="That of the default.")


class StoredFit(Fit):
    last_decision_id: int


class Learning(Schema):
    decisions_needed: int
    fit: Fit | None
    given: Standard | None = Field(description="From another dataset. It replaces the default.")
    in_use: Literal["default", "given", "learned"]
