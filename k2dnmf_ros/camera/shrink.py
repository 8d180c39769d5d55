"""Area averaging: every source pixel counts, so a thin cable cannot fall between samples."""

import cv2

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size


def shrink(pixels: Array, size: Size) -> Array:
    """Resize uint8 pixels to `size`, halving first: OpenCV's exact 2:1 path is much the fastest."""
    if pixels.ndim == 3 and pixels.strides[2] < 0:
        # A channel-reversed view (RGB seen as BGR) would be copied whole; swap it when small.
        return cv2.cvtColor(shrink(pixels[..., ::-1], size), cv2.COLOR_RGB2BGR)
    pixels = halved(pixels, halvings(pixels.shape[1], len(pixels), size))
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


def halvings(width: int, height: int, needed: Size) -> int:
    """Count how often a size can be halved and still cover `needed`."""
    return max(0, min(width // needed[0], height // needed[1]).bit_length() - 1)


def halved(pixels: Array, times: int) -> Array:
    """Halve that many times."""
    for _ in range(times):
        pixels = halve(pixels)
    return pixels
