import io
import json
import weakref
from argparse import Namespace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from skimage import data
from typer.testing import CliRunner

from midrib.cli.main import app
from midrib.errors import ModelError
from midrib.formats.stored.outlines import Prompt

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
        weights = {name: tensor for name, tensor in weights.items() if "num_batches" not in name}
    torch.save(weights, path)
    return path


def segment(*arguments):
    return CliRunner().invoke(app, ["segment", *map(str, arguments)])


def test_mask_rcnn_from_a_file_writes_coco_instances(torch, tmp_path, monkeypatch):
    from midrib.models.segmentation import mask_rcnn

    # By default it would enlarge the photograph to 1,333 px, and classify 1,000 regions of it.
    less_work = {"min_size": 60, "max_size": 300, "rpn_post_nms_top_n_test": 80}
    monkeypatch.setattr(mask_rcnn, "_LIMITS", mask_rcnn._LIMITS | less_work)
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
    for annotation in coco.anns.values():
        mask, (*_, width, height) = coco.annToMask(annotation), annotation["bbox"]
        assert annotation["score"] == pytest.approx(np.exp(8) / (np.exp(8) + 90), abs=1e-3)
        assert (mask.shape, mask.sum()) == ((60, 300), annotation["area"])
        assert annotation["area"] > 0.8 * width * height


def test_a_checkpoint_of_torchvisions_training_script_loads(torch, tmp_path):
    from midrib.models.segmentation.mask_rcnn import MaskRcnn

    path = checkpoint(torch, tmp_path / "v2.pt", "maskrcnn_resnet50_fpn_v2")
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=0.02, momentum=0.9)
    schedule = torch.optim.lr_scheduler.MultiStepLR(optimizer, [16, 22])
    states = {"optimizer": optimizer.state_dict(), "lr_scheduler": schedule.state_dict()}
    arguments = Namespace(weights=None, lr_steps=[16, 22])
    torch.save({"model": torch.load(path), "args": arguments, "epoch": 25, **states}, path)
    assert MaskRcnn(str(path))._model.roi_heads.box_predictor.cls_score.bias.argmax() == CAT

    torch.save({"model": {}, "args": Namespace(lr=Fraction(1, 50))}, path)
    with pytest.raises(ModelError, match="neither a state_dict nor a checkpoint"):
        MaskRcnn(str(path))


def test_a_photographs_boxes_do_not_depend_on_the_others_in_its_batch(torch, tmp_path, monkeypatch):
    from transformers import YolosConfig, YolosForObjectDetection, YolosImageProcessor

    from midrib.models.segmentation import refined_boxes

    torch.manual_seed(0)
    small = {"hidden_size": 12, "intermediate_size": 12, "num_hidden_layers": 1}
    model = YolosForObjectDetection(YolosConfig(**small, initializer_range=0.5))
    model.save_pretrained(tmp_path)
    YolosImageProcessor(size={"shortest_edge": 64, "longest_edge": 128}).save_pretrained(tmp_path)
    monkeypatch.setattr(refined_boxes, "MIN_SCORE", 0)
    monkeypatch.setattr(refined_boxes, "Sam", lambda _: SimpleNamespace(embed=list))
    monkeypatch.setattr(refined_boxes.RefinedBoxes, "_refine", lambda _, found, __: found["boxes"])
    detector, cat = refined_boxes.RefinedBoxes(str(tmp_path), ""), data.chelsea()
    wide, tall, other_wide = map(Image.fromarray, (cat[:150], cat[:, :150], cat[150:]))
    batch = [wide, tall, other_wide]
    for photograph, boxes in zip(batch, detector.propose(batch), strict=True):
        assert len(boxes) == 100
        torch.testing.assert_close(boxes, detector.propose([photograph])[0], atol=1, rtol=0)


def test_sam_answers_clicks_and_boxes_alike_at_the_photographs_own_size(torch, tmp_path):
    """Its weights are random, so the masks mean nothing. Only their geometry is checked."""
    from transformers import Sam2Config, Sam2ImageProcessor, Sam2Model

    from midrib.models.segmentation.sam import Sam

    torch.manual_seed(0)
    vision = {"backbone_feature_sizes": [[64, 64], [32, 32], [16, 16]]}
    config = Sam2Config(vision_config=vision, prompt_encoder_config={"image_size": 256})
    Sam2Model(config).save_pretrained(tmp_path)
    Sam2ImageProcessor(size={"height": 256, "width": 256}).save_pretrained(tmp_path)
    sam, cat = Sam(str(tmp_path)), Image.fromarray(data.chelsea()[:100, :240])
    small, large = sam.embed([cat, cat.resize((480, 200))])

    box = (20, 10, 200, 90)
    (by_boxes,) = sam.shapes_in_boxes(small, torch.tensor([box]))
    assert 0 < by_boxes.mean() < 1
    assert np.array_equal(sam.shape_at(small, Prompt(box=box)), by_boxes)
    assert sam.shape_at(small, Prompt(inside=[(50, 50)])).shape == (100, 240)
    assert sam.shape_at(large, Prompt(inside=[(50, 50)], outside=[(9, 9)])).shape == (200, 480)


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


def test_running_out_of_memory_is_given_as_the_reason_which_holds_no_tensor(torch):
    from midrib.models.segmentation.runtime import inference_mode

    alive = weakref.WeakValueDictionary()

    def forward():
        alive["activations"] = _activations = torch.ones(1)
        torch.empty(2**60, dtype=torch.uint8)

    with pytest.raises(ModelError, match="out of memory") as failure, inference_mode():
        forward()
    assert (failure.value.__cause__ is not None, list(alive)) == (True, [])


def test_of_a_batch_that_fills_the_memory_only_a_photograph_that_does_so_alone_is_refused(
    torch, tmp_path, monkeypatch
):
    from midrib.models.segmentation import model_cache, runtime

    taken = weakref.WeakValueDictionary()

    def propose(photographs):
        taken[object()] = _memory = np.zeros(sum(photograph.width for photograph in photographs))
        if sum(map(len, taken.values())) > 20:
            raise ModelError("The model ran out of memory.")
        return [[] for _ in photographs]

    monkeypatch.setattr(runtime, "BATCH", 8)
    monkeypatch.setattr(model_cache, "proposer", lambda *_: SimpleNamespace(propose=propose))
    for width in (10, 20, 30):
        Image.new("RGB", (width, 10)).save(tmp_path / f"{width}.png")
    result = segment(tmp_path, "--out", tmp_path / "out.json")
    images = json.loads((tmp_path / "out.json").read_text())["images"]
    assert [image["file_name"] for image in images] == ["10.png", "20.png"]
    assert "Refused 30.png: The model ran out of memory." in result.stderr


def test_a_deep_or_transparent_photograph_reaches_the_model_as_a_person_sees_it():
    from midrib.formats.files.pictures import open_photograph

    def opened(array):
        buffer = io.BytesIO()
        Image.fromarray(array).save(buffer, "PNG")
        return np.asarray(open_photograph(buffer.getvalue())).tolist()

    assert opened(np.uint16([[0, 2000, 4000]])) == [[[0] * 3, [127] * 3, [255] * 3]]
    assert opened(np.uint8([[[9, 9, 9, 0], [1, 2, 3, 255]]])) == [[[255] * 3, [1, 2, 3]]]
