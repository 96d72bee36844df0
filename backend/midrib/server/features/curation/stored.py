"""Reads and writes the JSON of a stored curation. No other module knows its keys.

A curation from an earlier version is brought up to date here, by the defaults of the schemas.
"""

from pydantic import TypeAdapter

from midrib.server.features.curation.schemas import Action, ItemSelection
from midrib.server.store.tables import Curation

_ACTION: TypeAdapter[Action] = TypeAdapter(Action)


def read_action(curation: Curation) -> Action:
    return _ACTION.validate_python(curation.action)


def read_selection(curation: Curation) -> ItemSelection:
    return ItemSelection.model_validate(curation.selection)


def read_team(curation: Curation) -> int:
    """The team that a `Give` action gave its items to."""
    return int(curation.action["team"])


def write_request(curation: Curation, action: Action, selection: ItemSelection) -> None:
    """People's names are left out, since their owners can have them erased."""
    curation.action = action.model_dump(exclude={"usernames"})
    curation.selection = selection.model_dump()


def write_team(curation: Curation, team: int) -> None:
    curation.action = curation.action | {"team": team}
