"""Small operations on a mask, or on a stack of them.

Lengths are in pixels, and become odd so that nothing shifts.
"""

import cv2
import numpy as np

from harkit.arrays import Array, Mask, Masks
from harkit.vision.stacks import filtered, tall


def as_bytes(masks: Array) -> Array:
    """True and False as 1 and 0, which is how OpenCV takes them."""
    return np.asarray(masks, bool).view(np.uint8)


def greatest_near(pictures: Array, width: float, height: float | None = None) -> Array:
    """The greatest value in a rectangle round each pixel; a square unless it has a `height`."""
    across, down = int(width) // 2, int(width if height is None else height) // 2
    brush = np.ones((2 * down + 1, 2 * across + 1), np.uint8)
    return filtered(pictures, lambda picture: cv2.dilate(picture, brush), down)


def grown(masks: Masks, width: float, height: float | None = None) -> Masks:
    """Dilation. Erosion is the same thing, done to the background."""
    return greatest_near(as_bytes(masks), width, height).view(bool)


def closed(masks: Masks, width: float, height: float | None = None) -> Masks:
    """Dilation and then erosion, which fills gaps narrower than the rectangle.

    >>> closed(np.array([[1, 0, 1, 0, 0, 0, 1]], bool), 3).astype(int)
    array([[1, 1, 1, 0, 0, 0, 1]])
    """
    return ~grown(~grown(masks, width, height), width, height)


def opened(masks: Masks, width: float) -> Masks:
    """Erosion and then dilation, which removes whatever is thinner than the square."""
    return ~closed(~masks, width)


def despeckled(masks: Masks) -> Masks:
    """Each pixel follows the majority of its 3x3 neighbourhood."""
    return filtered(as_bytes(masks), lambda mask: cv2.medianBlur(mask, 3), 1).view(bool)


def box_round(masks: Masks, margin: int = 0) -> tuple[slice, slice]:
    """The rows and the columns within `margin` of anything in any of the masks."""
    left, top, width, height = cv2.boundingRect(as_bytes(masks.max(axis=0)))
    rows = slice(max(0, top - margin), top + height + margin)
    return rows, slice(max(0, left - margin), left + width + margin)


def kept_apart(masks: Masks) -> Mask:
    """The masks as one tall one, with an empty row under each, so that no pieces join."""
    empty_rows = np.zeros_like(masks[:, :1])
    return tall(np.concatenate([masks, empty_rows], axis=1))


def outlines(mask: Mask) -> list[Array]:
    """The outer boundary of each connected piece of one mask, as OpenCV's polygons."""
    return list(cv2.findContours(as_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def filled(polygons: list[Array], shape: tuple[int, ...]) -> Mask:
    """Everything on or inside the polygons."""
    return cv2.drawContours(np.zeros(shape, np.uint8), polygons, -1, [1], cv2.FILLED).view(bool)


def pieces_touching(mask: Mask, seeds: Mask) -> Mask:
    """The connected pieces of one mask that hold a seed."""
    count, labels = cv2.connectedComponents(as_bytes(mask))
    touched = np.zeros(count, bool)
    labels = np.asarray(labels, np.int32)
    touched[labels[mask & seeds]] = True
    return touched.take(labels)
