"""The replies of guidelines."""

from midrib.server.core.fields import Schema


class IllustrationView(Schema):
    path: str
