from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import midrib
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.stored.model_card import RunSettings
from midrib.models.detectors.augmentation import affine_matrix, random_view
from midrib.models.detectors.preprocessing import as_picture
from midrib.models.detectors.training_example import TrainingExample
from tests.support.released_models import WITH_A_BACKBONE, backbone_of
from tests.support.shapes import star


@pytest.mark.parametrize("model", WITH_A_BACKBONE)
def test_each_architecture_is_built_on_its_published_backbone(torch, model):
    from midrib.models.detectors.detector import build_architecture

    with torch.device("meta"):
        outputs = build_architecture(RunSettings.of(model), pretrained=False)(
            torch.zeros(2, 3, 96, 128)
        )
    if model == "blumnet":
        assert [output.shape[2] for output in outputs] == [5, 5, 5, 6, 6, 6]
    else:
        assert outputs[0].shape[2:] in ((96, 128), (48, 64))


@pytest.mark.parametrize("model", WITH_A_BACKBONE)
def test_one_step_lowers_each_architectures_loss_and_it_then_gives_a_map(torch, model):
    from midrib.models.detectors.detector import Detector, build_architecture
    from midrib.models.detectors.training import as_batch

    shape, cpu, rng = star(4, 64), torch.device("cpu"), np.random.default_rng(0)
    truth = TargetTruth.of("", shape, midrib.skeletonize(shape))
    example = TrainingExample.of(as_picture(shape), [truth], (0, 0, 0))
    views = [random_view(example, 64, 15, rng, recolour=False) for _ in range(2)]
    batch = as_batch([view.picture for view in views], cpu)
    settings = RunSettings.of(model, backbone=backbone_of(model), size=64)
    torch.manual_seed(0)
    architecture = build_architecture(settings, pretrained=False)

    before = architecture.loss(architecture(batch), views)
    before.backward()
    torch.optim.SGD(architecture.parameters(), lr=1e-3).step()
    assert architecture.loss(architecture(batch), views) < before
    assert Detector(architecture, settings, cpu).detect(example.picture[:50]).soft.shape == (50, 64)


@pytest.mark.parametrize("model", WITH_A_BACKBONE)
def test_no_architecture_learns_anything_from_an_ignore_region(torch, model):
    from midrib.models.detectors.detector import build_architecture
    from midrib.models.detectors.training import as_batch

    shape = np.pad(star(4, 96), ((0, 0), (0, 96)))
    truth, region = TargetTruth.of("", shape, midrib.skeletonize(shape)), np.zeros_like(shape)
    region[:, 96:] = True
    whole = TrainingExample.of(as_picture(shape), [truth], (0, 0, 0), region).resized((128, 64))
    view = whole.transformed(affine_matrix([63.5, 31.5], (128, 128), 0, [-1, 1]), (128, 128))
    assert view.ignored[32:96, :64].all()  # it is mirrored with the picture
    assert not view.ignored[:, 64:].any()
    settings = RunSettings.of(model, backbone=backbone_of(model), size=128)
    architecture = build_architecture(settings, pretrained=False)
    with torch.no_grad():
        outputs = architecture(as_batch([view.picture] * 2, torch.device("cpu")))

    def pull_on_the_region(view):
        leaves = [output.clone().requires_grad_() for output in outputs]
        loss = architecture.loss(leaves, [view] * 2)
        assert loss.isfinite()
        pull = torch.autograd.grad(loss, leaves)[0].abs()
        if model == "blumnet":  # its first output has a row for each cell
            return pull.view(2, 16, 16, -1)[:, 4:12, :8].sum()
        side = pull.shape[-1] // 4
        return pull[..., side : 3 * side, : 2 * side].sum()

    assert pull_on_the_region(view) == 0
    assert pull_on_the_region(replace(view, ignored=None)) > 0
    assert pull_on_the_region(replace(view, ignored=np.full_like(view.ignored, 255))) == 0


def test_the_default_backbone_gets_a_finer_level_and_a_gentler_rate(torch):
    from midrib.models.detectors.detector import build_architecture

    usual, other = (
        build_architecture(RunSettings.of("midrib", backbone=backbone), pretrained=False)
        for backbone in (None, "resnet18")
    )
    assert (usual.backbone.strides[0], other.backbone.strides[0]) == (4, 2)
    assert usual(torch.zeros(2, 3, 64, 96))[0].shape == (2, 1, 32, 48)
    assert usual.backbone.rate_share < other.backbone.rate_share


def test_a_picture_too_narrow_for_a_backbone_is_framed(torch):
    from midrib.models.detectors.detector import Detector, build_architecture

    settings = RunSettings.of("hed", backbone="inception_v3", size=64)
    detector = Detector(
        build_architecture(settings, pretrained=False), settings, torch.device("cpu")
    )
    assert detector.detect(np.zeros((9, 200, 3), np.uint8)).soft.shape == (9, 200)


def test_unet_gives_one_half_where_it_has_learnt_that_the_odds_are_even(torch):
    from midrib.models.detectors.detector import build_architecture

    architecture = build_architecture(RunSettings.of("unet"), pretrained=False).eval()
    black = torch.zeros(1, 3, 32, 32)
    either = [SimpleNamespace(radii=np.full((32, 32), radius), ignored=None) for radius in (0, 1)]
    with torch.no_grad():
        untrained = architecture(black)[0].expand(2, -1, -1, -1)
        best = min(
            np.linspace(-5, 5, 101),
            key=lambda logit: architecture.loss([untrained + logit], either),
        )
        architecture.head.bias += best
        assert architecture.predict(black).skeleton.numpy() == pytest.approx(0.5, abs=0.04)
