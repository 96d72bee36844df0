"""The part `history`: every submission to an item. The server encodes it from its database."""

from midrib.formats.gt.parts.interface import PartInput


def write_history(item: PartInput) -> dict[str, bytes]:
    assert item.read_history, "a command refuses this part before it reads any item"
    return {"history/{}.json": item.read_history()}
