import json
from pathlib import Path

import pytest

from tests.support.released_models import answer_of

OLD = json.loads((Path(__file__).parents[1] / "released/formats/models-1.json").read_text())


@pytest.mark.parametrize("model", OLD["models"])
def test_a_model_of_version_1_loads_and_answers_as_it_did(torch, tmp_path, model):
    old = OLD["models"][model]
    answer = answer_of(tmp_path, OLD["card"], model, old["tensors"])
    assert answer == pytest.approx(old["answer"], rel=1e-3, abs=1e-4)
