"""The reply of the health check."""

from typing import Literal

from midrib.server.core.fields import Schema


class Health(Schema):
    status: Literal["ready"]
