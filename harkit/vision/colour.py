"""Comparing and combining the colours of pixels."""

import cv2
import numpy as np
from scipy import ndimage

from harkit.arrays import Array, Frame


def luminance(pictures: Array) -> Array:
    """The grey level of each pixel, in one RGB picture or in many."""
    tall_picture = pictures.reshape(-1, *pictures.shape[-2:])
    return cv2.cvtColor(tall_picture, cv2.COLOR_RGB2GRAY).reshape(pictures.shape[:-1])


def distance(picture: Array, other: Array) -> Array:
    """How unlike two pictures are at each pixel, from 0 to 255.

    Hue counts for more than brightness, which light and shade change too.
    """
    pair = (cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb) for each in (picture, other))
    brightness, redness, blueness = cv2.split(cv2.absdiff(*pair))
    return cv2.addWeighted(brightness, 0.8, cv2.add(redness, blueness), 2, 0)


def edge_strength(picture: Frame) -> Array:
    """The range of grey levels round each pixel: how much it would change if the camera slipped."""
    return cv2.morphologyEx(luminance(picture), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def median_picture(pictures: Array) -> Array:
    """Each pixel's middle value over time.

    Half a bubble sort of whole pictures, which for a few of them is far faster than np.median.

    >>> median_picture(np.array([[[1, 9]], [[5, 2]], [[3, 4]]], np.uint8))
    array([[3, 4]], dtype=uint8)
    """
    ranked = list(pictures)
    for end in range(len(ranked) - 1, len(ranked) // 2 - 1, -1):
        for n in range(end):
            pair = ranked[n : n + 2]
            ranked[n : n + 2] = np.minimum(*pair), np.maximum(*pair)
    return ranked[len(ranked) // 2]


def frequency(picture: Frame, among: Array) -> Array:
    """How common each pixel's colour is `among` some (n, 3) others, by a smoothed histogram."""

    def bins(colours: Array) -> Array:
        red, green, blue = np.moveaxis(colours >> 4, -1, 0).astype(np.uint16)
        return red << 8 | green << 4 | blue

    shares = np.bincount(bins(among), minlength=16**3) / max(1, len(among))
    return ndimage.gaussian_filter(shares.reshape(16, 16, 16), 0.5).take(bins(picture))
