"""No test here needs a GPU, or uses one that is there."""

import pytest
from pydantic import ValidationError

from midrib.errors import ModelError
from midrib.models.settings import ModelSettings
from tests.support.servers import run

TOO_OLD = "CUDA error: no kernel image is available for execution on the device"


@pytest.fixture
def with_a_card(torch, monkeypatch):
    """Gives `choose_device`, on a machine whose one card fails like this, or works."""
    from midrib.models.devices import choose_device

    def pretend(failure=None):
        def ones(*_, **__):
            if failure:
                raise RuntimeError(
                    f"{failure}\nFor debugging consider passing CUDA_LAUNCH_BLOCKING"
                )
            return torch.zeros(1)

        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "Some Card")
        monkeypatch.setattr(torch, "ones", ones)
        return choose_device

    return pretend


@pytest.mark.parametrize("failure", [None, "CUDA error: out of memory"])
def test_a_card_that_works_or_is_only_full_is_taken_unless_the_cpu_is_named(with_a_card, failure):
    choose = with_a_card(failure)
    assert choose("auto").announcement == "The models run on cuda, Some Card."
    chosen = [str(choose(name).device) for name in ("auto", "cuda:0", "cpu")]
    assert chosen == ["cuda", "cuda:0", "cpu"]
    with pytest.raises(ModelError, match=r"MIDRIB_DEVICE is cuda:1.* shows 1 NVIDIA GPU\."):
        choose("cuda:1")


def test_a_card_that_pytorch_has_no_kernels_for_is_passed_over_or_refused(with_a_card):
    choose = with_a_card(TOO_OLD)
    device, announcement = choose("auto")
    assert (device.type, announcement.endswith(f"{TOO_OLD}.")) == ("cpu", True)
    with pytest.raises(ModelError, match=f"MIDRIB_DEVICE is cuda, .*{TOO_OLD}.$"):
        choose("cuda")


@pytest.mark.parametrize("name", ["gpu", "cuda:", "cuda:01", "cuda:300"])
def test_a_name_that_is_no_device_is_refused(name):
    with pytest.raises(ValidationError, match="auto, cpu, cuda"):
        ModelSettings(device=name)


def test_a_worker_with_a_missing_device_stops_in_one_line(torch, tmp_path):
    result = run(["worker", "--queues", "gpu"], tmp_path, models=True, device="cuda:99")
    (line,) = result.stderr.splitlines()
    assert (result.returncode, line.startswith("Error: MIDRIB_DEVICE is cuda:99, ")) == (2, True)
