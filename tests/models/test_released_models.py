import json
from pathlib import Path

import pytest

from tests.support.released_models import answer_of, thin_answer_of

FORMATS = Path(__file__).parents[1] / "released/formats"
OLD = json.loads((FORMATS / "models-1.json").read_text())


@pytest.mark.parametrize("model", OLD["models"])
def test_a_model_of_version_1_loads_and_answers_as_it_did(torch, tmp_path, model):
    old = OLD["models"][model]
    answer = answer_of(tmp_path, OLD["card"], model, old["tensors"])
    assert answer == pytest.approx(old["answer"], rel=1e-3, abs=1e-4)


def test_a_thin_model_of_version_2_loads_and_answers_as_it_did(torch, tmp_path):
    old = json.loads((FORMATS / "model-thin-2.json").read_text())
    answer = thin_answer_of(tmp_path, old["card"], old["tensors"])
    assert answer == pytest.approx(old["answer"], abs=1e-2)
