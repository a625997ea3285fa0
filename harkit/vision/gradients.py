"""Gradients of grey (time, height, width) pictures, and their histograms. See lesson 04."""

from typing import NamedTuple

import cv2
import numpy as np

from harkit.arrays import Array
from harkit.vision.blocks import block_numbers
from harkit.vision.stacks import tall


class Gradient(NamedTuple):
    """How fast brightness grows to the right and downwards."""

    x: Array
    y: Array

    @property
    def magnitude(self) -> Array:
        return cv2.magnitude(tall(self.x), tall(self.y)).reshape(self.x.shape)

    @property
    def direction(self) -> Array:
        """Radians from 0 to 2 pi, clockwise from the right, to within 0.01 degrees."""
        return cv2.phase(tall(self.x), tall(self.y)).reshape(self.x.shape)


def gradient(pictures: Array) -> Gradient:
    """Backward differences: each pixel less its left, and less its upper, neighbour.

    >>> gradient(np.array([[1, 4, 4], [1, 4, 9]])).x
    array([[0., 3., 0.],
           [0., 3., 5.]], dtype=float32)
    """
    # Laid end to end, a pixel's left neighbour is one step back and its upper one a row back.
    pixels, row = np.asarray(pictures, np.float32).ravel(), pictures.shape[-1]
    x, y = np.empty((2, *pictures.shape), np.float32)
    np.subtract(pixels[1:], pixels[:-1], out=x.ravel()[1:])
    np.subtract(pixels[row:], pixels[:-row], out=y.ravel()[row:])
    x[..., :, 0] = y[..., 0, :] = 0  # these have no such neighbour
    return Gradient(x, y)


def second_order(pictures: Array) -> Gradient:
    """The gradient of the gradient's magnitude.

    Its own magnitude is the L of Raju et al. (2021), equation 4, which they call the Laplacian.
    """
    return gradient(gradient(pictures).magnitude)


def laplacian(pictures: Array) -> Array:
    """The true Laplacian: the second difference across plus the second difference down."""
    edge = cv2.BORDER_REPLICATE
    return np.stack([cv2.Laplacian(p, -1, borderType=edge) for p in pictures.astype(np.float32)])


def level_histograms(pictures: Array, blocks: int, bins: int = 256) -> Array:
    """(time, blocks, blocks, bins): the share of each block's pixels at each grey level.

    Values are rounded, and any above 255 count as 255. Raju et al. (2021), equation 5.

    >>> level_histograms(np.array([[[0, 0], [0, 200]]], np.uint8), blocks=1, bins=2)
    array([[[[0.75, 0.25]]]], dtype=float32)
    """
    where = block_numbers(*pictures.shape[1:], blocks)
    sizes, ranges = [blocks**2, bins], [0, blocks**2, 0, 256]
    counts = np.stack([
        cv2.calcHist([where, cv2.convertScaleAbs(picture)], [0, 1], None, sizes, ranges)
        for picture in pictures
    ]).reshape(-1, blocks, blocks, bins)  # fmt: skip
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


def orientation_histograms(slope: Gradient, blocks: int, bins: int = 8) -> Array:
    """(time, blocks, blocks, bins): the gradient magnitude in each block at each orientation.

    Bin 0 is centred on vertical edges. Opposite directions share a bin, so dark on light is the
    same as light on dark. Dalal and Triggs (2005).

    >>> stripes = np.tile([0, 9, 0, 9], (1, 4, 1))
    >>> orientation_histograms(gradient(stripes), blocks=1, bins=4)
    array([[[[108.,   0.,   0.,   0.]]]], dtype=float32)
    """
    count, size = len(slope.x), blocks**2 * bins
    nearest = (slope.direction * (bins / np.pi) + 0.5).astype(np.uint8) % bins
    where = block_numbers(*slope.x.shape[1:], blocks).astype(int)
    slots = np.arange(count)[:, None, None] * size + where * bins + nearest
    sums = np.bincount(slots.ravel(), slope.magnitude.ravel(), count * size)
    return sums.astype(np.float32).reshape(count, blocks, blocks, bins)
