import io
import json

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from skimage import data
from typer.testing import CliRunner

from midrib.cli.main import app
from midrib.errors import ModelError

CAT = 17  # COCO's number for it


def checkpoint(torch, path, version):
    """Untrained, but with heads that call each region a cat, and all of its box the object."""
    from torchvision.models import get_model

    torch.manual_seed(0)
    weights = get_model(version, weights=None, weights_backbone=None).state_dict()
    for name, values in weights.items():
        if "predictor" in name or name.startswith("rpn.head.bbox_pred"):
            values.zero_()
    weights["roi_heads.box_predictor.cls_score.bias"][CAT] = 8
    weights["roi_heads.mask_predictor.mask_fcn_logits.bias"][CAT] = 8
    if version.endswith("fpn"):  # the published file has frozen norms, which count no batches
        weights = {name: own for name, own in weights.items() if "num_batches" not in name}
    torch.save(weights, path)
    return path


def segment(*arguments):
    return CliRunner().invoke(app, ["segment", *map(str, arguments)])


def test_mask_rcnn_from_a_file_writes_coco_instances(torch, tmp_path):
    model = checkpoint(torch, tmp_path / "weights.pth", "maskrcnn_resnet50_fpn")
    (tmp_path / "in/cats").mkdir(parents=True)
    turned = Image.Exif()
    turned[274] = 6
    Image.fromarray(data.chelsea()[:, :60]).save(tmp_path / "in/cats/é.jpg", exif=turned)
    (tmp_path / "in/broken.jpg").write_bytes(b"junk")
    (tmp_path / "in/.DS_Store").write_bytes(b"junk")

    result = segment(tmp_path / "in", "--out", tmp_path / "out.json", "--model", model)
    assert (result.exit_code, result.stderr.count("Refused")) == (1, 1), result.stderr
    coco = COCO(tmp_path / "out.json")
    assert coco.imgs == {1: {"id": 1, "file_name": "cats/é.jpg", "width": 300, "height": 60}}
    assert list(coco.cats.values()) == [{"id": 1, "name": "cat"}]
    assert 0 < len(coco.anns) <= 50
    for own in coco.anns.values():
        mask, (*_, width, height) = coco.annToMask(own), own["bbox"]
        assert own["score"] == pytest.approx(np.exp(8) / (np.exp(8) + 90), abs=1e-3)
        assert (mask.shape, mask.sum()) == ((60, 300), own["area"])
        assert own["area"] > 0.8 * width * height


def test_a_file_of_the_second_version_loads_too(torch, tmp_path):
    from midrib_workers.models.mask_rcnn import MaskRcnn

    model = MaskRcnn(str(checkpoint(torch, tmp_path / "v2.pt", "maskrcnn_resnet50_fpn_v2")))._model
    assert model.roi_heads.box_predictor.cls_score.bias.argmax() == CAT


def test_a_model_that_cannot_be_loaded_is_named(torch, tmp_path):
    Image.fromarray(data.chelsea()).save(tmp_path / "cat.png")
    (tmp_path / "junk.pth").write_bytes(b"junk")
    (tmp_path / "empty").mkdir()
    for model in ("junk.pth", "absent.pth", "empty"):
        out = tmp_path / "out.json"
        result = segment(tmp_path / "cat.png", "--out", out, "--model", tmp_path / model)
        assert (result.exit_code, out.exists()) == (1, False)
        assert f"{model} could not be loaded" in result.stderr


def test_annotations_by_people_are_not_written_over(torch, tmp_path):
    (tmp_path / "instances.json").write_text(json.dumps({"info": {}, "images": []}))
    result = segment(tmp_path, "--out", tmp_path / "instances.json")
    assert (result.exit_code, "holds other work" in result.stderr) == (2, True)


def test_running_out_of_memory_is_given_as_the_reason(torch):
    from midrib_workers.models.device import inferring

    with pytest.raises(ModelError, match="out of memory"), inferring():
        torch.empty(2**60, dtype=torch.uint8)


def test_a_deep_or_transparent_photograph_reaches_the_model_as_a_person_sees_it():
    from midrib.formats.pictures import open_photograph

    def opened(array):
        buffer = io.BytesIO()
        Image.fromarray(array).save(buffer, "PNG")
        return np.asarray(open_photograph(buffer.getvalue())).tolist()

    assert opened(np.uint16([[0, 2000, 4000]])) == [[[0] * 3, [127] * 3, [255] * 3]]
    assert opened(np.uint8([[[9, 9, 9, 0], [1, 2, 3, 255]]])) == [[[255] * 3, [1, 2, 3]]]
