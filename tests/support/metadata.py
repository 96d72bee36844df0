"""Pictures with a secret in every place where their format can carry one."""

import io
import zlib

import numpy as np
from PIL import Image, ImageCms

from tests.support.shapes import saved

SECRET = b"Patient-4711"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def noise(size=(161, 161)):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8))


def exif(orientation=1):
    tags = Image.Exif()
    tags[0x010E], tags[0x0112] = SECRET.decode(), orientation
    tags.get_ifd(0x8825)[0x1B] = SECRET  # among the GPS tags
    return tags


def segment(marker, body):
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body


def chunk(name, body):
    return len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4)


def telling_jpeg(picture, orientation=1, **options):
    tags = {"exif": exif(orientation), "xmp": SECRET, "comment": SECRET, "icc_profile": PROFILE}
    data = saved(picture, "JPEG", **tags, **options)
    thumbnail = saved(noise((8, 8)), "JPEG", comment=SECRET)  # which has an end marker of its own
    head = [
        segment(0xE0, b"JFXX\0\x10" + thumbnail),
        segment(0xED, b"Photoshop 3.0\0" + SECRET),
        segment(0xE2, b"FPXR\0" + SECRET),
        segment(0xEE, SECRET),
        SECRET,  # between two segments
    ]
    start = 2
    if data[6:10] == b"JFIF":
        head.insert(0, segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\4\1" + SECRET))  # 4 x 1 pixels
        start = 20
    last_scan = data.rindex(b"\xff\xda")
    scans = data[start:last_scan] + segment(0xFE, SECRET) + data[last_scan:-2]
    return data[:2] + b"".join(head) + scans + segment(0xE5, SECRET) + data[-2:] + thumbnail


def telling_png(picture, **options):
    data = saved(picture, exif=exif(), **options)
    texts = [
        chunk(b"tEXt", b"Author\0" + SECRET),
        chunk(b"zTXt", SECRET + b"\0\0" + zlib.compress(SECRET)),
        chunk(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + SECRET),
        chunk(b"tIME", b"\x07\xe8\1\1\0\0\0"),
        chunk(b"prVt", SECRET),
    ]
    profile = chunk(b"iCCP", SECRET + b"\0\0" + zlib.compress(PROFILE))
    body = data[33:-12] + b"".join(texts) + chunk(b"IEND", SECRET)
    return data[:33] + profile + b"".join(texts) + body + SECRET


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGBA")).tolist()
