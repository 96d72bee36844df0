"""Pictures from microscopes: z-stacks, channels and time points."""

import io
import json
import tracemalloc
from functools import partial

import numpy as np
import pytest
import tifffile
from imagecodecs import png_encode
from PIL import Image
from scipy import ndimage

from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.pictures import open_photograph
from midrib.formats.importing import pipeline, unpacking
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline
from midrib.formats.importing.stack_reading import read_photograph
from tests.support.reading import read
from tests.support.shapes import photograph, png, saved, written

A, B = np.zeros((2, 60, 80), bool)
A[10:20, 5:45], B[30:50, 50:60] = True, True  # 400 and 200 pixels
IN_A, IN_B, OUTSIDE = (15, 20), (40, 55), (55, 10)
MASK = {"a_mask.png": png(A)}
RANDOM = np.random.default_rng(0)


def tiff(array, axes=None, metadata=None, **options):
    stated = ({"axes": axes} if axes else {}) | (metadata or {})
    return written(tifffile.imwrite, array, metadata=stated or None, **options)


def recording(times=1, slices=5):
    """TZCYX. A shines in channel 1 of slice 2, and B in channel 2 of slice 4, at first only."""
    values = RANDOM.poisson(20, (times, slices, 2, 60, 80)).astype("u2")
    values[0, 1, 0][A] += 900
    values[0, 3, 1][B] += 800
    values[0, 2, :, 2, 2] = 65535
    return values


def arranged(values, axes, **options):
    kept = values[tuple(slice(None) if axis in axes else 0 for axis in "TZCYX")]
    order = [axis for axis in "TZCYX" if axis in axes]
    return tiff(kept.transpose([order.index(axis) for axis in axes]), axes, **options)


def pipeline_of(files, source="image_and_shape", existing=(), **options):
    with FileListing() as listing:
        for name, data in files.items():
            listing.add_file(name, partial(io.BytesIO, data))
        reader = ImportPipeline(listing, ImportOptions(source, **options), existing)
        return list(reader.read()), reader.report


def stored(files, source="image_and_shape", **options):
    (item,), report = pipeline_of(files, source, **options)
    assert not report.refusals
    return item.loaded.files


def shown(data):
    return np.asarray(open_photograph(data)).astype(int)


def bright(data):
    values = shown(data).max(axis=2)
    return [bool(values[at] > 200) for at in (IN_A, IN_B)] if values[OUTSIDE] < 60 else None


FORMS = {
    "ImageJ": ("ZCYX", {"imagej": True}),
    "ImageJ, truncated": ("ZCYX", {"imagej": True, "truncate": True, "byteorder": ">"}),
    "OME": ("ZCYX", {"ome": True}),
    "OME, channels first": ("CZYX", {"ome": True, "compression": "zlib"}),
    "OME, with time": ("CTZYX", {"ome": True}),
    "shaped": ("CZYX", {}),
    "shaped, channels last": ("ZYXC", {}),
    "shaped, as samples": ("ZYXC", {"planarconfig": "contig", "compression": "zlib"}),
    "shaped, slices last": ("CYXZ", {"compression": "zlib"}),
    "shaped, transposed": ("ZCXY", {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_z_stack_is_projected_and_its_channels_are_chosen_or_blended(form):
    axes, options = FORMS[form]
    files = {"a.tif": arranged(recording(times=2), axes, **options)} | MASK
    blended = stored(files)
    assert bright(blended["picture"]) == [True, True]
    assert shown(blended["picture"])[IN_A].argmax() != shown(blended["picture"])[IN_B].argmax()
    for number, expected in (1, [True, False]), (2, [False, True]):
        assert bright(blended[f"channel {number}"]) == expected
        assert bright(stored(files, channel=number)["picture"]) == expected
    assert "2 channels, so --channel 3 is past" in read(files, channel=3).refusals["a.tif"]


POLYGON = {"label": "cell", "points": [[5, 10], [45, 10], [45, 20]], "shape_type": "polygon"}
ANNOTATIONS = {
    "a.png": png(A),
    "a.swc": b"1 3 5 15 0 2 -1\n2 3 45 15 0 2 1\n",
    "a.json": json.dumps({"imagePath": "a.tif", "shapes": [POLYGON]}).encode(),
}


@pytest.mark.parametrize("name", ANNOTATIONS)
@pytest.mark.parametrize("axes", ["ZYX", None])
def test_any_one_annotation_lies_over_the_projection(name, axes):
    stack = tiff(recording()[0].max(axis=1), axes)
    assert bright(stored({"a.tif": stack, name: ANNOTATIONS[name]})["picture"]) == [True, True]


def test_a_model_sees_the_picture_that_an_import_shows():
    stack = arranged(recording(), "ZCYX", imagej=True)
    assert np.array_equal(read_photograph(stack), shown(stored({"a.tif": stack} | MASK)["picture"]))


def test_three_slices_are_no_colours_and_a_nan_hides_nothing():
    values = 1000 + recording()[0, 1:4].max(axis=1) / 7
    values[0, 30:, 40:] = values[:, :3, :3] = np.nan
    picture = stored({"a.tif": tiff(values, "ZYX", photometric="rgb", planarconfig=2)} | MASK)
    values = shown(picture["picture"])
    assert values[OUTSIDE][0] < 20 < 200 < values[IN_B][0] < values[IN_A][0]


def test_the_last_of_four_slices_is_not_taken_for_alpha():
    planar = {"photometric": "rgb", "planarconfig": "separate"}  # tifffile's default for four
    slices = recording(slices=4)[0].max(axis=1)
    assert bright(stored({"a.tif": tiff(slices, **planar)} | MASK)["picture"]) == [True, True]
    colours = np.moveaxis(np.asarray(photograph(A.shape).convert("RGBA")), -1, 0)
    picture = stored({"a.tif": tiff(colours, **planar)} | MASK)["picture"]
    assert np.array_equal(shown(picture), photograph(A.shape))


def test_time_points_are_never_projected():
    values = recording(times=2)[::-1]
    files = {"a.tif": arranged(values, "TZYX", imagej=True)}
    assert "2 time points" in read(files | MASK).notes[0]
    assert shown(stored(files | MASK)["picture"])[A].mean() < 200
    each_time, _ = pipeline_of(files | {"a_mask.tif": tiff(np.stack([B, A]).astype("u1"))})
    assert bright(each_time[1].loaded.files["picture"]) == [True, False]
    assert len(read(files | {"a_mask.tif": tiff(np.stack([A] * 10).astype("u1"))}).areas()) == 10
    assert len(read(files, "image").targets) == 10


def test_pages_of_different_sizes_are_no_z_stack():
    with tifffile.TiffWriter(buffer := io.BytesIO()) as file:
        file.write(recording()[0, 0, 0], metadata=None)
        file.write(recording()[0, 0, 0, :30], metadata=None)
    assert "differ in size" in read({"a.tif": buffer.getvalue()} | MASK).refusals["a.tif"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_stack_is_read_or_refused_and_never_crashes(form):
    axes, options = FORMS[form]
    whole, random = arranged(recording()[..., :6, :8], axes, **options), np.random.default_rng(1)
    for at in random.integers(8, 300, 30):
        damaged = whole[:at] + bytes([random.choice([0, 57, 255])]) + whole[at + 1 :]
        result = read({"a.tif": damaged, "a_mask.png": png(A[::10, ::10])})
        assert result.targets or result.refusals


def test_a_projection_holds_one_slice_at_a_time():
    slices = np.broadcast_to(np.kron(A, np.ones((5, 5), "u2")), (300, 300, 400))
    files = {"a.tif": tiff(slices, "ZYX", compression="zlib")} | MASK
    tracemalloc.start()
    stored(files)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < slices.size * 2 / 5


def table(*colour):
    return np.outer(colour, np.arange(256)).astype("u1")


@pytest.mark.parametrize(
    "options",
    [
        {
            "imagej": True,
            "metadata": {"LUTs": [table(0, 0, 1), table(1, 1, 0)], "Labels": ["DAPI", "GFP µ"] * 5},
        },
        {
            "ome": True,
            "metadata": {"Channel": {"Name": ["DAPI", "GFP µ"], "Color": [0xFFFF, -65281]}},
        },
    ],
    ids=["ImageJ", "OME"],
)
def test_channels_keep_the_names_and_colours_that_the_file_states(options):
    files = stored({"a.tif": arranged(recording(), "ZCYX", **options)} | MASK)
    assert json.loads(files["channel_names"]) == ["DAPI", "GFP µ"]
    picture = shown(files["picture"])
    assert ((picture[IN_A] > 128).tolist(), (picture[IN_B] > 128).tolist()) == (
        [0, 0, 1],
        [1, 1, 0],
    )


def test_a_channel_of_noise_does_not_drown_the_others():
    values = recording()
    values[0, 3, 1] = values[0, 0, 1]
    assert shown(stored({"a.tif": arranged(values, "ZCYX")} | MASK)["picture"])[~A].mean() < 40


COLOURS = np.asarray(photograph())


@pytest.mark.parametrize(
    "data",
    [
        saved(photograph()),
        tiff(np.moveaxis(COLOURS, 2, 0), photometric="rgb", planarconfig="separate"),
        tiff(np.stack([COLOURS // 2, COLOURS]), "ZYXS", imagej=True),
        tiff(COLOURS, "YXC"),
    ],
    ids=["PNG", "planar", "z-stack", "named channels"],
)
def test_the_green_of_a_photograph_is_channel_2_and_its_red_mask_stays(data):
    files = {
        "a.tif": data,
        "a_mask.png": saved(Image.fromarray(np.dstack([A, 0 * A, 0 * A]).astype("u1") * 255)),
    }
    assert np.array_equal(shown(stored(files)["picture"]), COLOURS)
    assert np.array_equal(shown(stored(files, channel=2)["picture"])[..., 0], COLOURS[..., 1])
    assert read(files, channel=2).areas() == {"a.tif": [400]}


def test_a_channel_of_a_turned_photograph_is_turned_with_its_mask():
    exif = Image.Exif()
    exif[0x0112] = 6
    files = {"a.jpg": saved(photograph(), "JPEG", exif=exif)} | MASK
    assert read(files, channel=2).shapes() == read(files).shapes() == [np.rot90(A, -1).tolist()]


@pytest.mark.parametrize("encode", [png_encode, partial(tiff, photometric="rgb")])
@pytest.mark.parametrize("hot", [4095, 65535])
def test_a_deep_colour_photograph_is_stretched(encode, hot):
    deep = COLOURS.astype("u2") + 100
    deep[3, 3] = hot
    picture = shown(stored({"a.tif": encode(deep)} | MASK)["picture"])
    assert np.corrcoef(picture[10:].ravel(), COLOURS[10:].ravel())[0, 1] > 0.999
    assert np.ptp(picture[10:]) == 255


CHANCE = ndimage.gaussian_filter(A * 1.0, 0.5).astype("f4")
TWO_CLASSES = {
    "ImageJ": tiff(np.stack([CHANCE, 1 - CHANCE]), "CYX", imagej=True),
    "background first": tiff(np.stack([~A, A]).astype("u1"), "CYX", ome=True),
    "channels last": tiff(np.dstack([1 - CHANCE, CHANCE]), "YXC"),
    "samples": tiff(np.dstack([~A, A]).astype("u1") * 255, planarconfig="contig"),
    "plain pages": tiff(np.stack([1 - CHANCE, CHANCE])),
    "npy": written(np.save, np.dstack([1 - CHANCE, CHANCE])),
    "npy, with an absent class": written(np.save, np.dstack([1 - CHANCE, CHANCE, 0 * CHANCE])),
    "an absent class": tiff(np.stack([CHANCE, RANDOM.random(A.shape, "f4") / 9]), "CYX"),
}


@pytest.mark.parametrize("form", TWO_CLASSES)
def test_a_mask_with_a_channel_for_each_class_is_one_item(form):
    assert read({"a.tif": TWO_CLASSES[form]}, "shape").shapes() == [A.tolist()]
    paired = {"a.jpg": saved(photograph(), "JPEG"), "a_mask.tif": TWO_CLASSES[form]}
    assert read(paired).shapes() == [A.tolist()]


@pytest.mark.parametrize("classes", [[A, B], [A, B, ~(A | B)]], ids=["alone", "with background"])
def test_each_class_is_a_target_unless_one_is_chosen_or_masks_are_binary(classes):
    mask = tiff(np.stack(classes).astype("u1"), "CYX", imagej=True)
    for files, source in (
        ({"a.tif": mask}, "shape"),
        ({"a.tif": saved(photograph()), "a_mask.tif": mask}, "image_and_shape"),
    ):
        assert read(files, source).areas() == {"a.tif": [400, 200]}
        assert read(files, source, masks="binary").areas() == {"a.tif": [600]}
        assert read(files, source, channel=2).areas() == {"a.tif": [200]}


def test_channels_that_are_no_clear_classes_are_asked_about():
    left = np.zeros_like(A)
    left[:, :41] = True
    halves = read({"a.tif": tiff(np.stack([left, ~left]).astype("u1"), "CYX")}, "shape")
    assert halves.offers == [{"channel": "1"}, {"channel": "2"}]
    photographs = read({"a.tif": tiff(np.moveaxis(COLOURS, 2, 0)[:2], "CYX")}, "shape")
    assert "look like a photograph" in photographs.refusals["a.tif"]
    assert "only one channel" in read({"a.png": png(A)}, "shape", channel=2).refusals["a.png"]


def test_many_bare_channels_are_the_pages_that_tifffile_was_given():
    masks = np.stack([np.roll(A, page, 0) for page in range(12)]).astype("u1")
    assert len(read({"a.tif": tiff(masks, imagej=True)}, "shape").targets) == 12


@pytest.mark.parametrize(
    ("files", "source"),
    [
        (
            {"a.b.tif": arranged(recording(), "ZCYX", imagej=True), "a.b.png": png(A)},
            "image_and_shape",
        ),
        ({"a.tif": tiff(np.stack([A, B]).astype("u1"), "CYX", imagej=True)}, "shape"),
    ],
)
def test_a_second_upload_adds_nothing_even_to_what_an_earlier_version_read(
    files, source, monkeypatch
):
    today = [item.named for item in pipeline_of(files, source)[0]]
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(pipeline, "unpack", partial(unpacking.unpack, by_axes=False))
        earlier = [item.named for item in pipeline_of(files, source)[0]]
    assert earlier != today
    for existing in today, earlier:
        again, report = pipeline_of(files, source, existing)
        assert ([item.named for item in again], report.refusals) == ([None] * len(existing), [])
        assert any("read it anew" in note.note for note in report.notes) == (existing is earlier)
