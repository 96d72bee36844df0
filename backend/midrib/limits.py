"""Limits on input, all set well above real use."""

from midrib.errors import InputError

MAX_PIXELS = 64_000_000
MAX_SEGMENTS = 50_000
MAX_TARGETS = 1000
MAX_TARGET_PIXELS = 1_000_000_000  # an item's pixels times its targets
MAX_REPAIRS = 200
MAX_FILES = 200_000
MAX_FILE_BYTES = 512 * 2**20
MAX_EXPANDED_BYTES = 64 * 2**30
MAX_UNPACKED_BYTES = 16 * 2**30  # for archives that must be copied to a temporary file
MAX_NESTING = 4  # archives within archives
MAX_PAGES = 10_000
MAX_PROJECTED_PIXELS = 8_000_000_000  # in all the slices of one channel
MAX_KEPT_CHANNELS = 64  # of a picture with more, only the blend is kept
MAX_ARRAY_BYTES = 2 * 2**30
MAX_CSV_BYTES = 64 * 2**20
MAX_TRACING_BYTES = 64 * 2**20
MAX_MODEL_BYTES = 128 * 2**20  # of a model that is uploaded
MAX_MODEL_CARD_BYTES = 8 * 2**20
MAX_TRACED_POINTS = 1_000_000
MAX_TRACED_STRANDS = 50_000
MAX_TRACED_LENGTH = 5_000_000  # in pixels
MAX_TRACED_AREA = 500_000_000  # its length times its width, in pixels
MAX_NAME_LENGTH = 400
MAX_LABEL_LENGTH = 120
MAX_PART_BYTES = 240  # one part of a path, between two slashes
MIN_TRAINING_PICTURES = 4
MAX_PATH_ENDPOINTS = 200  # with more endpoints, a .mat file omits the paths between them


def check_picture_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"It is {width} x {height} pixels, over the limit of {MAX_PIXELS // 10**6} megapixels."
        )


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"It is over the limit of {MAX_FILE_BYTES >> 20} MB a file.")


def check_array_size(size: int) -> None:
    if size > MAX_ARRAY_BYTES:
        raise InputError(f"Its arrays are over the limit of {MAX_ARRAY_BYTES >> 30} GB a file.")


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(f"It has {count:,} pages, over the limit of {MAX_PAGES:,}.")


def check_projection_size(pixels: int) -> None:
    if pixels > MAX_PROJECTED_PIXELS:
        raise InputError(
            f"Its slices are over the limit of {MAX_PROJECTED_PIXELS // 10**9} gigapixels. "
            "Upload their projection."
        )


def check_target_count(count: int, pixels: int) -> None:
    if count > (limit := min(MAX_TARGETS, MAX_TARGET_PIXELS // pixels)):
        raise InputError(f"It has {count:,} targets, over the limit of {limit:,} at its size.")


def check_tracing(
    *,
    size: int = 0,
    points: int = 0,
    strands: int = 0,
    segments: int = 0,
    length: float = 0,
    area: float = 0,
) -> None:
    for amount, limit, what in (
        (size / 2**20, MAX_TRACING_BYTES >> 20, "MB"),
        (points, MAX_TRACED_POINTS, "points"),
        (strands, MAX_TRACED_STRANDS, "strands"),
        (segments, 2 * MAX_SEGMENTS, "segments"),
        (length, MAX_TRACED_LENGTH, "pixels of length"),
        (area, MAX_TRACED_AREA, "pixels of length times width"),
    ):
        if amount > limit:
            raise InputError(f"It is over the limit of {limit:,} {what} for a tracing.")


def check_segment_count(count: int) -> None:
    if count > MAX_SEGMENTS:
        raise InputError(
            f"Its axis is over the limit of {MAX_SEGMENTS:,} segments. "
            "Is it a picture of noise or texture rather than a shape?"
        )
