"""Small operations on one mask. Lengths are in pixels, and become odd so that nothing shifts."""

import cv2
import numpy as np

from harkit.arrays import Array, Mask


def as_bytes(masks: Array) -> Array:
    """True and False as 1 and 0, which is how OpenCV takes them."""
    return np.ascontiguousarray(masks, bool).view(np.uint8)


def brush(width: float, height: float | None = None) -> Array:
    """A rectangle to dilate or erode with; a square unless it has a `height`."""
    height = width if height is None else height
    return np.ones((int(height) // 2 * 2 + 1, int(width) // 2 * 2 + 1), np.uint8)


def grown(mask: Mask, width: float, height: float | None = None) -> Mask:
    """Dilation."""
    return cv2.dilate(as_bytes(mask), brush(width, height)).view(bool)


def closed(mask: Mask, width: float, height: float | None = None) -> Mask:
    """Dilation and then erosion, which fills gaps narrower than the brush.

    >>> closed(np.array([[1, 0, 1, 0, 0, 0, 1]], bool), 3).astype(int)
    array([[1, 1, 1, 0, 0, 0, 1]])
    """
    return cv2.morphologyEx(as_bytes(mask), cv2.MORPH_CLOSE, brush(width, height)).view(bool)


def opened(mask: Mask, width: float) -> Mask:
    """Erosion and then dilation, which removes whatever is thinner than the brush."""
    return cv2.morphologyEx(as_bytes(mask), cv2.MORPH_OPEN, brush(width)).view(bool)


def despeckled(mask: Mask) -> Mask:
    """Each pixel follows the majority of its 3x3 neighbourhood."""
    return cv2.medianBlur(as_bytes(mask), 3).view(bool)


def outlines(mask: Mask) -> list[Array]:
    """The outer boundary of each connected piece, as OpenCV's polygons."""
    return list(cv2.findContours(as_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def filled(polygons: list[Array], shape: tuple[int, ...]) -> Mask:
    """Everything on or inside the polygons."""
    return cv2.drawContours(np.zeros(shape, np.uint8), polygons, -1, [1], cv2.FILLED).view(bool)


def pieces_touching(mask: Mask, seeds: Mask) -> Mask:
    """The connected pieces of `mask` that hold a seed."""
    count, labels = cv2.connectedComponents(as_bytes(mask))
    touched = np.zeros(count, bool)
    labels = np.asarray(labels, np.int32)
    touched[labels[mask & seeds]] = True
    return touched.take(labels)
