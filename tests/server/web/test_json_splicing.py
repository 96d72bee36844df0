import json

import pytest
from pydantic import BaseModel

from midrib.server.features.tasks.schemas import Advanced, TaskView
from midrib.server.web.json_splicing import splice_json
from tests.support.geometry.networks import plant
from tests.support.people import answer
from tests.support.shapes import png, star


class Reply(BaseModel):
    name: str
    points: list[int]
    note: str | None = None


def test_it_gives_what_the_schema_would():
    spliced = splice_json(Reply, {"name": 'a "}'}, points=b"[1,2]")
    assert json.loads(spliced) == Reply(name='a "}', points=[1, 2]).model_dump()


@pytest.mark.parametrize(("fields", "wrong"), [({}, "name"), ({"name": "a", "size": 1}, "size")])
def test_a_missing_or_unknown_field_is_an_error(fields, wrong):
    with pytest.raises(TypeError, match=wrong):
        splice_json(Reply, fields, points=b"[]")


@pytest.mark.parametrize("structure", ["shape", "tree"])
def test_a_spliced_task_is_what_its_schema_would_write(admin, structure):
    shape = png(star() if structure == "shape" else plant())
    other = png(star(5))
    manager = admin.with_dataset({"a.png": shape, "b.png": other}, structure=structure)
    task = manager.next_task()
    body = answer(task)
    advanced = manager.ok("POST", f"/tasks/{task['id']}/advance", body)
    answered = manager.ok("GET", f"/tasks/{task['id']}")
    assert advanced["next"]
    assert answered["saved"]
    for schema, reply in ((TaskView, task), (Advanced, advanced), (TaskView, answered)):
        assert schema.model_validate(reply).model_dump(mode="json", exclude_unset=True) == reply
