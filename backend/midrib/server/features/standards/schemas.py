"""The replies of standards."""

from typing import Literal

from pydantic import Field

from midrib.formats.stored.standard import Standard
from midrib.server.core.dataset_settings import Fit
from midrib.server.core.fields import Schema


class Learning(Schema):
    decisions_needed: int
    fit: Fit | None
    given: Standard | None = Field(description="From another dataset. It replaces the default.")
    in_use: Literal["default", "given", "learned"]
