"""Contour history images. Wannous et al. (2017), section 3.1. Explained in lesson 03."""

from typing import NamedTuple

import cv2
import numpy as np

from harkit.arrays import Array, Mask, Masks
from harkit.vision.morphology import as_bytes

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Contour(NamedTuple):
    """A silhouette's edge. A few hundred points are far quicker to handle than a picture."""

    centre: Array  # x and y of the points' mean, in the frame
    points: Array  # (n, 2) whole-number x and y, measured from that centre


class History(NamedTuple):
    """What is kept of one window."""

    image: Mask
    moves: Array  # (window - 1, 2): the centre's steps in x and y, in the image's pixels
    mirrored: bool = False


def centred_contour(mask: Mask, zoom: float = 1) -> Contour:
    """The pixels of a silhouette that touch the background, after enlarging it `zoom` times."""
    left, top, width, height = cv2.boundingRect(as_bytes(mask))
    if not width:
        return Contour(np.full(2, np.nan), np.empty((0, 2), np.int32))
    body = as_bytes(mask[top : top + height, left : left + width])
    if zoom != 1:
        size = max(1, round(width * zoom)), max(1, round(height * zoom))
        smooth = cv2.resize(body * 255, size, interpolation=cv2.INTER_LINEAR)
        body = as_bytes(smooth >= (int(smooth.max()) + 1) // 2)
    edge = body - cv2.erode(body, CROSS, borderValue=[0])
    points = cv2.findNonZero(edge).reshape(-1, 2)
    mean = np.divide(cv2.sumElems(points[:, None])[:2], len(points))
    return Contour(
        (mean + 0.5) / zoom + (left - 0.5, top - 0.5), points - (mean + 0.5).astype(np.int32)
    )


def history_image(contours: list[Contour]) -> Mask:
    """Overlay a window of centred contours, in a picture just large enough to hold them.

    >>> bar = centred_contour(np.ones((1, 3), bool))
    >>> history_image([bar, centred_contour(np.ones((3, 1), bool))]).astype(int)
    array([[0, 1, 0],
           [1, 1, 1],
           [0, 1, 0]])
    """
    points = np.concatenate([contour.points for contour in contours])
    left, top, width, height = cv2.boundingRect(points)
    image = np.zeros((height, width), bool)
    image[points[:, 1] - top, points[:, 0] - left] = True
    return image


def histories(
    masks: Masks, usable: Array, *, window: int, step: int, zoom: float = 1
) -> list[History | None]:
    """The history of each window, or None if too few of its frames are `usable`.

    A clip shorter than a window gives one. Speeds measured nearby stand in for missing frames.
    """
    contours = {time: centred_contour(masks[time], zoom) for time in np.flatnonzero(usable)}
    starts = range(0, max(1, len(masks) - window + 1), step)
    spans = [first + np.flatnonzero(usable[first : first + window]) for first in starts]
    enough = max(1, 0.7 * max(map(len, spans)))

    def history_of(times: Array) -> History:
        chosen = [contours[time] for time in times]
        centres = np.array([contour.centre for contour in chosen]) * zoom
        moves = np.diff(centres, axis=0) / np.diff(times)[:, None] if chosen[1:] else 0 * centres
        evenly = np.arange(window - 1) * len(moves) // (window - 1)
        return History(history_image(chosen), moves[evenly])

    return [history_of(times) if len(times) >= enough else None for times in spans]


def facing_right(history: History) -> History:
    """Mirror a history if need be, so that the person travels, or else reaches, to the right."""
    image, moves, _ = history
    heading = moves[:, 0].mean()
    if abs(heading) < 0.01 * len(image):
        columns = np.nonzero(image)[1]
        heading = np.mean((columns - columns.mean()) ** 3)
    return history if heading >= 0 else History(image[:, ::-1], moves * [-1, 1], mirrored=True)


def resized(image: Mask, height: int) -> Mask:
    """Stretch to `height` by half of it, bilinearly. The low threshold keeps thin lines whole."""
    return cv2.resize(image.astype(np.float32), (height // 2, height)) > 0.27


def resized_all(found: list[History | None], height: int) -> Masks:
    """Every window's image at one size; blank where it has none."""
    blank = np.zeros((height, height // 2), bool)
    return np.array([resized(each.image, height) if each else blank for each in found])


def rectangles(images: Masks, rows: int = 20, columns: int = 5) -> Array:
    """(images, rows * columns) counts of the points in a grid of rectangles.

    Where the grid does not divide the picture evenly, neighbours share the pixels that it cuts.

    >>> rectangles(np.ones((1, 50, 25), bool), 10, 10)[0, :3]
    array([12.5, 12.5, 12.5], dtype=float32)
    """
    down, across = _shares(images.shape[1], rows), _shares(images.shape[2], columns)
    return (down @ images.astype(np.float32) @ across.T).reshape(len(images), rows * columns)


def _shares(pixels: int, parts: int) -> Array:
    """(parts, pixels): how much of each pixel lies in each of some equal parts."""
    before = np.clip(np.linspace(0, pixels, parts + 1)[:, None] - np.arange(pixels), 0, 1)
    return np.diff(before, axis=0).astype(np.float32)


def window_of_each_frame(length: int, windows: int, *, window: int, step: int) -> Array:
    """The number of the window whose middle is nearest to each frame."""
    return np.clip((np.arange(length) - (window - step) // 2) // step, 0, windows - 1)
