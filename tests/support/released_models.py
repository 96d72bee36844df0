"""A model's folder as version 1 has it. Weights are too large to keep, so they follow from names.

python -m tests.support.released_models CARD > tests/released/formats/models-1.json
"""

import json
import sys
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from midrib.formats.stored.model_card import MODELS, RunSettings
from tests.support.shapes import photograph

WITH_A_BACKBONE = [model for model, defaults in MODELS.items() if defaults.backbone]


def backbone_of(model):
    """timm's smallest of the kind that the model usually has."""
    return "test_convnext" if model == "midrib" else "test_resnet"


def weights_of(tensors):
    def values(name, shape):
        drawn = np.random.RandomState(zlib.crc32(name.encode())).standard_normal(shape)
        if len(shape) > 1:
            return drawn / np.sqrt(np.prod(shape[1:]))
        return 1 + drawn**2 / 9 if name.endswith(("weight", "var")) else drawn / 9

    return {name: np.array(values(name, shape), np.float32) for name, shape in tensors.items()}


def thin_answer_of(folder, card, tensors):
    """The same for `thin`, which came with version 2. How its input is made is a part of it."""
    import torch
    from safetensors.numpy import save_file

    from midrib.models.detectors.detector import load_architecture
    from midrib.models.detectors.thin.contrast import Contrast
    from midrib.models.detectors.training import as_batch

    save_file(weights_of(tensors), folder / "model.safetensors")
    (folder / "card.json").write_text(json.dumps(card))
    window = Contrast(np.asarray(photograph((64, 96)))).window(-8, -8, 80, 112)
    with torch.inference_mode():
        [maps] = load_architecture(folder)[0].eval()(as_batch([window], torch.device("cpu")))
    return maps[0, :, 4::25, 4::25].flatten().tolist()


def answer_of(folder, card, model, tensors):
    """A few figures of each output of the model that is loaded from such a folder."""
    import torch
    from safetensors.numpy import save_file

    from midrib.models.detectors.detector import load_detector

    weights = weights_of(tensors)
    weights |= {f"backbone.{n}": np.full((1, 3, 1, 1), 99, np.float32) for n in ("mean", "spread")}
    save_file(weights, folder / "model.safetensors")
    settings = card["settings"] | {"model": model, "backbone": backbone_of(model)}
    (folder / "card.json").write_text(json.dumps(card | {"settings": settings}))
    architecture = load_detector(folder, torch.device("cpu"))[0]._architecture
    picture = torch.tensor(np.asarray(photograph((64, 96)))).permute(2, 0, 1)[None].float()
    with torch.inference_mode():
        return [
            float(figure)
            for output in architecture(picture)
            for figure in (output.mean(), output.std())
        ]


if __name__ == "__main__":
    from midrib.models.detectors.detector import build_architecture

    kept = {"card": json.loads(Path(sys.argv[1]).read_text()), "models": {}}
    for model in WITH_A_BACKBONE:
        architecture = build_architecture(
            RunSettings.of(model, backbone=backbone_of(model)), pretrained=False
        )
        tensors = {name: list(tensor.shape) for name, tensor in architecture.state_dict().items()}
        with TemporaryDirectory() as folder:
            answer = answer_of(Path(folder), kept["card"], model, tensors)
        kept["models"][model] = {"tensors": tensors, "answer": answer}
    print(json.dumps(kept, separators=(",", ":")))
