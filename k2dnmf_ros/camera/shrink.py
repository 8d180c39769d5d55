"""Area averaging: every source pixel counts, so a thin cable cannot fall between samples."""

import cv2

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size


def shrink(pixels: Array, size: Size) -> Array:
    """Resize uint8 pixels to `size`, halving first: OpenCV's exact 2:1 path is much the fastest."""
    if pixels.ndim == 3 and pixels.strides[2] < 0:
        # A channel-reversed view (RGB seen as BGR) would be copied whole; swap it when small.
        return cv2.cvtColor(shrink(pixels[..., ::-1], size), cv2.COLOR_RGB2BGR)
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        pixels = halve(pixels)
    if pixels.shape[1::-1] == size:
        return pixels
    if pixels.shape[1] <= 2 * size[0] and pixels.shape[0] <= 2 * size[1]:
        # Enlarging skips no pixel either, and with the halving takes half the general path's time.
        return halve(cv2.resize(pixels, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def halve(pixels: Array) -> Array:
    """Average each 2x2 block. An odd last row or column is dropped."""
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    even = pixels[: 2 * height, : 2 * width]
    return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
