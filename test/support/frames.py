"""Synthetic frames, and messages that carry them in every encoding."""

from functools import cache, partial
from types import SimpleNamespace

import cv2
import numpy as np

from k2dnmf_ros.demo.pool import Pool
from k2dnmf_ros.training.dataset import Dataset, Example

BAYER_ORDERS = ("rggb", "bggr", "gbrg", "grbg")
COLOUR_ENCODINGS = (
    *(f"{order}{bits}" for order in ("bgr", "rgb", "bgra", "rgba") for bits in (8, 16)),
    *(f"bayer_{order}{bits}" for order in BAYER_ORDERS for bits in (8, 16)),
    *("8UC3", "8UC4", "yuv422", "yuv422_yuy2", "uyvy", "yuyv", "nv21", "nv12", "nv24"),
)


@cache
def scenes(is_target, seed=0, count=48):
    """Frames of one class, four from each scene of a synthetic run."""
    pool = Pool(seed)
    return [pool.frame(8 * (i // 4) + 4 * is_target + i % 4 + 0.1) for i in range(count)]


def target_frame():
    return scenes(True)[1]


def background_frame():
    return scenes(False)[1]


@cache
def _grain(shape):
    return (
        np.random.default_rng(0)
        .normal(size=(shape[0] + 97, shape[1] + 89, *shape[2:]))
        .astype("f4")
    )


def noisy(bgr, index, sigma=2.0):
    """The same scene as a real sensor gives it: every `index` has other noise."""
    grain = _grain(bgr.shape)[index % 97 :, index % 89 :][: bgr.shape[0], : bgr.shape[1]]
    return (bgr + sigma * grain + 0.5).clip(0, 255).astype(np.uint8)


def captioned(bgr, index):
    """With a running clock burnt into the top left, and a depth into the bottom."""
    bgr, scale = bgr.copy(), len(bgr) / 480
    for text, y in ((f"2025-06-15 12:00:{index / 24:06.3f}", 36), (f"depth {index % 7}.5 m", 465)):
        origin = round(10 * scale), round(y * scale)
        cv2.putText(
            bgr, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, (255,) * 3, round(2 * scale)
        )
    return bgr


def dataset(framing, count=48, convert=lambda frame: frame):
    examples = [
        Example(framing.fit(convert(frame)), frozenset(["target"] * side), int(not side))
        for side in (True, False)
        for frame in scenes(side)[:count]
    ]
    return Dataset(examples, ("target",))


def _rows(bgr, encoding):
    height, width = bgr.shape[:2]
    name = encoding.lower().removesuffix("16").removesuffix("8")
    name = {"8uc1": "mono", "8uc3": "bgr", "8uc4": "bgra"}.get(name, name)
    planes = dict(zip("bgr", cv2.split(bgr), strict=True), a=np.full((height, width), 255, "u1"))
    if name == "mono":
        return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    if set(name) <= set("bgra"):
        return np.dstack([planes[letter] for letter in name])
    if name.startswith("bayer"):
        mosaic = np.empty((height, width), np.uint8)
        for site, letter in enumerate(name[-4:]):
            where = np.s_[site // 2 :: 2, site % 2 :: 2]
            mosaic[where] = planes[letter][where]
        return mosaic
    # ITU-R BT.601 in video range, written out so that the decoder is not its own reference.
    b, g, r = (planes[letter] / 255 for letter in "bgr")
    y = (16.5 + 65.481 * r + 128.553 * g + 24.966 * b).astype(np.uint8)
    u, v = 128.5 - 37.797 * r - 74.203 * g + 112 * b, 128.5 + 112 * r - 93.786 * g - 18.214 * b
    if name == "nv24":
        return np.vstack([y, np.dstack([u, v]).astype(np.uint8).reshape(-1, width)])
    tall = 2 if name.startswith("nv") else 1
    u, v = (c.reshape(height // tall, tall, -1, 2).mean((1, 3)).astype(np.uint8) for c in (u, v))
    if tall == 2:
        return np.vstack([y, np.dstack([v, u] if name == "nv21" else [u, v]).reshape(-1, width)])
    left, right = y[:, ::2], y[:, 1::2]
    return np.dstack([u, left, v, right] if name in ("uyvy", "yuv422") else [left, u, right, v])


def raw(bgr, encoding="bgr8", padding=0, big_endian=False, bits=16):
    rows = _rows(bgr, encoding)
    if encoding.endswith("16"):
        rows = ((rows.astype(np.uint16) * 256 + 77) >> 16 - bits).astype(
            ">u2" if big_endian else "<u2"
        )
    rows = np.ascontiguousarray(rows).reshape(len(rows), -1).view(np.uint8)
    pad = partial(np.pad, constant_values=201)
    if encoding == "nv24":
        luma, chroma = rows[: len(bgr)], rows[len(bgr) :].reshape(len(bgr), -1)
        chroma = pad(chroma, ((0, 0), (0, 2 * padding))).reshape(2 * len(bgr), -1)
        rows = np.vstack([pad(luma, ((0, 0), (0, padding))), chroma])
    else:
        rows = pad(rows, ((0, 0), (0, padding)))
    return SimpleNamespace(
        height=bgr.shape[0],
        width=bgr.shape[1],
        encoding=encoding,
        is_bigendian=int(big_endian),
        step=rows.shape[1],
        data=rows.tobytes(),
    )


def compressed(pixels, suffix=".jpg", format="jpeg"):
    return SimpleNamespace(format=format, data=cv2.imencode(suffix, pixels)[1].tobytes())


def edited(message, **changes):
    return SimpleNamespace(**vars(message) | changes)
