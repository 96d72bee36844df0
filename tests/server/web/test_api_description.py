"""The texts for the API's pages keep up with the routes."""

import pytest

from midrib.server.app import create_app
from midrib.server.web.api_description import SUMMARIES


@pytest.fixture(scope="module")
def description():
    return create_app(None).openapi()


def operations_of(description):
    return [operation for path in description["paths"].values() for operation in path.values()]


def test_every_route_is_in_a_described_group_and_no_group_is_empty(description):
    used = {tuple(operation.get("tags", ())) for operation in operations_of(description)}
    assert used == {(tag["name"],) for tag in description["tags"]}


def test_a_route_has_its_written_summary_or_else_its_name_in_words(description):
    summaries = {route["operationId"]: route["summary"] for route in operations_of(description)}
    assert SUMMARIES.items() <= summaries.items()
    assert summaries["list_datasets"] == "List datasets"
